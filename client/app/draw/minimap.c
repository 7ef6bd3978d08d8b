#include "client/app/draw/hud_parts.h"

/* In a smaller arena the box of the view would be most of the map. */
static const float VIEWS_WORTH_A_BOX = 2.5F;

static Point map_point(Rect map, Point share) {
    return (Point){map.x + unit_clamp(share.x) * map.w, map.y + (1 - unit_clamp(share.y)) * map.h};
}

/* In a wrapping arena, what the view overhangs on one side shows on the other. */
static void draw_view(Canvas *canvas, const Scene *scene, Rect map) {
    Rect view =
        rect_around(map_point(map, scene->camera_dot), map.w * VIEW_WIDTH / scene->arena_size.x,
                    map.h * VIEW_HEIGHT / scene->arena_size.y);
    int laps = scene->wraps ? 1 : 0;
    canvas_push_clip(canvas, map);
    for (int y = -laps; y <= laps; y++) {
        for (int x = -laps; x <= laps; x++) {
            Rect image = {view.x + (float)x * map.w, view.y + (float)y * map.h, view.w, view.h};
            if (rect_has_area(rect_overlap(image, map))) {
                draw_outline(canvas, image, 4, 1, color_fade(COLOR_TEXT, 0.45F));
            }
        }
    }
    canvas_pop_clip(canvas);
}

static void draw_burrow(const HudFrame *frame, Point at) {
    float swell = hud_pulse(frame, 1.5F);
    draw_arc(frame->canvas, at, 8 + 3 * swell, 2, 0, FULL_TURN,
             color_fade(COLOR_NEST, 1 - 0.6F * swell));
    draw_sprite(frame->canvas, SPRITE_BURROW, at, 15, 0, COLOR_WHITE);
}

static void draw_rival(Canvas *canvas, const Scene *scene, uint32_t index, Point at) {
    bool is_person = (scene->people_dots >> index & 1) != 0;
    bool leads = index == 0 && scene->top_count > 1 && scene->top[0].score > 0;
    if (is_person) {
        draw_circle(canvas, at, 7, COLOR_NIGHT);
        draw_sprite(canvas, SPRITE_PERSON, at, 11, 0, COLOR_PERSON);
    } else if (!leads) {
        draw_circle(canvas, at, 2.2F, color_fade(COLOR_TEXT, 0.7F));
    }
    if (leads) {
        draw_sprite(canvas, SPRITE_CROWN, (Point){at.x, at.y - (is_person ? 10.0F : 0)}, 14, 0,
                    COLOR_WHITE);
    }
}

void minimap_draw(const HudFrame *frame) {
    Canvas *canvas = frame->canvas;
    const Scene *scene = frame->scene;
    Rect room = rect_inset(frame->layout.minimap, 8);
    Point size = point_times(scene->arena_size,
                             fminf(room.w / scene->arena_size.x, room.h / scene->arena_size.y));
    Rect map = {rect_right(room) - size.x, rect_bottom(room) - size.y, size.x, size.y};
    float opacity = hud_give_way(frame, rect_inset(map, -8));
    hud_draw_plate(canvas, rect_inset(map, -8));
    draw_rounded(canvas, map, 6, color_fade(RGB(0x5E8C42), 0.45F));
    if (scene->arena_size.x * scene->arena_size.y > VIEWS_WORTH_A_BOX * VIEW_WIDTH * VIEW_HEIGHT) {
        draw_view(canvas, scene, map);
    }
    if (!scene->wraps) {
        draw_outline(canvas, rect_inset(map, -1), 7, 1.5F, color_fade(RGB(0xD9805A), 0.8F));
    }

    for (uint32_t i = 0; i < scene->burrow_dot_count; i++) {
        draw_burrow(frame, map_point(map, scene->burrow_dots[i]));
    }

    /* The player's own dot of the overview is up to a second old; the camera's is live. */
    for (uint32_t i = scene->dot_count; i-- > 0;) {
        if (!scene->own || i + 1 != scene->rank) {
            draw_rival(canvas, scene, i, map_point(map, scene->dots[i]));
        }
    }
    draw_circle(canvas, map_point(map, scene->camera_dot), 5.5F, COLOR_NIGHT);
    draw_circle(canvas, map_point(map, scene->camera_dot), 4, COLOR_ACCENT);
    canvas_set_opacity(canvas, opacity);
}
