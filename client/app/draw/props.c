#include "client/app/draw/props.h"

#include "base/check.h"
#include "client/app/draw/death_words.h"
#include "client/app/draw/shapes.h"
#include "client/app/draw/sprites.h"
#include "client/app/draw/text.h"

static const float LANDING_SECONDS = 0.3F;
static const float HEADSTONE_SIZE = 40;

static Sprite obstacle_sprite(const SceneProp *prop) {
    bool other = chance(prop->id, 0) < 0.45F;
    switch (prop->kind) {
    case PROP_BUSH:
        return other ? SPRITE_BUSH_FLOWERING : SPRITE_BUSH;
    case PROP_MUSHROOM:
        return SPRITE_MUSHROOM;
    default:
        return other ? SPRITE_ROCK_MOSSY : SPRITE_ROCK;
    }
}

/* Its light is painted in, so a sprite is only turned a little, or mirrored along the sunbeam. */
static void draw_fitted(const Lens *lens, const SceneProp *prop, Sprite sprite, Point at,
                        float grown, float opacity) {
    float size = 2 * prop->radius * lens->scale / PROP_SPRITE_FILL;
    bool mirrored = chance(prop->id, 2) < 0.5F && prop->kind != PROP_MUSHROOM;
    float angle = chance(prop->id, 1) - 0.5F + (mirrored ? HALF_TURN / 2 : 0);
    draw_sprite_stretched(lens->canvas, sprite, at, size, (Point){grown, mirrored ? -grown : grown},
                          angle, color_fade(COLOR_WHITE, opacity));
}

static void draw_announcement(const Lens *lens, const SceneProp *prop, Point at) {
    enum { DASHES = 12 };
    float radius = prop->radius * lens->scale;
    float shown = unit_clamp(prop->seconds_in_state / 0.2F);
    float urgency = 0.8F + 0.2F * lens_sway(lens, 2.5F, prop->id);
    draw_circle(lens->canvas, at, radius, color_fade(RGB(0x5A2A10), 0.3F * shown));
    draw_fitted(lens, prop, obstacle_sprite(prop), at,
                0.45F + 0.4F * ease_out(prop->seconds_in_state / 2.5F), 0.45F * shown);
    float turn = lens_spin(lens, 0.7);
    for (int i = 0; i < DASHES; i++) {
        draw_arc(lens->canvas, at, radius - 2 * lens->scale, 4 * lens->scale,
                 turn + (float)i * FULL_TURN / DASHES, 0.6F * FULL_TURN / DASHES,
                 color_fade(COLOR_ACCENT, shown * urgency));
    }
    draw_sprite(lens->canvas, SPRITE_ALERT, at, fminf(30 * lens->scale, 1.2F * radius), 0,
                color_fade(COLOR_ACCENT, shown));
}

/* It is solid from its first moment, so it lands from larger, and is never shown too small. */
static void draw_obstacle(const Lens *lens, const SceneProp *prop, Point at) {
    float landed = lens->reduced_motion ? 1 : ease_out(prop->seconds_in_state / LANDING_SECONDS);
    draw_fitted(lens, prop, obstacle_sprite(prop), at, mix_float(1.18F, 1, landed), 1);
}

static void draw_headstone(const Lens *lens, const SceneProp *prop, Point at) {
    float risen = lens->reduced_motion ? 1 : ease_out(prop->seconds_in_state / 0.5F);
    float size = HEADSTONE_SIZE * lens->scale;
    Point middle = {at.x, at.y + (1 - risen) * size * 0.35F};
    draw_sprite_stretched(lens->canvas, SPRITE_HEADSTONE, middle, size, (Point){1, risen},
                          0.3F * chance(prop->id, 1) - 0.15F, COLOR_WHITE);
}

static void draw_jelly(const Lens *lens, const SceneProp *prop, Point at) {
    float size = fmaxf(2.6F * prop->radius, 34) * lens->scale;
    float grown = lens->reduced_motion ? 1 : ease_out(prop->seconds_in_state / LANDING_SECONDS);
    float wobble = 0.09F * lens_sway(lens, 1.8F, prop->id);
    draw_glow(lens->canvas, at, (Point){1.2F * size, 1.2F * size},
              color_fade(RGB(0xD6FFB0), 0.55F + 2 * wobble));
    draw_sprite_stretched(lens->canvas, SPRITE_JELLY, at, size,
                          (Point){grown + wobble, grown - wobble}, 0, COLOR_WHITE);
    draw_sprite(lens->canvas, SPRITE_SPARK, point_plus(at, (Point){size * 0.45F, -size * 0.45F}),
                size * 0.4F, 6 * wobble, COLOR_WHITE);
}

/* Once under whatever is in it, and thinly over it too. */
static void draw_grass(const Lens *lens, const SceneProp *prop, Point at, float opacity) {
    float size = 2 * prop->radius * lens->scale / PROP_SPRITE_FILL;
    Point stretch = {chance(prop->id, 0) < 0.5F ? 1 : -1, 1};
    draw_sprite_stretched(lens->canvas, SPRITE_TALL_GRASS, at, size, stretch,
                          0.015F * lens_sway(lens, 0.35F, prop->id),
                          color_fade(COLOR_WHITE, opacity));
}

/* Eyes look out of it, and the earth heaves, until the litter is out. */
static void draw_burrow(const Lens *lens, const SceneProp *prop, Point at) {
    float size = 2.7F * prop->radius * lens->scale;
    float heave = prop->announced ? 0.04F * lens_sway(lens, 2.5F, prop->id) : 0;
    /* Not from nothing, since a countdown may hold it at its first moment. */
    float grown = prop->announced && !lens->reduced_motion
                      ? mix_float(0.7F, 1, ease_out(prop->seconds_in_state / LANDING_SECONDS))
                      : 1;
    if (prop->announced) {
        draw_glow(lens->canvas, at, (Point){1.4F * size, 1.4F * size},
                  color_fade(RGB(0xFFF2B0), 0.55F * grown));
    }
    draw_sprite_stretched(lens->canvas, SPRITE_BURROW, at, size,
                          (Point){grown + heave, grown - heave}, 0, COLOR_WHITE);
    static const Point FACES[] = {{-0.11F, 0.07F}, {0.11F, 0.09F}, {0.01F, -0.05F}};
    for (uint32_t i = 0; prop->announced && i < 2 * COUNT_OF(FACES); i++) {
        Point eye = {FACES[i / 2].x + (i % 2 ? 0.035F : -0.035F), FACES[i / 2].y};
        if (lens_sway(lens, 0.7F, prop->id + i / 2) < 0.9F) {
            draw_circle(lens->canvas, point_plus(at, point_times(eye, size * grown)), size / 42,
                        COLOR_TEXT);
        }
    }
}

float burrow_seconds_left(const Rules *rules, const SceneProp *burrow) {
    float warning = fixed_to_float(rules->nest_warning_seconds) / fixed_to_float(rules_pace(rules));
    return burrow->announced ? fmaxf(warning - burrow->seconds_in_state, 0) : 0;
}

void prop_draw_countdown(const Lens *lens, const Rules *rules, const SceneProp *burrow, Point at) {
    float left = burrow_seconds_left(rules, burrow);
    float radius = (1.35F * burrow->radius + 10) * lens->scale;
    TextStyle style = {TEXT_LARGE, COLOR_NEST, ALIGN_CENTER, .bold = true, .outlined = true};
    Point above = {at.x, at.y - radius - 20};
    if (left <= 0) {
        draw_text(lens->canvas, above, style, "Nest");
        return;
    }
    draw_arc(lens->canvas, at, radius, 8, 0, FULL_TURN, color_fade(COLOR_NIGHT, 0.45F));
    draw_arc(lens->canvas, at, radius, 5, -FULL_TURN / 4,
             FULL_TURN * left / (left + burrow->seconds_in_state), COLOR_NEST);
    draw_textf(lens->canvas, above, style, "Nest in %d", (int)ceilf(left));
}

void prop_draw(const Lens *lens, const SceneProp *prop, Point at, PropLayer layer) {
    bool flat = layer == PROP_LAYER_FLAT;
    if (prop->kind == PROP_GRASS) {
        draw_grass(lens, prop, at, flat ? 1 : 0.45F);
    } else if (prop->kind == PROP_HEADSTONE) {
        if (flat) {
            draw_headstone(lens, prop, at);
        }
    } else if (prop->kind == PROP_BURROW) {
        if (flat) {
            draw_burrow(lens, prop, at);
        }
    } else if (prop->kind == PROP_JELLY) {
        if (!flat) {
            draw_jelly(lens, prop, at);
        }
    } else if (prop->announced) {
        if (flat) {
            draw_announcement(lens, prop, at);
        }
    } else if (flat) {
        lens_draw_shadow(lens, at, prop->radius, 4 + prop->radius * 0.2F);
    } else {
        draw_obstacle(lens, prop, at);
    }
}

void prop_draw_epitaph(const Lens *lens, const SceneProp *prop, Point at, float opacity) {
    TextStyle style = {.size = 13,
                       .color = color_fade(COLOR_TEXT, 0.9F * opacity),
                       .align = ALIGN_CENTER,
                       .bold = true,
                       .outlined = true,
                       .quoted = true,
                       .max_width = 130};
    Point line = {at.x, at.y + HEADSTONE_SIZE * lens->scale * 0.5F + 7};
    draw_text(lens->canvas, line, style, prop->player->name);
    style.size = 11;
    style.color = color_fade(RGB(0xDCE8C8), 0.9F * opacity);
    draw_text(lens->canvas, (Point){line.x, line.y + 14}, style, death_cause_phrase(prop->cause));
}
