#include "sim/combo.h"

#include "sim/contacts.h"
#include "sim/props.h"

enum {
    JELLY_TRIES = 16,
    JELLY_NEAREST = FIXED(150),
    JELLY_FURTHEST = FIXED(350),
    JELLY_CLEARANCE = FIXED(50)
};

static void keep_going(const World *world, Combo *combo) {
    combo->ticks = motion_ticks_of(&world->motion, world->rules.combo_seconds);
}

/* In front of the snake, where its player is looking. */
static bool bring_out_jelly(World *world, Pose head) {
    const Rules *rules = &world->rules;
    for (int i = 0; i < JELLY_TRIES; i++) {
        Angle direction =
            angle_add(head.angle, random_between(&world->random, -ANGLE_QUARTER, ANGLE_QUARTER));
        Fixed distance = random_between(&world->random, JELLY_NEAREST, JELLY_FURTHEST);
        Vec place = arena_wrap(&world->motion.arena,
                               vec_add(head.position, vec_from_angle(direction, distance)));
        if (!props_solid_meets(world, place,
                               &(Capsule){.radius = rules->jelly_radius + JELLY_CLEARANCE})) {
            uint32_t ticks = motion_ticks_of(&world->motion, rules->jelly_seconds);
            return props_add(world, PROP_JELLY, place, rules->jelly_radius, ticks) != NULL;
        }
    }
    return false;
}

void combo_count_catch(World *world, Combo *combo, Seat seat) {
    keep_going(world, combo);
    combo->run = min_u32(combo->run + 1, (uint32_t)world->rules.jelly_catches);
    bool due = combo->run == (uint32_t)world->rules.jelly_catches && !world->spawns_off;
    if (due && world->props_of_kind[PROP_JELLY] == 0 &&
        bring_out_jelly(world, world->snakes[seat].head)) {
        combo->run = 0;
    }
}

static bool eat_jelly(World *world, Combo *combo, uint32_t index) {
    ViewProp jelly = world->props[index];
    Seat seat = contacts_nearest_mouth(world, jelly.id, jelly.position, (Vec){0},
                                       jelly.radius + world->rules.body_radius);
    if (seat == SEAT_NONE) {
        return false;
    }
    props_remove(world, index);
    keep_going(world, combo);
    world->round.combo = min_u32(world->round.combo + 1, (uint32_t)world->rules.combo_max);
    Event *event = world_emit(world, EVENT_JELLY, jelly.id, jelly.position);
    event->seat = seat;
    event->amount = world->round.combo;
    return true;
}

void combo_advance(World *world, Combo *combo) {
    for (uint32_t i = 0; i < world->prop_count && world->props_of_kind[PROP_JELLY] > 0; i++) {
        if (world->props[i].kind == PROP_JELLY && eat_jelly(world, combo, i)) {
            break;
        }
    }
    if (combo->ticks == 0) {
        combo->run = 0;
        world->round.combo = 1;
    }
    count_down(&combo->ticks);
}

void combo_code(Codec *codec, World *world, Combo *combo) {
    code_count(codec, "combo", &world->round.combo, (uint32_t)world->rules.combo_max);
    code_count(codec, "combo_run", &combo->run, (uint32_t)world->rules.jelly_catches);
    code_count(codec, "combo_ticks", &combo->ticks, UINT32_MAX);
}
