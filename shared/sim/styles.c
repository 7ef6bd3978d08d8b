#include "sim/styles.h"

#include "sim/pens.h"

/* Blocked prey stops a little short of a curved surface, or slides a little off it. */
#define AGAINST FIXED(2)
/* More than segment_nearest can be out by. */
#define ROUNDING (FIXED_ONE / 256)

static void note_bodies(Blockings *blocked, Seat body, uint32_t now) {
    if (body == SEAT_NONE) {
        blocked->by_other_body_at = now;
    } else if (body != blocked->body) {
        blocked->by_other_body_at = blocked->by_body_at;
    }
    blocked->body = body;
    blocked->by_body_at = now;
}

/* Most blockers are plainly too far, or have an end that is plainly near enough. */
static bool is_against(const World *world, const Capsule *blocker, Vec place) {
    Fixed margin = world->rules.mouse_radius + AGAINST;
    Fixed reach = blocker->radius + margin;
    if (vec_length_squared(vec_sub(blocker->a, place)) < fixed_squared(reach - ROUNDING)) {
        return true;
    }
    return capsule_may_meet_box(blocker, place, (Vec){margin, margin}) &&
           segment_distance_squared(blocker->a, blocker->b, place) <= fixed_squared(reach);
}

void styles_note_blockers(const World *world, Creature *creature, Vec move, uint32_t count) {
    bool by_body = false;
    Seat body = SEAT_NONE;
    for (uint32_t i = 0; i < count; i++) {
        Seat seat = world->blocker_seats[i];
        bool is_noted = seat != SEAT_NONE && seat == body;
        if (is_noted || !is_against(world, &world->blockers[i], move)) {
            continue;
        }
        if (seat == SEAT_NONE) {
            creature->blocked.by_solid_at = world->round.elapsed_ticks;
        } else {
            body = !by_body || body == seat ? seat : SEAT_NONE;
            by_body = true;
        }
    }
    if (by_body) {
        note_bodies(&creature->blocked, body, world->round.elapsed_ticks);
    }
}

static bool was_lately(const World *world, uint32_t at) {
    return at != 0 && world->round.elapsed_ticks - at <=
                          motion_ticks_of(&world->motion, world->rules.style_seconds);
}

/* Team-mates' bodies and pens count as the eater's own. */
static bool is_rival(const World *world, Seat eater, Seat seat) {
    return seat != eater && !rules_mode(&world->rules)->is_team;
}

static CatchStyle style_by_blockers(const World *world, const Blockings *blocked, Seat eater) {
    bool by_body = was_lately(world, blocked->by_body_at);
    Seat stranger = was_lately(world, blocked->by_other_body_at) ? SEAT_NONE : blocked->body;
    if (by_body && is_rival(world, eater, stranger)) {
        return STYLE_STEAL;
    }
    if (was_lately(world, blocked->by_solid_at)) {
        return STYLE_CORNER;
    }
    return by_body ? STYLE_COIL : STYLE_CHASE;
}

void styles_judge(const World *world, Bite *bite) {
    const Creature *creature = &world->creatures[bite->creature];
    bite->style = style_by_blockers(world, &creature->blocked, bite->seat);
    uint32_t pen_size = 0;
    for (uint32_t i = 0; i < PENS_PER_CREATURE; i++) {
        const Pen *pen = pens_find(world, creature->claims[i]);
        if (pen != NULL && is_rival(world, bite->seat, creature->claims[i].seat)) {
            bite->style = STYLE_STEAL;
        } else if (pen != NULL) {
            pen_size = max_u32(pen_size, pen->size);
        }
    }
    Meal *meal = &bite->meal;
    if (pen_size > 0) {
        bite->style = STYLE_PEN;
        meal->hunger =
            meal->hunger > 0 ? fixed_mul(meal->hunger, world->rules.pen_hunger) : meal->hunger;
    }
    meal->points =
        points_times(meal->points, species_style_factor(&world->rules, bite->style, pen_size));
}
