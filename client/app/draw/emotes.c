#include "client/app/draw/emotes.h"

#include "client/app/draw/field.h"

static const float BUBBLE_SECONDS = 2.5F;

const EmoteLook *emote_look(Emote emote) {
    static const EmoteLook LOOKS[EMOTE_COUNT] = {[EMOTE_HELLO] = {"Hello!", SPRITE_FACE_HELLO},
                                                 [EMOTE_NICE] = {"Nice!", SPRITE_FACE_NICE},
                                                 [EMOTE_OOPS] = {"Oops!", SPRITE_FACE_OOPS},
                                                 [EMOTE_GOOD_GAME] = {"Good game", SPRITE_HEART}};
    return &LOOKS[emote];
}

static const FeedLine *latest_of(const Scene *scene, PlayerId player) {
    for (uint32_t i = scene->feed_count; i-- > 0 && scene->feed[i].seconds_ago < BUBBLE_SECONDS;) {
        if (scene->feed[i].type == FEED_EMOTE && scene->feed[i].player.id == player) {
            return &scene->feed[i];
        }
    }
    return NULL;
}

static void draw_bubble(const HudFrame *frame, const FeedLine *line, Point head) {
    Canvas *canvas = frame->canvas;
    const EmoteLook *look = emote_look(line->emote);
    TextStyle style = hud_text(16, COLOR_NIGHT, ALIGN_LEFT);
    float rise = frame->options->reduced_motion ? 1 : ease_out(line->seconds_ago / 0.2F);
    Point at = {head.x, head.y - 58 - 14 * rise};
    Rect bubble = rect_around(at, text_width(canvas, style, look->words) + 50, 34);
    float opacity =
        canvas_set_opacity(canvas, unit_clamp(3 * (BUBBLE_SECONDS - line->seconds_ago)));
    draw_sprite(canvas, SPRITE_PLAY, (Point){at.x, rect_bottom(bubble) + 2}, 16, HALF_TURN / 2,
                COLOR_WHITE);
    draw_rounded(canvas, bubble, 17, COLOR_WHITE);
    draw_sprite(canvas, look->sprite, (Point){bubble.x + 19, at.y}, 28, 0, COLOR_WHITE);
    draw_text(canvas, (Point){bubble.x + 38, at.y}, style, look->words);
    canvas_set_opacity(canvas, opacity);
}

void emotes_draw(const HudFrame *frame) {
    const Scene *scene = frame->scene;
    for (uint32_t i = 0; i < scene->snake_count; i++) {
        const FeedLine *line = latest_of(scene, scene->snakes[i].player->id);
        if (!line || feed_is_hidden(frame->options, line)) {
            continue;
        }
        Lens lens = field_lens(frame->canvas, scene,
                               (FieldOptions){.reduced_motion = frame->options->reduced_motion});
        Images heads = lens_images(&lens, scene->snakes[i].points[0], 60);
        for (int image = 0; image < heads.count; image++) {
            draw_bubble(frame, line, heads.at[image]);
        }
    }
}
