#include "client/app/draw/field.h"

#include <stdlib.h>

#include "base/memory.h"
#include "client/app/draw/creatures.h"
#include "client/app/draw/edge_marks.h"
#include "client/app/draw/effects.h"
#include "client/app/draw/ground.h"
#include "client/app/draw/hunger.h"
#include "client/app/draw/pens.h"
#include "client/app/draw/props.h"
#include "client/app/draw/shapes.h"
#include "client/app/draw/snakes.h"
#include "client/app/draw/sprites.h"
#include "client/app/draw/text.h"

/* What is written on the field: names, epitaphs, and the hunger ring around the player's head. */

enum { EPITAPHS_MAX = 6 };

static const float EPITAPH_DISTANCE = 230, EPITAPH_CLEARANCE = 70;
static const float EPITAPH_FRESH_SECONDS = 5;

static bool leads(const Scene *scene, const PlayerInfo *player) {
    return scene->top_count > 1 && scene->top[0].score > 0 &&
           scene->top[0].player->id == player->id;
}

/* A person wears a bright tag. A bot's name is only written on the grass. */
static void draw_tag(Canvas *canvas, Point at, const char *name) {
    TextStyle style = {15, COLOR_NIGHT, ALIGN_LEFT, .bold = true, .quoted = true, .max_width = 170};
    Rect tag = rect_around(at, text_width(canvas, style, name) + 32, 22);
    draw_sprite(canvas, SPRITE_PLAY, (Point){at.x, rect_bottom(tag) + 1}, 12, HALF_TURN / 2,
                COLOR_PERSON);
    draw_rounded(canvas, tag, 11, COLOR_PERSON);
    draw_sprite(canvas, SPRITE_PERSON, (Point){tag.x + 13, at.y}, 13, 0, COLOR_NIGHT);
    draw_text(canvas, (Point){tag.x + 23, at.y}, style, name);
}

/* The player's own snake is named only while it is new, so that it is found at once. */
static void draw_name(const Lens *lens, const Scene *scene, const SceneSnake *snake, Point head) {
    TextStyle style = {.size = snake->is_own ? 14 : 13,
                       .color = snake->is_own ? COLOR_ACCENT : color_fade(RGB(0xDCE8C8), 0.85F),
                       .align = ALIGN_CENTER,
                       .bold = true,
                       .outlined = true,
                       .quoted = true,
                       .max_width = 170};
    Point at = {head.x, head.y - 12 - (snake->shielded ? 26 : 19) * lens->scale};
    if (!snake->is_own && !snake->player->is_bot && snake->player->name[0]) {
        draw_tag(lens->canvas, (Point){at.x, at.y - 7}, snake->player->name);
        at.y -= 29;
    } else if (!snake->is_own || snake->shielded) {
        draw_text(lens->canvas, at, style, snake->is_own ? "You" : snake->player->name);
        at.y -= 18;
    }
    if (leads(scene, snake->player)) {
        draw_sprite(lens->canvas, SPRITE_CROWN, at, 20, 0, COLOR_WHITE);
    }
}

/* A hunter's eyes are on the head, not on the bar. */
static void draw_hunger_ring(const Lens *lens, float reserve, Point head) {
    float radius = 29 * lens->scale;
    float shown = unit_clamp((RESERVE_LOW - reserve) / 0.06F);
    Color color = reserve < RESERVE_CRITICAL ? COLOR_DANGER : COLOR_WARNING;
    draw_arc(lens->canvas, head, radius, 7 * lens->scale, 0, FULL_TURN,
             color_fade(COLOR_NIGHT, 0.45F * shown));
    draw_arc(lens->canvas, head, radius, 4.5F * lens->scale, -FULL_TURN / 4,
             FULL_TURN * unit_clamp(reserve), color_fade(color, shown));
}

static bool would_overprint(const Point *written, int count, Point at) {
    for (int i = 0; i < count; i++) {
        if (fabsf(written[i].x - at.x) < 150 && fabsf(written[i].y - at.y) < 36) {
            return true;
        }
    }
    return false;
}

/* A field fills up with headstones, so only the fresh and the near ones are read out, and none
   over the player's head. */
static void draw_epitaphs(const Lens *lens, const Scene *scene) {
    Point reader = scene->own ? scene->own->points[0] : scene->camera;
    Point written[EPITAPHS_MAX];
    int drawn = 0;
    for (uint32_t i = 0; i < scene->prop_count && drawn < EPITAPHS_MAX; i++) {
        const SceneProp *prop = &scene->props[i];
        float distance = point_norm(point_minus(prop->position, reader));
        float opacity = fmaxf((EPITAPH_DISTANCE - distance) / 60,
                              EPITAPH_FRESH_SECONDS - prop->seconds_in_state);
        opacity = scene->own ? fminf(opacity, (distance - EPITAPH_CLEARANCE) / 30) : opacity;
        if (prop->kind != PROP_HEADSTONE || opacity <= 0) {
            continue;
        }
        Images images = lens_images(lens, prop->position, 60);
        for (int image = 0; image < images.count && drawn < EPITAPHS_MAX; image++) {
            if (!would_overprint(written, drawn, images.at[image])) {
                written[drawn++] = images.at[image];
                prop_draw_epitaph(lens, prop, images.at[image], unit_clamp(opacity));
            }
        }
    }
}

/* Then there is better to look at than headstones. */
static bool has_own_pen(const Scene *scene) {
    for (uint32_t i = 0; i < scene->pen_count; i++) {
        if (scene->pens[i].is_own) {
            return true;
        }
    }
    return false;
}

static void draw_countdowns(const Lens *lens, const Scene *scene) {
    for (uint32_t i = 0; i < scene->prop_count; i++) {
        const SceneProp *prop = &scene->props[i];
        if (prop->kind == PROP_BURROW && prop->announced) {
            Images images = lens_images(lens, prop->position, 2 * prop->radius);
            for (int image = 0; image < images.count; image++) {
                prop_draw_countdown(lens, scene->rules, prop, images.at[image]);
            }
        }
    }
}

static void labels_draw(const Lens *lens, const Scene *scene) {
    draw_countdowns(lens, scene);
    if (!has_own_pen(scene)) {
        draw_epitaphs(lens, scene);
    }
    for (uint32_t i = 0; i < scene->snake_count; i++) {
        const SceneSnake *snake = &scene->snakes[i];
        Images heads = lens_images(lens, snake->points[0], 60);
        for (int image = 0; image < heads.count; image++) {
            if (snake == scene->own && hunger_reserve(scene) < RESERVE_LOW) {
                draw_hunger_ring(lens, hunger_reserve(scene), heads.at[image]);
            }
            draw_name(lens, scene, snake, heads.at[image]);
        }
    }
}

/* The field, layer by layer. */

enum { DETAILED_CREATURES_MAX = 60 };

static const float DUSK_SECONDS = 2;
static const float CREATURE_REACH = 90;
static const float SCALE_MIN = 0.5F;

/* In world units. The camera closes in between two distances from a wall, and keeps in sight the
   margin beyond it in which the thorns grow. */
static const float WALL_FAR = 460, WALL_NEAR = 120, WALL_MARGIN = 110;
static const float WALL_ZOOM = 1.28F;

struct Field {
    Effects effects;
    double seconds;
    float night; /* from 0 to 1 */
};

Viewport viewport_fit(Point canvas_size) {
    float scale = fmaxf(canvas_size.x / VIEW_WIDTH, canvas_size.y / VIEW_HEIGHT);
    return (Viewport){{0, 0, canvas_size.x, canvas_size.y}, .scale = fmaxf(scale, SCALE_MIN)};
}

/* From 0 to 1, as a wall comes near. */
static float nearness(float gap) {
    return smoothstep(unit_clamp((WALL_FAR - gap) / (WALL_FAR - WALL_NEAR)));
}

/* Along one axis, where the canvas shows `half` either way and a snapshot `known`. */
static float shift_from_wall(float camera, float wall, float half, float known) {
    float beyond = fabsf(camera) + half - (wall + WALL_MARGIN);
    return -copysignf(clamp_float(beyond, 0, fminf(fmaxf(known - half, 0), fabsf(camera))), camera);
}

Viewport viewport_for_scene(Point canvas_size, const Scene *scene, FieldOptions options) {
    Viewport viewport = viewport_fit(canvas_size);
    if (!scene || scene->wraps || options.hide_names) {
        return viewport;
    }
    Point walls = point_times(scene->arena_size, 0.5F);
    Point half = point_times(canvas_size, 0.5F / viewport.scale);

    /* A screen that shows most of a snapshot along an axis has to close in before it can shift. */
    float across = half.x > 0.36F * VIEW_WIDTH ? nearness(walls.x - fabsf(scene->camera.x)) : 0;
    float up = half.y > 0.36F * VIEW_HEIGHT ? nearness(walls.y - fabsf(scene->camera.y)) : 0;
    float zoom = options.reduced_motion ? 1 : mix_float(1, WALL_ZOOM, fmaxf(across, up));
    viewport.scale *= zoom;
    viewport.shift =
        (Point){shift_from_wall(scene->camera.x, walls.x, half.x / zoom, VIEW_WIDTH / 2.0F),
                shift_from_wall(scene->camera.y, walls.y, half.y / zoom, VIEW_HEIGHT / 2.0F)};
    return viewport;
}

Point viewport_offset(Viewport viewport, Point on_canvas) {
    Point offset = point_minus(on_canvas, rect_center(viewport.frame));
    return point_plus(viewport.shift,
                      (Point){offset.x / viewport.scale, -offset.y / viewport.scale});
}

Lens field_lens(Canvas *canvas, const Scene *scene, FieldOptions options) {
    Rect bounds = canvas_bounds(canvas);
    Viewport viewport = viewport_for_scene((Point){bounds.w, bounds.h}, scene, options);
    Lens lens =
        lens_for_scene(canvas, scene, viewport.frame, viewport.scale, options.reduced_motion);
    lens.camera = point_plus(lens.camera, viewport.shift);
    lens.ground_scale = viewport_fit((Point){bounds.w, bounds.h}).scale;
    return lens;
}

Field *field_create(void) {
    return memory_new(1, sizeof(Field));
}

void field_destroy(Field *field) {
    free(field);
}

static void draw_props(const Lens *lens, const Scene *scene, PropLayer layer) {
    for (uint32_t i = 0; i < scene->prop_count; i++) {
        const SceneProp *prop = &scene->props[i];
        Images images = lens_images(lens, prop->position, prop->radius * 1.5F + 40);
        for (int image = 0; image < images.count; image++) {
            prop_draw(lens, prop, images.at[image], layer);
        }
    }
}

static bool is_crowded(const Lens *lens, const Scene *scene) {
    int shown = 0;
    for (uint32_t i = 0; i < scene->creature_count; i++) {
        shown += lens_images(lens, scene->creatures[i].position, CREATURE_REACH).count;
    }
    return shown > DETAILED_CREATURES_MAX;
}

static void draw_creatures(const Lens *lens, const Scene *scene) {
    bool in_detail = !is_crowded(lens, scene);
    for (uint32_t i = 0; i < scene->creature_count; i++) {
        Images images = lens_images(lens, scene->creatures[i].position, CREATURE_REACH);
        for (int image = 0; image < images.count; image++) {
            creature_draw(lens, &scene->creatures[i], images.at[image], in_detail);
        }
    }
}

static void draw_creature_signs(const Lens *lens, const Scene *scene) {
    for (uint32_t i = 0; i < scene->creature_count; i++) {
        Images images = lens_images(lens, scene->creatures[i].position, CREATURE_REACH);
        for (int image = 0; image < images.count; image++) {
            creature_draw_signs(lens, &scene->creatures[i], images.at[image]);
        }
    }
}

typedef void SnakePass(const Lens *lens, const SceneSnake *snake, SnakeDetail detail);

/* The player's own snake goes over the others. */
static void draw_snakes(const Lens *lens, const Scene *scene, SnakeDetail detail, SnakePass *pass) {
    for (uint32_t i = 0; i < scene->snake_count; i++) {
        if (&scene->snakes[i] != scene->own) {
            pass(lens, &scene->snakes[i], detail);
        }
    }
    if (scene->own) {
        pass(lens, scene->own, detail);
    }
}

/* Prey that is pressed against a body stays in sight, and still vanishes under a head. */
static void draw_animals(const Lens *lens, const Scene *scene) {
    SnakeDetail detail = snakes_choose_detail(lens, scene);
    draw_snakes(lens, scene, detail, snake_draw_shadow);
    draw_snakes(lens, scene, detail, snake_draw_body);
    pens_draw_walls(lens, scene);
    draw_creatures(lens, scene);
    draw_snakes(lens, scene, detail, snake_draw_head);
}

static void draw_destination(const Lens *lens, Point destination) {
    float radius = (15 + 2 * lens_sway(lens, 1.4F, 0)) * lens->scale;
    float turn = lens_spin(lens, 1.5);
    Images images = lens_images(lens, destination, 20);
    for (int i = 0; i < images.count; i++) {
        draw_glow(lens->canvas, images.at[i], (Point){2 * radius, 2 * radius},
                  color_fade(COLOR_SHADOW, 0.25F));
        draw_circle(lens->canvas, images.at[i], 3.5F * lens->scale, COLOR_TEXT);
        for (int quarter = 0; quarter < 4; quarter++) {
            draw_arc(lens->canvas, images.at[i], radius, 3 * lens->scale,
                     turn + (float)quarter * FULL_TURN / 4, FULL_TURN / 6, COLOR_TEXT);
        }
    }
}

/* `effects` may be NULL. */
static void draw_world(const Lens *lens, const Scene *scene, const Effects *effects, float night) {
    const Point *head = scene->own ? scene->own->points : NULL;
    ground_draw(lens, scene->wraps ? (Point){0, 0} : scene->arena_size);
    if (scene->wraps) {
        ground_draw_seams(lens);
    }
    if (effects) {
        effects_draw_on_ground(effects, lens);
    }
    pens_draw_ground(lens, scene);
    draw_props(lens, scene, PROP_LAYER_FLAT);
    pens_draw_signs(lens, scene);
    if (scene->has_destination && head) {
        draw_destination(lens, scene->destination);
    }
    draw_animals(lens, scene);
    draw_props(lens, scene, PROP_LAYER_TALL);
    if (!scene->wraps) {
        ground_draw_walls(lens, scene->arena_size, head);
    }
    ground_draw_night(lens, lens_point(lens, head ? *head : lens->camera), night);
    draw_creature_signs(lens, scene);
}

/* Time that jumps is another match, or a replay that has sought: nothing carries over. */
void field_update(Field *field, const Scene *scene) {
    double elapsed = scene->seconds - field->seconds;
    float wanted = scene->round.night ? 1 : 0;
    if (elapsed < 0 || elapsed > DUSK_SECONDS) {
        *field = (Field){.night = wanted};
    } else {
        float most = (float)elapsed / DUSK_SECONDS;
        field->night += SDL_clamp(wanted - field->night, -most, most);
    }
    field->seconds = scene->seconds;
    effects_take_cues(&field->effects, scene);
}

void field_draw(const Field *field, Canvas *canvas, const Scene *scene, FieldOptions options) {
    Rect bounds = canvas_bounds(canvas);
    Viewport viewport = viewport_fit((Point){bounds.w, bounds.h});
    if (!scene) {
        Lens empty = {.canvas = canvas, .frame = bounds, .scale = viewport.scale};
        empty.ground_scale = empty.scale;
        ground_draw(&empty, (Point){0, 0});
        return;
    }
    Lens lens = field_lens(canvas, scene, options);
    if (!options.reduced_motion) {
        lens.camera = point_plus(lens.camera, effects_shake(&field->effects, scene->seconds));
    }
    canvas_push_clip(canvas, viewport.frame);
    draw_world(&lens, scene, &field->effects, field->night);
    if (!options.hide_names) {
        labels_draw(&lens, scene);
        edge_marks_draw(&lens, scene);
    }
    effects_draw(&field->effects, &lens, scene);
    canvas_pop_clip(canvas);
}

void field_draw_inset(Canvas *canvas, const Scene *scene, Viewport viewport, Point center,
                      FieldOptions options) {
    Lens lens =
        lens_for_scene(canvas, scene, viewport.frame, viewport.scale, options.reduced_motion);
    lens.camera = center;
    canvas_push_clip(canvas, viewport.frame);
    draw_world(&lens, scene, NULL, scene->round.night ? 1 : 0);
    canvas_pop_clip(canvas);
}
