#include "sim/weasels.h"

#include "sim/body.h"
#include "sim/snakes.h"

enum {
    JOINING_DISTANCE = FIXED(150),
    SPOT_GAP = FIXED(50),
    BITE_GAP = FIXED(3),
    MEETING_STEP_TICKS = 5
};

/* In seconds at normal pace. */
enum {
    ROAM_TIME = FIXED(4),
    PATIENCE = FIXED(5),            /* for stragglers, before those who are ready go without them */
    RANGE_TIME = FIXED_MILLI(1250), /* a weasel is ready once it is this near to its spot */
    RUSH_TIME = FIXED_MILLI(2500),
    HOLD_TIME = FIXED_MILLI(750) /* from the first bite until the tail comes off, at most */
};

Members pack_members(Weasels *weasels, uint8_t pack) {
    Members members = {0};
    for (uint32_t i = 0; i < weasels->count; i++) {
        if (weasels->all[i].pack == pack) {
            members.of[members.count++] = &weasels->all[i];
        }
    }
    return members;
}

static int64_t distance_squared_to(const World *world, const Weasel *weasel, Vec point) {
    return arena_distance_squared(&world->motion.arena, weasel->creature->position, point);
}

const Weasel *pack_nearest_host(const World *world, Weasels *weasels, const Weasel *loner) {
    const Weasel *host = NULL;
    int64_t nearest = INT64_MAX;
    for (uint32_t i = 0; i < weasels->count; i++) {
        const Weasel *other = &weasels->all[i];
        int64_t distance = distance_squared_to(world, loner, other->creature->position);
        if (other != loner && distance < nearest &&
            pack_members(weasels, other->pack).count < (uint32_t)world->rules.weasel_pack_max) {
            host = other;
            nearest = distance;
        }
    }
    return host;
}

static void regroup(const World *world, Weasels *weasels) {
    for (uint32_t i = 0; i < weasels->count; i++) {
        Weasel *weasel = &weasels->all[i];
        if (pack_members(weasels, weasel->pack).count > 1) {
            continue;
        }
        const Weasel *host = pack_nearest_host(world, weasels, weasel);
        if (host != NULL && distance_squared_to(world, weasel, host->creature->position) <
                                fixed_squared(JOINING_DISTANCE)) {
            weasel->pack = host->pack;
            weasel->spot = SPOT_NONE;
            weasel->has_hold = false;
        }
    }
}

Fixed pack_spot_from_tail(const World *world, const Pack *pack, uint32_t spot) {
    Fixed rear_half = body_length(&world->snakes[pack->quarry]) / 2;
    Fixed gap = min_i32(SPOT_GAP, rear_half / max_i32(1, pack->spots));
    return gap * (Fixed)spot + gap / 2;
}

static Vec spot_after(const World *world, const Pack *pack, uint32_t spot, uint32_t ticks) {
    const Snake *snake = &world->snakes[pack->quarry];
    int64_t slid = (int64_t)world->motion.step * ticks - snake->growth;
    Fixed from_head = body_length(snake) - pack_spot_from_tail(world, pack, spot);
    from_head -= slid < from_head ? max_i32(0, (Fixed)slid) : from_head;
    return body_point_at(world, pack->quarry, from_head);
}

Meeting pack_meeting(const World *world, const Pack *pack, const Weasel *weasel) {
    uint32_t delay = pack->phase == PACK_STALK
                         ? motion_ticks_of(&world->motion, world->rules.weasel_signal_seconds)
                         : 0;
    uint32_t range_ticks = motion_ticks_of(&world->motion, RANGE_TIME);
    Meeting meeting = {0};
    for (uint32_t ticks = 0; ticks <= range_ticks && !meeting.in_range;
         ticks += MEETING_STEP_TICKS) {
        Vec spot = spot_after(world, pack, weasel->spot, delay + ticks);
        meeting.offset = arena_delta(&world->motion.arena, weasel->creature->position, spot);
        Fixed covered = weasel_step(world) * (Fixed)ticks + world->rules.body_radius;
        meeting.in_range = vec_length_squared(meeting.offset) <= fixed_squared(covered);
    }
    return meeting;
}

/* From the tail forward, each spot goes to the nearest weasel that has none. */
static void reserve_spots(const World *world, Pack *pack, Members unplaced) {
    pack->spots = (uint8_t)unplaced.count;
    for (uint8_t spot = 0; spot < pack->spots; spot++) {
        Vec point = spot_after(world, pack, spot, 0);
        uint32_t nearest = 0;
        for (uint32_t i = 1; i < unplaced.count; i++) {
            if (distance_squared_to(world, unplaced.of[i], point) <
                distance_squared_to(world, unplaced.of[nearest], point)) {
                nearest = i;
            }
        }
        unplaced.of[nearest]->spot = spot;
        unplaced.of[nearest]->has_hold = false;
        unplaced.of[nearest] = unplaced.of[--unplaced.count];
    }
}

/* To the head or the tail, from the nearest member. INT64_MAX for a snake that it cannot hunt. */
static int64_t quarry_distance_squared(const World *world, const Members *members, Seat seat) {
    const Snake *snake = &world->snakes[seat];
    if (!weasel_can_see(world, seat) || snake->shield_ticks > 0 ||
        body_length(snake) <= world->rules.start_length) {
        return INT64_MAX;
    }
    const Vec ends[] = {snake->head.position, body_point_at(world, seat, body_length(snake))};
    int64_t nearest = INT64_MAX;
    for (uint32_t i = 0; i < 2 * members->count; i++) {
        int64_t distance = distance_squared_to(world, members->of[i / 2], ends[i % 2]);
        nearest = distance < nearest ? distance : nearest;
    }
    return nearest <= fixed_squared(world->rules.weasel_sight) ? nearest : INT64_MAX;
}

static bool is_hunted(const Weasels *weasels, Seat seat) {
    for (uint32_t i = 0; i < weasels->count; i++) {
        if (weasels->packs[weasels->all[i].pack].quarry == seat) {
            return true;
        }
    }
    return false;
}

/* One pack to a snake, so that no two weasels ever hold the same spot. */
static Seat choose_quarry(const World *world, const Weasels *weasels, const Members *members) {
    Seat quarry = SEAT_NONE;
    int64_t nearest = INT64_MAX;
    for (Seat seat = 0; seat < world->seat_count; seat++) {
        int64_t distance =
            is_hunted(weasels, seat) ? INT64_MAX : quarry_distance_squared(world, members, seat);
        bool wins_tie =
            distance == nearest && quarry != SEAT_NONE &&
            vec_before(world->snakes[seat].head.position, world->snakes[quarry].head.position);
        if (distance < nearest || wins_tie) {
            quarry = seat;
            nearest = distance;
        }
    }
    return quarry;
}

static void enter(const World *world, Pack *pack, PackPhase phase, Fixed seconds) {
    pack->phase = (uint8_t)phase;
    pack->ticks = motion_ticks_of(&world->motion, seconds);
    if (phase == PACK_ROAM || phase == PACK_REST) {
        pack->quarry = SEAT_NONE;
    }
}

static void roam(World *world, Weasels *weasels, Pack *pack, const Members *members) {
    Seat quarry = members->count > 1 ? choose_quarry(world, weasels, members) : SEAT_NONE;
    if (quarry != SEAT_NONE) {
        enter(world, pack, PACK_STALK, PATIENCE);
        pack->quarry = quarry;
        reserve_spots(world, pack, *members);
    } else if (pack->ticks == 0) {
        enter(world, pack, PACK_ROAM, ROAM_TIME);
        pack->heading = (Angle)random_below(&world->random, ANGLE_FULL);
    }
}

static void stalk(World *world, Pack *pack, const Members *members) {
    bool reserved = members->count == pack->spots;
    for (uint32_t i = 0; i < members->count; i++) {
        reserved = reserved && members->of[i]->spot != SPOT_NONE;
    }
    if (!reserved) {
        reserve_spots(world, pack, *members);
    }
    uint32_t ready = 0;
    for (uint32_t i = 0; i < members->count; i++) {
        ready += pack_meeting(world, pack, members->of[i]).in_range;
    }
    if (ready == members->count || (ready > 1 && pack->ticks == 0)) {
        enter(world, pack, PACK_SIGNAL, world->rules.weasel_signal_seconds);
        const Creature *caller = members->of[0]->creature;
        world_emit(world, EVENT_SIGNAL, caller->id, caller->position)->seat = pack->quarry;
    }
}

static void decide(World *world, Weasels *weasels, Pack *pack, const Members *members) {
    count_down(&pack->ticks);
    bool hunts = pack->quarry != SEAT_NONE;
    if (hunts && (members->count < 2 ||
                  quarry_distance_squared(world, members, pack->quarry) == INT64_MAX)) {
        enter(world, pack, PACK_ROAM, 0);
    }
    if (pack->phase == PACK_ROAM) {
        roam(world, weasels, pack, members);
    } else if (pack->phase == PACK_STALK) {
        stalk(world, pack, members);
    } else if (pack->phase == PACK_SIGNAL && pack->ticks == 0) {
        enter(world, pack, PACK_RUSH, RUSH_TIME);
    } else if (pack->phase == PACK_REST && pack->ticks == 0) {
        enter(world, pack, PACK_ROAM, 0);
    }
}

/* The front half shields the rear where it lies over it, so a tight coil is a defence. */
static bool touches_rear_half(const World *world, Vec position, Seat seat) {
    Fixed reach = world->rules.mouse_radius + BITE_GAP;
    for (PieceWalk walk = body_walk(world, position, (Vec){reach, reach}, SEAT_NONE);
         body_next_piece(&walk);) {
        if (walk.seat == seat &&
            walk.from_head + world->motion.spacing >= body_length(&world->snakes[seat]) / 2 &&
            capsules_overlap(&walk.piece, &(Capsule){.radius = reach})) {
            return true;
        }
    }
    return false;
}

static void tear_off_tail(World *world, Pack *pack, const Members *members) {
    for (uint32_t i = 0; i < members->count; i++) {
        const Weasel *weasel = members->of[i];
        Fixed lost = weasel->has_hold
                         ? snake_lose_tail(world, pack->quarry, world->rules.weasel_bite_length)
                         : 0;
        if (lost > 0) {
            Event *event =
                world_emit(world, EVENT_TAIL_BITTEN, weasel->id, weasel->creature->position);
            event->seat = pack->quarry;
            event->amount = (uint32_t)fixed_round(lost);
        }
    }
}

/* The tail comes off at one time, or the first bite would pull it away from the other weasels. */
static void bite(World *world, __attribute__((unused)) Weasels *weasels, Pack *pack,
                 const Members *members) {
    if (pack->phase != PACK_RUSH || !world->snakes[pack->quarry].alive) {
        return;
    }
    uint32_t holding = 0;
    for (uint32_t i = 0; i < members->count; i++) {
        Weasel *weasel = members->of[i];
        weasel->has_hold = weasel->has_hold ||
                           (weasel->spot != SPOT_NONE &&
                            touches_rear_half(world, weasel->creature->position, pack->quarry));
        holding += weasel->has_hold;
    }
    if (holding > 0) {
        pack->ticks = min_u32(pack->ticks, motion_ticks_of(&world->motion, HOLD_TIME));
    }
    if (holding == members->count || pack->ticks == 0) {
        tear_off_tail(world, pack, members);
        enter(world, pack, PACK_REST, world->rules.weasel_rest_seconds);
    }
}

typedef void PackAction(World *world, Weasels *weasels, Pack *pack, const Members *members);

static void for_each_pack(World *world, Weasels *weasels, PackAction *act) {
    bool done[WEASELS_MAX] = {0};
    for (uint32_t i = 0; i < weasels->count; i++) {
        uint8_t pack = weasels->all[i].pack;
        if (!done[pack]) {
            Members members = pack_members(weasels, pack);
            act(world, weasels, &weasels->packs[pack], &members);
            done[pack] = true;
        }
    }
}

void packs_decide(World *world, Weasels *weasels) {
    regroup(world, weasels);
    for_each_pack(world, weasels, decide);
}

void packs_bite(World *world, Weasels *weasels) {
    for_each_pack(world, weasels, bite);
}
