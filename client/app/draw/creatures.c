#include "client/app/draw/creatures.h"

#include "base/check.h"
#include "client/app/draw/shapes.h"
#include "client/app/draw/sprites.h"
#include "sim/species.h"

#define NO_SPRITE SPRITE_COUNT

typedef struct Look {
    Sprite body;
    Sprite leaping; /* replaces the body for half of each stride */
    Sprite face;    /* if there is one, the body under it is a coat that shows the speed */
    Sprite paws;
    Sprite tail;
    float size;      /* of the body's sprite, in world units */
    float slimness;  /* its width over its length */
    float stride;    /* the distance in which the gait repeats */
    float tail_root; /* behind the middle, as a share of the size */
} Look;

static const Look LOOKS[] = {
    [CREATURE_MOUSE] = {SPRITE_MOUSE_COAT, NO_SPRITE, SPRITE_MOUSE_FACE, SPRITE_PAWS,
                        SPRITE_MOUSE_TAIL, 38, 0.62F, 22, 0.33F},
    [CREATURE_VOLE] = {SPRITE_VOLE, NO_SPRITE, NO_SPRITE, SPRITE_PAWS, NO_SPRITE, 42, 0.75F, 16, 0},
    [CREATURE_TOAD] = {SPRITE_TOAD, SPRITE_TOAD_LEAP, NO_SPRITE, NO_SPRITE, NO_SPRITE, 40, 0.85F,
                       26, 0},
    [CREATURE_WEASEL] = {SPRITE_WEASEL, NO_SPRITE, NO_SPRITE, NO_SPRITE, SPRITE_WEASEL_TAIL, 70,
                         0.36F, 46, 0.38F},
};
_Static_assert(COUNT_OF(LOOKS) == CREATURE_KIND_COUNT, "each kind of creature needs a look");

/* A mouse that no snake can run down is lean, with its ears laid back. */
static const Look SWIFT_MOUSE = {SPRITE_SWIFT_COAT,
                                 NO_SPRITE,
                                 SPRITE_SWIFT_FACE,
                                 SPRITE_PAWS,
                                 SPRITE_SWIFT_TAIL,
                                 42,
                                 0.36F,
                                 26,
                                 0.33F};

static const float PRIZE_SWELL = 1.3F;
static const float STARTLE_SECONDS = 0.6F;
static const float JUMP_SECONDS = 0.22F;

static const Look *look_of(CreatureKind kind) {
    CHECK(kind < CREATURE_KIND_COUNT);
    return &LOOKS[kind];
}

float creature_size(CreatureKind kind) {
    return look_of(kind)->size;
}

static Look look_for(const SceneCreature *creature) {
    Look look = *look_of(creature->kind);
    bool is_food = species_of(creature->kind)->is_prey && !species_is_toxic(creature->kind);
    if (is_food && creature->swiftness >= 1) {
        look = creature->kind == CREATURE_MOUSE ? SWIFT_MOUSE : look;
        look.tail = SWIFT_MOUSE.tail;
        look.tail_root = SWIFT_MOUSE.tail_root;
    }
    look.size *= creature->prize ? PRIZE_SWELL : 1;
    return look;
}

Color mouse_coat_color(float swiftness) {
    static const struct {
        float swiftness;
        Color color;
    } COATS[] = {{0.5F, RGB_PARTS(0x94786A)},
                 {0.85F, RGB_PARTS(0xD9A066)},
                 {1.05F, RGB_PARTS(0xFFD670)},
                 {1.5F, RGB_PARTS(0xFFFFFF)}};
    size_t upper = 1;
    while (upper + 1 < COUNT_OF(COATS) && swiftness > COATS[upper].swiftness) {
        upper++;
    }
    float low = COATS[upper - 1].swiftness;
    return color_mix(COATS[upper - 1].color, COATS[upper].color,
                     (swiftness - low) / (COATS[upper].swiftness - low));
}

static bool is_running(const SceneCreature *creature) {
    bool hurries = creature->state == CREATURE_FLEE || creature->state == CREATURE_RUSH;
    return hurries && creature->speed > 30;
}

/* Puffs that stay about where they were kicked up, since their place follows the distance run. */
static void draw_dust(const Lens *lens, const SceneCreature *creature, Point at) {
    enum { PUFFS = 3 };
    const float spacing = 17;
    float run = creature->travelled / spacing;
    for (uint32_t i = 0; i < PUFFS; i++) {
        float age = (float)i + run - floorf(run);
        if (age * spacing > creature->seconds_in_state * creature->speed) {
            break;
        }
        float aside = 10 * chance(creature->id, (uint32_t)run - i) - 5;
        Point behind = {-creature_size(creature->kind) * 0.3F - age * spacing, aside};
        Point offset = point_turned(point_times(behind, lens->scale), -creature->heading);
        float swell = 0.45F + 0.2F * age;
        draw_sprite_stretched(lens->canvas, SPRITE_PUFF, point_plus(at, offset), 18 * lens->scale,
                              (Point){swell, swell}, aside,
                              color_fade(RGB(0xF0E6BE), 0.7F * (1 - age / PUFFS)));
    }
}

/* How a body stands at one moment. */
typedef struct Stance {
    float angle;
    float step; /* from -1 to 1 through the stride */
    Point stretch;
} Stance;

static Stance stance_of(const Lens *lens, const SceneCreature *creature, const Look *look) {
    Stance stance = {.angle = -creature->heading};
    float effort = unit_clamp(creature->speed / 60);
    float stride = look->stride * (is_running(creature) ? 1.6F : 1);
    stance.step = sinf(creature->travelled / stride * FULL_TURN) * effort;
    float reach = 0.08F * stance.step + (is_running(creature) ? 0.08F : 0);
    float swell = creature->swallowed ? mix_float(0.4F, 1, creature->presence) : 1;
    if (creature->state == CREATURE_FLEE && !lens->reduced_motion) {
        swell += 0.4F * sinf(unit_clamp(creature->seconds_in_state / JUMP_SECONDS) * HALF_TURN);
    } else if (creature->state == CREATURE_PAUSE) {
        stance.angle += 0.16F * lens_sway(lens, 0.6F, creature->id);
        reach += 0.02F * lens_sway(lens, 3.5F, creature->id);
    } else if (creature->state == CREATURE_DAZED) {
        stance.angle += 0.6F * lens_sway(lens, 1.6F, creature->id);
    } else if (creature->state == CREATURE_SIGNAL) {
        stance.angle += 0.1F * lens_sway(lens, 9, creature->id);
        swell += 0.12F;
    }
    stance.stretch = (Point){swell * (1 + reach), swell * (1 - reach)};
    return stance;
}

static void draw_body(const Lens *lens, const SceneCreature *creature, const Look *look, Point at,
                      bool in_detail) {
    Canvas *canvas = lens->canvas;
    Stance stance = stance_of(lens, creature, look);
    float size = look->size * lens->scale;
    if (look->tail != NO_SPRITE) {
        Point root = point_plus(at, point_polar(stance.angle, -size * look->tail_root));
        float wag = 0.3F * stance.step + 0.2F * lens_sway(lens, 0.8F, creature->id);
        draw_sprite(canvas, look->tail, root, size * 0.9F, stance.angle + wag, COLOR_WHITE);
    }
    if (look->paws != NO_SPRITE && in_detail && creature->speed > 5) {
        Point foot = {1, stance.step > 0 ? 1 : -1};
        draw_sprite_stretched(canvas, look->paws, at, size * (0.4F + look->slimness), foot,
                              stance.angle, COLOR_WHITE);
    }
    bool leaps = look->leaping != NO_SPRITE && stance.step > 0.05F;
    Color coat = look->face != NO_SPRITE ? mouse_coat_color(creature->swiftness) : COLOR_WHITE;
    coat = creature->prize ? RGB(0xFFC400) : coat;
    draw_sprite_stretched(canvas, leaps ? look->leaping : look->body, at, size, stance.stretch,
                          stance.angle, coat);
    if (look->face != NO_SPRITE) {
        draw_sprite_stretched(canvas, look->face, at, size, stance.stretch, stance.angle,
                              COLOR_WHITE);
    }
}

void creature_draw(const Lens *lens, const SceneCreature *creature, Point at, bool in_detail) {
    Look look = look_for(creature);
    if (creature->penned) {
        Point tremble = {lens_sway(lens, 13, creature->id), lens_sway(lens, 9, creature->id + 1)};
        at = point_plus(at, point_times(tremble, 1.8F * lens->scale));
    }
    float opacity = canvas_set_opacity(lens->canvas, 1);
    canvas_set_opacity(lens->canvas, opacity * creature->presence);
    if (creature->prize) {
        float reach =
            (0.95F + 0.1F * lens_sway(lens, 1.5F, creature->id)) * look.size * lens->scale;
        draw_glow(lens->canvas, at, (Point){reach, reach}, color_fade(RGB(0xFFF7C0), 0.85F));
    }
    if (in_detail) {
        lens_draw_shadow(lens, at, look.size * (0.12F + 0.3F * look.slimness), 4);
        if (is_running(creature) && !lens->reduced_motion) {
            draw_dust(lens, creature, at);
        }
    }
    draw_body(lens, creature, &look, at, in_detail);
    canvas_set_opacity(lens->canvas, opacity);
}

static void draw_alert(const Lens *lens, Point at, float seconds, float size, Color color) {
    float grown = lens->reduced_motion ? 1 : ease_out(seconds / 0.12F);
    Point above = {at.x, at.y - (size * 1.1F + 2) * lens->scale};
    draw_sprite_stretched(lens->canvas, SPRITE_ALERT, above, size * lens->scale,
                          (Point){grown, grown}, 0.15F, color);
}

static void draw_daze(const Lens *lens, const SceneCreature *creature, Point at) {
    float turn = lens->reduced_motion ? 0 : creature->seconds_in_state * 6;
    for (int i = 0; i < 3; i++) {
        Point orbit = point_polar(turn + (float)i * FULL_TURN / 3, 12 * lens->scale);
        Point place = {at.x + orbit.x, at.y - 14 * lens->scale + orbit.y * 0.4F};
        draw_sprite(lens->canvas, SPRITE_STAR, place, 10 * lens->scale, 0, RGB(0xFFE97A));
    }
}

static void draw_glaring_eyes(const Lens *lens, const SceneCreature *creature, Point at) {
    float size = creature_size(creature->kind) * lens->scale;
    for (int side = -1; side <= 1; side += 2) {
        Point offset = {0.36F * size, 0.055F * size * (float)side};
        Point eye = point_plus(at, point_turned(offset, -creature->heading));
        draw_glow(lens->canvas, eye, (Point){size / 9, size / 9}, color_fade(RGB(0xFF2A1A), 0.6F));
        draw_circle(lens->canvas, eye, size / 36, RGB(0xFFE9A0));
    }
}

/* Streaks beside and behind it, so that a rush reads at a glance. */
static void draw_rush(const Lens *lens, const SceneCreature *creature, Point at) {
    for (int side = -1; side <= 1; side += 2) {
        Point front = point_times((Point){6, 17 * (float)side}, lens->scale);
        Point back = point_times((Point){-52, 22 * (float)side}, lens->scale);
        draw_line(lens->canvas, point_plus(at, point_turned(front, -creature->heading)),
                  point_plus(at, point_turned(back, -creature->heading)), 3 * lens->scale,
                  color_fade(COLOR_TEXT, 0.75F));
    }
    draw_alert(lens, at, 1, 28, COLOR_DANGER);
    draw_glaring_eyes(lens, creature, at);
}

static void draw_signal(const Lens *lens, const SceneCreature *creature, Point at) {
    float spread = lens->reduced_motion ? 0.4F : fmodf(creature->seconds_in_state * 2.5F, 1);
    draw_arc(lens->canvas, at, (26 + 26 * spread) * lens->scale, 3.5F * lens->scale, 0, FULL_TURN,
             color_fade(COLOR_DANGER, 1 - spread));
    draw_alert(lens, at, creature->seconds_in_state, 34, COLOR_DANGER);
    draw_glaring_eyes(lens, creature, at);
}

static void draw_prize_stars(const Lens *lens, Point at, float presence) {
    float turn = lens_spin(lens, 1.6);
    for (int i = 0; i < 3; i++) {
        Point place =
            point_plus(at, point_polar(turn + (float)i * FULL_TURN / 3, 33 * lens->scale));
        draw_sprite(lens->canvas, SPRITE_STAR, place, 19 * lens->scale, 0,
                    color_fade(RGB(0x8A5410), presence));
        draw_sprite(lens->canvas, SPRITE_STAR, place, 14 * lens->scale, 0,
                    color_fade(RGB(0xFFE97A), presence));
    }
}

void creature_draw_signs(const Lens *lens, const SceneCreature *creature, Point at) {
    float seconds = creature->seconds_in_state;
    if (creature->swallowed) {
        return;
    }
    if (creature->prize) {
        draw_prize_stars(lens, at, creature->presence);
    } else if (creature->penned) {
        draw_sprite(lens->canvas, SPRITE_SHIVER, at, 50 * lens->scale,
                    HALF_TURN / 2 - creature->heading,
                    color_fade(COLOR_WHITE, 0.75F + 0.25F * lens_sway(lens, 2.5F, creature->id)));
    }
    if (creature->state == CREATURE_FLEE && seconds < STARTLE_SECONDS) {
        draw_alert(lens, at, seconds, 22,
                   color_fade(RGB(0xFFF2A8), (STARTLE_SECONDS - seconds) / 0.15F));
    } else if (creature->state == CREATURE_DAZED) {
        draw_daze(lens, creature, at);
    } else if (creature->state == CREATURE_STALK) {
        draw_glaring_eyes(lens, creature, at);
    } else if (creature->state == CREATURE_SIGNAL) {
        draw_signal(lens, creature, at);
    } else if (creature->state == CREATURE_RUSH) {
        draw_rush(lens, creature, at);
    }
}
