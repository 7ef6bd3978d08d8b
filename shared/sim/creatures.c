#include "sim/creatures.h"

#include "sim/body.h"
#include "sim/pens.h"
#include "sim/styles.h"

/* A nudge takes a few pushes, each of them at most out of the middle of a body. */
enum { NUDGE_WIDTHS = 4 };

static Fixed speed_times(Fixed speed, Fixed factor) {
    int64_t product = divide_rounded((int64_t)speed * factor, FIXED_ONE);
    return product < FIXED(CREATURE_SPEED_MAX) ? (Fixed)product : FIXED(CREATURE_SPEED_MAX);
}

Traits creature_draw_traits(World *world, CreatureKind kind, Fixed tier) {
    const Rules *rules = &world->rules;
    Random *random = &world->random;
    Traits traits;
    traits.speed = random_between(random, rules->mouse_speed_min, rules->mouse_speed_max);
    traits.run_multiplier =
        random_between(random, rules->mouse_run_multiplier_min, rules->mouse_run_multiplier_max);
    traits.awareness =
        random_between(random, rules->mouse_awareness_min, rules->mouse_awareness_max);
    traits.awareness_drop =
        random_between(random, rules->mouse_awareness_drop_min, rules->mouse_awareness_drop_max);
    traits.walk_time =
        random_between(random, rules->mouse_walk_time_min, rules->mouse_walk_time_max);
    traits.pause_time =
        random_between(random, rules->mouse_pause_time_min, rules->mouse_pause_time_max);

    const Species *species = species_of(kind);
    traits.speed = speed_times(traits.speed, fixed_mul(tier, species->speed));
    traits.awareness = fixed_mul(traits.awareness, species->awareness);
    return traits;
}

Creature *creature_add(World *world, CreatureKind kind, Vec position, const Traits *traits,
                       Fixed tier) {
    if (world->creature_count == world->capacity.creatures) {
        return NULL;
    }
    Creature *creature = &world->creatures[world->creature_count++];
    *creature =
        (Creature){.id = world_new_id(world),
                   .kind = (uint8_t)kind,
                   .position = position,
                   .traits = *traits,
                   .tier = tier,
                   .born_at = rules_have_pens(&world->rules) ? world->round.elapsed_ticks : 0,
                   .owner = SEAT_NONE};
    creature_begin(world, creature, CREATURE_PAUSE, traits->pause_time);
    return creature;
}

void creature_begin(const World *world, Creature *creature, CreatureState state, Fixed seconds) {
    creature->state = (uint8_t)state;
    creature->state_ticks = motion_ticks_of(&world->motion, seconds);
}

Fixed creature_run_speed(const Creature *creature) {
    return speed_times(creature->traits.speed, creature->traits.run_multiplier);
}

static void list_blocker(World *world, uint32_t *count, Capsule blocker, Seat seat) {
    if (*count < BLOCKERS_MAX) {
        world->blockers[*count] = blocker;
        world->blocker_seats[*count] = seat;
    }
    (*count)++;
}

/* False if nothing is left of it. */
static bool cut_front(Capsule *piece, Fixed length) {
    if (length <= 0) {
        return true;
    }
    Vec along = vec_sub(piece->b, piece->a);
    if (vec_length_squared(along) <= fixed_squared(length)) {
        return false;
    }
    piece->a = vec_add(piece->a, vec_with_length(along, length));
    return true;
}

uint32_t creature_gather_blockers(World *world, Vec centre, Fixed distance) {
    Vec reach = {distance + world->rules.mouse_radius, distance + world->rules.mouse_radius};
    /* Heads never block, and a body that began any nearer would reach past the head's centre. */
    Fixed neck = world->rules.body_radius + world->rules.mouse_radius;
    uint32_t count = 0;
    for (PieceWalk walk = body_walk(world, centre, reach, SEAT_NONE); body_next_piece(&walk);) {
        if (cut_front(&walk.piece, neck - walk.from_head)) {
            list_blocker(world, &count, walk.piece, walk.seat);
        }
    }
    for (GridWalk walk = grid_walk_box(&world->solids, centre, reach); grid_next(&walk);) {
        const ViewProp *prop = &world->props[walk.item];
        if (!prop->announced) {
            list_blocker(world, &count, (Capsule){walk.offset, walk.offset, prop->radius},
                         SEAT_NONE);
        }
    }
    return count;
}

static Vec move_among_blockers(World *world, Vec move, uint32_t count) {
    if (count == 0) {
        return move;
    }
    if (count > BLOCKERS_MAX) {
        return (Vec){0};
    }
    return motion_move_blocked(&world->rules, &world->motion, (Vec){0}, move, world->blockers,
                               count);
}

static bool is_nudge(Vec made, Vec wanted) {
    return vec_length_squared(made) > fixed_squared(vec_taxicab_length(wanted));
}

Vec creature_try_move(World *world, Creature *creature, Vec move) {
    Fixed distance = vec_taxicab_length(move);
    uint32_t count = creature_gather_blockers(world, creature->position, distance);
    Vec made = move_among_blockers(world, move, count);
    if (is_nudge(made, move)) {
        /* It may have been pushed into something that lay beyond the reach of its own move. */
        distance += NUDGE_WIDTHS * (world->rules.body_radius + world->rules.mouse_radius);
        count = creature_gather_blockers(world, creature->position, distance);
        made = move_among_blockers(world, move, count);
    }
    if (world->rules.style_seconds > 0 && !vec_equal(made, move) && count <= BLOCKERS_MAX) {
        styles_note_blockers(world, creature, made, count);
    }
    return made;
}

void creature_list_in_reach(World *world, const Creature *creature, Vec wanted) {
    world->in_reach[world->in_reach_count++] =
        (InReach){(uint32_t)(creature - world->creatures), is_nudge(creature->velocity, wanted)};
}

void creature_release(World *world, Creature *creature) {
    if (creature->owner != SEAT_NONE) {
        world->quotas[creature->owner].present--;
        creature->owner = SEAT_NONE;
    }
}

void creature_remove(World *world, Creature *creature) {
    creature_release(world, creature);
    pens_let_go(world, creature);
    creature->gone = true;
    world->gone_count++;
}

void creatures_sweep(World *world) {
    if (world->gone_count == 0) {
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->creature_count; i++) {
        if (!world->creatures[i].gone) {
            world->creatures[kept++] = world->creatures[i];
        }
    }
    world->creature_count = kept;
    world->gone_count = 0;
}

void creatures_evict(World *world, Vec centre, Fixed radius) {
    const Arena *arena = &world->motion.arena;
    Capsule circle = {centre, centre, radius};
    int64_t touching = fixed_squared(radius + world->rules.mouse_radius);
    for (uint32_t i = 0; i < world->creature_count; i++) {
        Creature *creature = &world->creatures[i];
        if (arena_distance_squared(arena, centre, creature->position) < touching) {
            Vec outside = motion_move_blocked(&world->rules, &world->motion, creature->position,
                                              (Vec){0}, &circle, 1);
            creature->position = world_is_inside(world, outside, 0) ? outside : creature->position;
        }
    }
}
