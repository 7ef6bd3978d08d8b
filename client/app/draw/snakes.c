#include "client/app/draw/snakes.h"

#include "base/check.h"
#include "client/app/draw/shapes.h"
#include "client/app/draw/skins.h"
#include "client/app/draw/sprites.h"

/* A smooth curve through a snake's points, walked from the tail to the head. */

typedef struct Spine {
    const SceneSnake *snake;
    float length;   /* of what there is to draw */
    float tail_at;  /* beyond `length` if the tail is out of sight */
    uint32_t piece; /* the walk is between this point and the next */
    float piece_start, piece_length;
} Spine;

typedef struct SpinePlace {
    Point at;
    Point tailward; /* of length 1 */
} SpinePlace;

static const float TINY = 0.01F;

static Point piece_span(const SceneSnake *snake, uint32_t piece) {
    return point_minus(snake->points[piece + 1], snake->points[piece]);
}

static Spine spine_start(const SceneSnake *snake) {
    Spine spine = {.snake = snake};
    for (uint32_t i = 0; i + 1 < snake->point_count; i++) {
        spine.piece = i;
        spine.piece_start += spine.piece_length;
        spine.piece_length = point_norm(piece_span(snake, i));
    }
    spine.length = fminf(spine.piece_start + spine.piece_length, snake->body_length);

    /* Straight pieces cut the corners of the path, so a whole body measures a little short. */
    bool is_whole = spine.length > snake->body_length * 0.98F - 12;
    spine.tail_at = is_whole ? spine.length : snake->body_length;
    return spine;
}

/* Distances are from the head, and must not grow from one call to the next. This gives a point of
   the snake within one piece of that place, and is much cheaper than spine_place. */
static Point spine_seek(Spine *spine, float distance) {
    while (spine->piece > 0 && distance < spine->piece_start) {
        spine->piece--;
        spine->piece_length = point_norm(piece_span(spine->snake, spine->piece));
        spine->piece_start -= spine->piece_length;
    }
    return spine->snake->points[spine->piece];
}

static Point direction_or(Point span, Point fallback) {
    float size = point_norm(span);
    return size > TINY ? point_times(span, 1 / size) : fallback;
}

static Point tailward_at(const SceneSnake *snake, uint32_t index, Point fallback) {
    if (index == 0) {
        return point_polar(snake->heading, -1);
    }
    uint32_t after = index + 1 < snake->point_count ? index + 1 : index;
    return direction_or(point_minus(snake->points[after], snake->points[index - 1]), fallback);
}

static SpinePlace spine_place(Spine *spine, float distance) {
    Point start = spine_seek(spine, distance);
    Point span = piece_span(spine->snake, spine->piece);
    Point straight = direction_or(span, (Point){1, 0});
    Point first = tailward_at(spine->snake, spine->piece, straight);
    Point second = tailward_at(spine->snake, spine->piece + 1, straight);
    float share = unit_clamp((distance - spine->piece_start) / fmaxf(spine->piece_length, TINY));

    /* A parabola that bows out by as much as the direction turns along the piece. */
    Point bow = point_times(point_minus(first, second), spine->piece_length / 2);
    Point at = point_plus(point_times(span, share), point_times(bow, share * (1 - share)));
    return (SpinePlace){point_plus(start, at),
                        direction_or(point_mix(first, second, share), straight)};
}

/* The body that is drawn along it. */

/* What all bodies in a frame may take together. */
static const float QUAD_BUDGET = 2000;

/* In world units, but for the swell, a share, and the seconds. */
static const float VIEW_MARGIN = 60;
static const float TAPER_LENGTH_MAX = 120;
static const float BULGE_REACH = 21;
static const float BULGE_SWELL = 0.5F;
static const float FLASH_SECONDS = 0.45F;
static const float FLASH_LENGTH = 260;
static const float BODY_HEIGHT = 6;

typedef enum BodyLayer { LAYER_SHADOW, LAYER_SKIN, LAYER_GLARE } BodyLayer;

/* A cut across the body. */
typedef struct Rib {
    MeshCorner left, right;
    float distance, width;
    int thinning;
} Rib;

/* One layer of one image of a snake. */
typedef struct Ribbon {
    Lens lens;
    Spine spine;
    SnakeDetail detail;
    BodyLayer layer;
} Ribbon;

static float length_inside(const SceneSnake *snake, Rect box) {
    float length = 0;
    for (uint32_t i = 1; i < snake->point_count; i++) {
        if (rect_contains(box, snake->points[i])) {
            length += point_norm(point_minus(snake->points[i], snake->points[i - 1]));
        }
    }
    return length;
}

static float visible_length(const Lens *lens, const SceneSnake *snake) {
    CellRange laps = lens_laps_around(lens, snake->points, snake->point_count, VIEW_MARGIN);
    float length = 0;
    for (int row = laps.first_row; row <= laps.last_row; row++) {
        for (int column = laps.first_column; column <= laps.last_column; column++) {
            Lens lap = lens_on_lap(lens, column, row);
            length += length_inside(snake, rect_inset(lens_view(&lap), -VIEW_MARGIN));
        }
    }
    return length;
}

static float quads_for(SnakeDetail detail, float length) {
    return length / detail.step * ((detail.halved ? 2.0F : 1) + (detail.casts_shadow ? 0.5F : 0));
}

SnakeDetail snakes_choose_detail(const Lens *lens, const Scene *scene) {
    static const SnakeDetail LEVELS[] = {
        {4, true, true, 1},   {6, true, true, 1},    {8, false, true, 1},   {12, false, true, 1},
        {16, false, true, 1}, {16, false, false, 1}, {24, false, false, 1},
    };
    float length = 0;
    for (uint32_t i = 0; i < scene->snake_count; i++) {
        length += visible_length(lens, &scene->snakes[i]);
    }

    /* A small window, such as the death card's, gets its share of the budget. */
    Rect view = lens_view(lens);
    float budget = QUAD_BUDGET * fmaxf(view.w * view.h / (VIEW_WIDTH * VIEW_HEIGHT), 0.2F);
    SnakeDetail detail = LEVELS[0];
    for (size_t i = 1; i < COUNT_OF(LEVELS) && quads_for(detail, length) > budget; i++) {
        detail = LEVELS[i];
    }
    detail.girth = fixed_to_float(scene->rules->body_radius) / SKIN_RADIUS;
    return detail;
}

/* From 0 to 1: how far the flash of a meal or the shimmer of a shield whitens the snake. */
static float snake_glare(const Lens *lens, const SceneSnake *snake, float distance_from_head) {
    float near = unit_clamp(1 - distance_from_head / FLASH_LENGTH);
    if (snake->shielded) {
        return near * (0.3F + 0.15F * lens_sway(lens, 2.5F, snake->id));
    }
    float fresh = unit_clamp(1 - snake->seconds_since_meal / FLASH_SECONDS);
    return near * fresh * (lens->reduced_motion ? 0.2F : 0.8F);
}

/* The body's width over its usual one. */
static float width_at(const Spine *spine, float distance) {
    float taper = fminf(spine->tail_at * 0.62F, TAPER_LENGTH_MAX);
    float to_tip = spine->tail_at - distance;
    float thin = 1 - unit_clamp(to_tip / fmaxf(taper, 1));
    float width = (1 - 0.72F * thin * thin) * sqrtf(unit_clamp(to_tip / 5));
    float swell = 0;
    for (uint32_t i = 0; i < spine->snake->bulge_count; i++) {
        float away = (distance - spine->snake->bulges[i]) / BULGE_REACH;
        float near = 1 - away * away;
        if (near > 0) {
            swell = fmaxf(swell, near * near);
        }
    }
    return width * (1 + BULGE_SWELL * swell);
}

/* `outward` is on the canvas. The side that faces away from the sun is darker. */
static Color edge_color(const Ribbon *ribbon, Point outward, float distance) {
    if (ribbon->layer == LAYER_SHADOW) {
        return color_fade(COLOR_SHADOW, 0.42F);
    }
    if (ribbon->layer == LAYER_GLARE) {
        return color_fade(COLOR_WHITE, snake_glare(&ribbon->lens, ribbon->spine.snake, distance));
    }
    uint8_t light = (uint8_t)(255 - 50 * unit_clamp(0.5F * outward.x + 0.85F * outward.y));
    return (Color){light, light, light, 255};
}

static Rib rib_at(Ribbon *ribbon, float distance) {
    const Lens *lens = &ribbon->lens;
    SpinePlace place = spine_place(&ribbon->spine, distance);
    Point middle = lens_point(lens, place.at);
    if (ribbon->layer == LAYER_SHADOW) {
        middle = point_plus(middle, lens_shadow_offset(lens, BODY_HEIGHT));
    }
    float reach = ribbon->layer == LAYER_GLARE ? SKIN_RADIUS + 1 : SKIN_REACH;
    float width = width_at(&ribbon->spine, distance);
    reach *= width * ribbon->detail.girth * lens->scale;
    Point left = {place.tailward.y, place.tailward.x};
    Point right = point_times(left, -1);
    return (Rib){
        {point_plus(middle, point_times(left, reach)), edge_color(ribbon, left, distance)},
        {point_plus(middle, point_times(right, reach)), edge_color(ribbon, right, distance)},
        distance,
        width,
        (width < 0.8F) + (width < 0.5F)};
}

/* White, and fading toward both long edges. */
static SDL_Surface *paint_soft_band(const void *recipe) {
    int height = *(const int *)recipe;
    SDL_Surface *picture = picture_create(1, height);
    for (int y = 0; y < height; y++) {
        float inside = (float)SDL_min(y, height - 1 - y) / (float)height;
        *picture_pixel(picture, 0, y) = color_fade(COLOR_WHITE, inside * 4);
    }
    return picture;
}

static Region ribbon_picture(const Ribbon *ribbon, int thinning) {
    const Lens *lens = &ribbon->lens;
    if (ribbon->layer == LAYER_SKIN) {
        return skin_region(lens->canvas, ribbon->spine.snake->player->skin,
                           lens->scale * ribbon->detail.girth, thinning);
    }
    int height = 32;
    return canvas_picture(lens->canvas, paint_soft_band, &height, sizeof height);
}

static MeshCorner rib_middle(const Rib *rib) {
    return (MeshCorner){point_mix(rib->left.at, rib->right.at, 0.5F),
                        color_mix(rib->left.color, rib->right.color, 0.5F)};
}

static void draw_piece(const Ribbon *ribbon, Region picture, const Rib *front, const Rib *back) {
    Canvas *canvas = ribbon->lens.canvas;
    float start = fmodf(front->distance, SKIN_PERIOD) / SKIN_PERIOD;
    float end = fminf(start + (back->distance - front->distance) / SKIN_PERIOD, 1);
    bool flares = fabsf(front->width - back->width) > 0.08F && ribbon->detail.step <= 12;
    if (ribbon->layer == LAYER_SKIN && (ribbon->detail.halved || flares)) {
        const MeshCorner left[4] = {front->left, back->left, rib_middle(back), rib_middle(front)};
        const MeshCorner right[4] = {left[3], left[2], back->right, front->right};
        canvas_quad(canvas, region_part(picture, start, 0, end, 0.5F), left);
        canvas_quad(canvas, region_part(picture, start, 0.5F, end, 1), right);
    } else {
        const MeshCorner whole[4] = {front->left, back->left, back->right, front->right};
        canvas_quad(canvas, region_part(picture, start, 0, end, 1), whole);
    }
}

/* From the tail, so that what was laid later lies on top where a snake crosses itself. */
static void draw_ribbon(Ribbon ribbon, float length) {
    float step = ribbon.layer == LAYER_SKIN ? ribbon.detail.step : 2 * ribbon.detail.step;
    Region picture = {0};
    int thinning = -1;
    Rect view = rect_inset(lens_view(&ribbon.lens), -(step + 35 * ribbon.detail.girth));
    Rib back = rib_at(&ribbon, length);
    bool has_back = true;
    for (int i = (int)ceilf(length / step) - 1; i >= 0; i--) {
        float distance = (float)i * step;
        if (!rect_contains(view, spine_seek(&ribbon.spine, distance))) {
            has_back = false;
            continue;
        }
        Rib front = rib_at(&ribbon, distance);
        if (front.thinning != thinning) {
            thinning = front.thinning;
            picture = ribbon_picture(&ribbon, thinning);
        }
        if (has_back) {
            draw_piece(&ribbon, picture, &front, &back);
        }
        back = front;
        has_back = true;
    }
}

static void draw_layer(const Lens *lens, const SceneSnake *snake, SnakeDetail detail,
                       BodyLayer layer) {
    CellRange laps = lens_laps_around(lens, snake->points, snake->point_count, VIEW_MARGIN);
    Spine spine = spine_start(snake);
    float length = layer == LAYER_GLARE ? fminf(spine.length, FLASH_LENGTH) : spine.length;
    for (int row = laps.first_row; row <= laps.last_row; row++) {
        for (int column = laps.first_column; column <= laps.last_column; column++) {
            draw_ribbon((Ribbon){lens_on_lap(lens, column, row), spine, detail, layer}, length);
        }
    }
}

void snake_draw_shadow(const Lens *lens, const SceneSnake *snake, SnakeDetail detail) {
    if (!detail.casts_shadow) {
        return;
    }
    draw_layer(lens, snake, detail, LAYER_SHADOW);
    Images heads = lens_images(lens, snake->points[0], 40 * detail.girth);
    for (int i = 0; i < heads.count; i++) {
        Point snout = point_polar(-snake->heading, 3 * detail.girth * lens->scale);
        lens_draw_shadow(lens, point_plus(heads.at[i], snout), 12 * detail.girth, BODY_HEIGHT);
    }
}

void snake_draw_body(const Lens *lens, const SceneSnake *snake, SnakeDetail detail) {
    draw_layer(lens, snake, detail, LAYER_SKIN);
    if (snake_glare(lens, snake, 0) > 0) {
        draw_layer(lens, snake, detail, LAYER_GLARE);
    }
}

/* The head. */

static const float HEAD_SPRITE_SIZE = 46;
static const float FLICK_EVERY_SECONDS = 2.3F;
static const float FLICK_SECONDS = 0.42F;
static const float GULP_SECONDS = 0.25F;

/* A head on the canvas. Its own axes run forward and to its right, in world units. */
typedef struct Head {
    Canvas *canvas;
    Point at;
    float angle, scale;
} Head;

static Point head_point(const Head *head, float forward, float right) {
    return point_plus(head->at,
                      point_turned(point_times((Point){forward, right}, head->scale), head->angle));
}

static void draw_tongue(const Lens *lens, const Head *head, EntityId id) {
    double since = fmod(lens->seconds + FLICK_EVERY_SECONDS * chance(id, 1), FLICK_EVERY_SECONDS);
    if (since >= FLICK_SECONDS || lens->reduced_motion) {
        return;
    }
    float out = sinf((float)since / FLICK_SECONDS * HALF_TURN);
    float waggle = 0.22F * lens_sway(lens, 11, id);
    draw_sprite_stretched(head->canvas, SPRITE_TONGUE,
                          head_point(head, 12 + 8 * out, 8 * waggle * out), 18 * head->scale,
                          (Point){out, 1}, head->angle + waggle, COLOR_WHITE);
}

static void draw_eyes(const Head *head, float gaze) {
    for (int side = -1; side <= 1; side += 2) {
        Point eye = head_point(head, 2.5F, 7.2F * (float)side);
        Point pupil = point_plus(eye, point_polar(-gaze, 1.9F * head->scale));
        Point glint = point_plus(pupil, point_times((Point){-0.9F, -1}, head->scale));
        draw_sprite(head->canvas, SPRITE_EYE, eye, 12.5F * head->scale, 0, COLOR_WHITE);
        draw_circle(head->canvas, pupil, 3 * head->scale, RGB(0x1A1210));
        draw_circle(head->canvas, glint, 0.9F * head->scale, COLOR_WHITE);
    }
}

static void draw_shield(const Head *head) {
    Color color = RGB(0xD8F6FF);
    float radius = 25 * head->scale;
    draw_circle(head->canvas, head->at, radius, color_fade(color, 0.2F));
    draw_outline(head->canvas, rect_around(head->at, 2 * radius, 2 * radius), radius, 2,
                 color_fade(color, 0.85F));
}

static void draw_head(const Lens *lens, const SceneSnake *snake, Point at, float girth) {
    Head head = {lens->canvas, at, -snake->heading, lens->scale * girth};
    float size = HEAD_SPRITE_SIZE * head.scale;
    float gulp = sinf(unit_clamp(snake->seconds_since_meal / GULP_SECONDS) * HALF_TURN);
    Point stretch = {1, lens->reduced_motion ? 1 : 1 + 0.2F * gulp};
    float glare = snake_glare(lens, snake, 0);
    Color ground = color_mix(skin_ground_color(snake->player->skin), COLOR_WHITE, glare);
    Color mark = color_mix(skin_mark_color(snake->player->skin), COLOR_WHITE, glare);

    draw_tongue(lens, &head, snake->id);
    draw_sprite_stretched(head.canvas, SPRITE_HEAD, at, size, stretch, head.angle, ground);
    draw_sprite(head.canvas, SPRITE_HEAD_MARK, at, size, head.angle, mark);
    draw_sprite(head.canvas, SPRITE_HEAD_GLOSS, at, size, head.angle, COLOR_WHITE);
    draw_eyes(&head, snake->gaze);
    if (snake->shielded) {
        draw_shield(&head);
    }
}

void snake_draw_head(const Lens *lens, const SceneSnake *snake, SnakeDetail detail) {
    Images heads = lens_images(lens, snake->points[0], HEAD_SPRITE_SIZE * detail.girth);
    for (int i = 0; i < heads.count; i++) {
        draw_head(lens, snake, heads.at[i], detail.girth);
    }
}
