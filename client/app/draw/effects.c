#include "client/app/draw/effects.h"

#include <stdio.h>

#include "base/check.h"
#include "client/app/draw/catch_words.h"
#include "client/app/draw/hud_parts.h"
#include "client/app/draw/mesh.h"
#include "client/app/draw/pens.h"
#include "client/app/draw/shapes.h"
#include "client/app/draw/skins.h"
#include "client/app/draw/sprites.h"
#include "client/app/draw/text.h"
#include "sim/species.h"

struct BurstStyle {
    Sprite sprite;
    uint32_t pieces;
    float size, reach; /* in world units */
    float seconds;
    bool has_ring;
};

static const BurstStyle SPARKS = {SPRITE_SPARK, 6, 18, 44, 0.45F, false};
static const BurstStyle DUST = {SPRITE_PUFF, 12, 34, 30, 0.7F, false};
static const BurstStyle LEAVES = {SPRITE_LEAF, 12, 17, 46, 0.8F, false};
static const BurstStyle IMPACT = {SPRITE_STAR, 7, 20, 74, 0.7F, true};
static const BurstStyle SCALES = {SPRITE_PUFF, 3, 32, 26, 0.8F, false};
static const BurstStyle ARRIVAL = {SPRITE_SPARK, 6, 15, 56, 0.6F, true};
static const BurstStyle CONFETTI = {SPRITE_CONFETTI, 6, 22, 120, 1.3F, false};
static const BurstStyle PRIZE = {SPRITE_STAR, 10, 22, 84, 0.8F, true};
static const BurstStyle FLOURISH = {SPRITE_STAR, 6, 16, 56, 0.55F, true};

static const float CHEER_SECONDS = 1.7F;
static const float CAPTION_SECONDS = 1.1F;
static const float SHAKE_SECONDS = 0.35F;

static void add_burst(Effects *effects, const Scene *scene, const BurstStyle *style, Point position,
                      float radius, Color color) {
    uint32_t number = effects->burst_total++;
    effects->bursts[number % BURSTS_MAX] =
        (Burst){style, position, radius, color, number, scene->seconds};
}

/* Bites from a pen come quickly, so a caption that is still rising is pushed on by the next. */
static Caption *add_caption(Effects *effects, const Scene *scene, const Cue *cue, Color color) {
    for (Caption *older = effects->captions; older < effects->captions + CAPTIONS_MAX; older++) {
        older->drop -= scene->seconds - older->started < 0.35 ? 36 : 0;
    }
    Caption *caption = &effects->captions[effects->caption_total++ % CAPTIONS_MAX];
    *caption = (Caption){.position = scene->own ? scene->own->points[0] : cue->position,
                         .color = color,
                         .size = 22,
                         .started = scene->seconds};
    return caption;
}

static void add_points(Effects *effects, const Scene *scene, const Cue *cue) {
    const CatchWords *words = catch_words(cue->style);
    Caption *caption = add_caption(effects, scene, cue, words->color);
    caption->size = cue->amount >= 400 ? 36 : cue->amount >= 100 ? 28 : 22;
    snprintf(caption->text, sizeof caption->text, "+%u", cue->amount);
    uint32_t pen_size = effects->cheer.size;
    Fixed factor = species_style_factor(scene->rules, cue->style, pen_size);
    bool is_known = cue->style != STYLE_PEN || pen_size > 0;
    if (factor != FIXED_ONE && is_known) {
        snprintf(caption->note, sizeof caption->note, "%s ×%.3g", words->name,
                 (double)fixed_to_float(factor));
    } else {
        SDL_strlcpy(caption->note, words->name, sizeof caption->note);
    }
}

static void shake(Effects *effects, const Scene *scene, float strength) {
    effects->shaking_until = scene->seconds + SHAKE_SECONDS;
    effects->shake = strength;
}

static const ScenePen *newest_pen_of(const Scene *scene, EntityId snake) {
    const ScenePen *newest = NULL;
    for (uint32_t i = 0; i < scene->pen_count; i++) {
        const ScenePen *pen = &scene->pens[i];
        if (pen->snake == snake &&
            (!newest || pen->seconds_since_closed < newest->seconds_since_closed)) {
            newest = pen;
        }
    }
    return newest;
}

/* Confetti flies from the wall, so that it does not hide the prey. A rival's only sparkles. */
static void add_pen(Effects *effects, const Scene *scene, const Cue *cue) {
    const ScenePen *pen = newest_pen_of(scene, cue->snake);
    if (!pen || pen->point_count == 0 || pen->size == 0) {
        return;
    }
    Color color = pen_color(pen->player->skin);
    add_burst(effects, scene, cue->is_own ? &FLOURISH : &SPARKS, pen->points[0], 8, COLOR_TEXT);
    if (!cue->is_own) {
        return;
    }
    const Color colors[] = {color, COLOR_TEXT, RGB(0xFF7AB8), COLOR_ACCENT, RGB(0x7FE0FF)};
    uint32_t bursts = 4 * min_u32(pen->size, 6);
    float radius = 0;
    for (uint32_t i = 0; i < bursts; i++) {
        Point place = pen->points[i * pen->point_count / bursts];
        add_burst(effects, scene, &CONFETTI, place, 0,
                  colors[i % min_u32(pen->size + 1, COUNT_OF(colors))]);
        radius += point_norm(point_minus(place, pen->centre)) / (float)bursts;
    }
    effects->cheer =
        (PenCheer){pen->size,
                   pen_factor(scene->rules, pen->size),
                   pen->centre,
                   radius,
                   color,
                   scene->seconds,
                   .words_above = pen->centre.y < scene->camera.y && !banner_is_showing(scene)};
    if (pen->size >= 3) {
        shake(effects, scene, fminf((float)pen->size, 6));
    }
}

static void add_death(Effects *effects, const Scene *scene, const Cue *cue) {
    for (uint32_t i = 0; i < effects->body_count; i++) {
        const BodySeen *body = &effects->bodies[i];
        for (uint32_t j = 0; body->id == cue->snake && j < body->count; j++) {
            Color color = j % 2 ? skin_mark_color(body->skin) : skin_ground_color(body->skin);
            add_burst(effects, scene, &SCALES, body->samples[j], 0, color);
        }
    }
    add_burst(effects, scene, &IMPACT, cue->position, 0, RGB(0xFFF0A8));
}

static void add_landing(Effects *effects, const Scene *scene, const Cue *cue) {
    for (uint32_t i = 0; i < scene->prop_count; i++) {
        const SceneProp *prop = &scene->props[i];
        if (prop->id == cue->entity) {
            bool leafy = prop->kind == PROP_BUSH;
            add_burst(effects, scene, leafy ? &LEAVES : &DUST, prop->position, prop->radius,
                      leafy ? RGB(0x4E9A48) : RGB(0xE8DDB8));
        }
    }
}

static bool is_prize(const Scene *scene, EntityId creature) {
    for (uint32_t i = 0; i < scene->creature_count; i++) {
        if (scene->creatures[i].id == creature) {
            return scene->creatures[i].prize;
        }
    }
    return false;
}

static void add_bite(Effects *effects, const Scene *scene, const Cue *cue) {
    bool toxic = species_is_toxic(cue->kind);
    add_burst(effects, scene, &SPARKS, cue->position, 6, toxic ? RGB(0xC58BF0) : RGB(0xFFF6C8));
    if (toxic && cue->is_own) {
        Caption *caption = add_caption(effects, scene, cue, RGB(0xDDB0FF));
        SDL_strlcpy(caption->text, "Yuck!", sizeof caption->text);
    } else if (is_prize(scene, cue->entity)) {
        add_burst(effects, scene, &PRIZE, cue->position, 8, COLOR_ACCENT);
    } else if (cue->is_own && cue->style > STYLE_CHASE) {
        add_burst(effects, scene, &FLOURISH, cue->position, 8, catch_words(cue->style)->color);
    }
}

static void take_cue(Effects *effects, const Scene *scene, const Cue *cue) {
    switch (cue->type) {
    case CUE_BITE:
        add_bite(effects, scene, cue);
        break;
    case CUE_SPAWN:
        add_burst(effects, scene, &ARRIVAL, cue->position, 14, RGB(0xD8F6FF));
        break;
    case CUE_DEATH:
        add_death(effects, scene, cue);
        break;
    case CUE_PROP_SOLID:
        add_landing(effects, scene, cue);
        break;
    case CUE_JELLY:
        add_burst(effects, scene, &ARRIVAL, cue->position, 10, RGB(0x9CFF8A));
        break;
    case CUE_TAIL_BITTEN:
        add_burst(effects, scene, &IMPACT, cue->position, 0, COLOR_DANGER);
        break;
    case CUE_SCORE:
        if (cue->amount > 0) {
            add_points(effects, scene, cue);
        }
        break;
    case CUE_PEN:
        add_pen(effects, scene, cue);
        break;
    case CUE_KILL:
        add_burst(effects, scene, &PRIZE, cue->position, 20, COLOR_ACCENT);
        shake(effects, scene, 4);
        break;
    default:
        break;
    }
    if (cue->is_own && (cue->type == CUE_DEATH || cue->type == CUE_TAIL_BITTEN)) {
        shake(effects, scene, 9);
    }
}

static void remember_bodies(Effects *effects, const Scene *scene) {
    effects->body_count = SDL_min(scene->snake_count, BODIES_MAX);
    for (uint32_t i = 0; i < effects->body_count; i++) {
        const SceneSnake *snake = &scene->snakes[i];
        BodySeen *body = &effects->bodies[i];
        body->id = snake->id;
        body->skin = snake->player->skin;
        body->count = SDL_min(snake->point_count / 2, BODY_SAMPLES);
        for (uint32_t j = 0; j < body->count; j++) {
            body->samples[j] = snake->points[j * snake->point_count / body->count];
        }
    }
}

void effects_take_cues(Effects *effects, const Scene *scene) {
    for (uint32_t i = 0; i < scene->cue_count; i++) {
        take_cue(effects, scene, &scene->cues[i]);
    }
    remember_bodies(effects, scene);
}

static void draw_burst(const Lens *lens, const Burst *burst, Point at, float progress) {
    const BurstStyle *style = burst->style;
    float flown = lens->reduced_motion ? 0.4F : ease_out(progress);
    float left = 1 - progress * progress;
    if (style->has_ring) {
        draw_arc(lens->canvas, at, (burst->radius + style->reach * flown) * lens->scale,
                 3 * lens->scale, 0, FULL_TURN, color_fade(burst->color, 0.8F * (1 - progress)));
    }
    for (uint32_t i = 0; i < style->pieces; i++) {
        float luck = chance(burst->seed, i);
        float angle = ((float)i + luck) * FULL_TURN / (float)style->pieces;
        float distance = burst->radius + style->reach * flown * (0.5F + 0.6F * luck);
        float size = (1 - 0.4F * luck) * (0.4F + 0.6F * left);
        draw_sprite_stretched(lens->canvas, style->sprite,
                              point_plus(at, point_polar(angle, distance * lens->scale)),
                              style->size * lens->scale, (Point){size, size}, angle + 2 * flown,
                              color_fade(burst->color, left));
    }
}

static void draw_caption(const Lens *lens, const Caption *caption, Point at, float progress) {
    TextStyle style = {.size = caption->size,
                       .color = color_fade(caption->color, 3 * (1 - progress)),
                       .align = ALIGN_CENTER,
                       .bold = true,
                       .outlined = true};
    float risen = lens->reduced_motion ? 0.5F : ease_out(progress);
    at.y += caption->drop - 24 - 34 * risen - (caption->note[0] ? 14 : 0);
    draw_text(lens->canvas, at, style, caption->text);
    style.size = TEXT_SMALL;
    draw_text(lens->canvas, (Point){at.x, at.y + caption->size / 2 + 7}, style, caption->note);
}

/* Sunbeams that turn, and are brightest at the inner radius. */
static void draw_rays(Canvas *canvas, Point at, float inner, float outer, float turn, Color color) {
    enum { RAYS = 14 };
    Color clear = color_fade(color, 0);
    for (int i = 0; i < RAYS; i++) {
        float from = turn + (float)i * FULL_TURN / RAYS;
        float to = from + 0.45F * FULL_TURN / RAYS;
        for (int end = 0; end < 2; end++) {
            float radius = end ? outer : inner / 3;
            const MeshCorner corners[4] = {{point_plus(at, point_polar(from, inner)), color},
                                           {point_plus(at, point_polar(from, radius)), clear},
                                           {point_plus(at, point_polar(to, radius)), clear},
                                           {point_plus(at, point_polar(to, inner)), color}};
            canvas_quad(canvas, canvas_white(canvas), corners);
        }
    }
}

/* A ring rolls out from the wall for every two mice, and three or more bring out the sun. */
static void draw_cheer_waves(const Lens *lens, const PenCheer *cheer, Point at, float progress) {
    float size = fminf((float)cheer->size, 6);
    for (int i = 0; 2 * i < (int)size; i++) {
        float rolled = 2.2F * progress - 0.2F * (float)i;
        if (rolled > 0 && rolled < 1) {
            float radius = cheer->radius + (40 + 50 * size) * ease_out(rolled);
            draw_arc(lens->canvas, at, radius * lens->scale, (3 + 1.5F * size) * lens->scale, 0,
                     FULL_TURN,
                     color_fade(i % 2 ? cheer->color : COLOR_TEXT, 0.85F * (1 - rolled)));
        }
    }
    if (size >= 3) {
        float inner = cheer->radius + 16;
        draw_rays(lens->canvas, at, inner * lens->scale,
                  (inner + 70 * size * ease_out(4 * progress)) * lens->scale, 0.5F * progress,
                  color_fade(RGB(0xFFF2B0), 0.11F * size * unit_clamp(1.4F - 2 * progress)));
    }
}

/* The words hold still on the screen, on the side of the head where the pen is not. */
static void draw_cheer_words(const Lens *lens, const Scene *scene, const PenCheer *cheer,
                             float progress) {
    static const float SIZES[] = {28, 34, 42, 50, 62};
    float size = SIZES[min_u32(cheer->size, COUNT_OF(SIZES)) - 1];
    char title[32];
    snprintf(title, sizeof title, cheer->size == 1 ? "Penned!" : "Pen of %u!", cheer->size);
    float shown = unit_clamp(fminf(20 * progress, 5 * (1 - progress)));
    TextStyle style = {size, color_fade(COLOR_ACCENT, shown), ALIGN_CENTER, .bold = true,
                       .outlined = true};

    HudLayout layout = hud_layout(lens->canvas, scene, false);
    Point at = hud_banner_point(&layout);
    at.y = cheer->words_above ? at.y
                              : fminf(layout.area.y + 0.72F * layout.area.h, layout.bar.y - size);
    float spring = expf(-14 * progress) * cosf(34 * progress);
    at.y += lens->reduced_motion ? 0 : 0.6F * size * spring;
    draw_text(lens->canvas, at, style, title);
    style.size = 20;
    style.color = color_fade(COLOR_TEXT, shown);
    draw_textf(lens->canvas, (Point){at.x, at.y + size / 2 + 15}, style, "×%u points a bite",
               cheer->factor);
}

/* From 0 to 1 while it lasts. A replay that seeks backward makes ages negative. */
static bool progress_of(const Lens *lens, double started, float seconds, float *progress) {
    *progress = (float)(lens->seconds - started) / seconds;
    return *progress >= 0 && *progress < 1;
}

void effects_draw_on_ground(const Effects *effects, const Lens *lens) {
    const PenCheer *cheer = &effects->cheer;
    float progress = 0;
    if (cheer->size > 0 && !lens->reduced_motion &&
        progress_of(lens, cheer->started, CHEER_SECONDS, &progress)) {
        draw_cheer_waves(lens, cheer, lens_point(lens, cheer->centre), progress);
    }
}

void effects_draw(const Effects *effects, const Lens *lens, const Scene *scene) {
    float progress = 0;
    for (const Burst *burst = effects->bursts; burst < effects->bursts + BURSTS_MAX; burst++) {
        if (burst->style && progress_of(lens, burst->started, burst->style->seconds, &progress)) {
            Images images = lens_images(lens, burst->position, burst->radius + 100);
            for (int i = 0; i < images.count; i++) {
                draw_burst(lens, burst, images.at[i], progress);
            }
        }
    }
    for (uint32_t slot = 0; slot < SDL_min(effects->caption_total, CAPTIONS_MAX); slot++) {
        const Caption *caption = &effects->captions[slot];
        if (progress_of(lens, caption->started, CAPTION_SECONDS, &progress)) {
            Images images = lens_images(lens, caption->position, 0);
            for (int i = 0; i < images.count; i++) {
                draw_caption(lens, caption, images.at[i], progress);
            }
        }
    }
    const PenCheer *cheer = &effects->cheer;
    if (cheer->size > 0 && progress_of(lens, cheer->started, CHEER_SECONDS, &progress)) {
        draw_cheer_words(lens, scene, cheer, progress);
    }
}

Point effects_shake(const Effects *effects, double seconds) {
    float left = (float)(effects->shaking_until - seconds) / SHAKE_SECONDS;
    if (left <= 0 || left > 1) {
        return (Point){0, 0};
    }
    return point_times((Point){sinf(left * 31), cosf(left * 23)}, effects->shake * left);
}
