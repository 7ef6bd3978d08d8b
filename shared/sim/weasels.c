#include "sim/weasels.h"

#include "sim/creatures.h"
#include "sim/snakes.h"
#include "sim/wayfinding.h"

enum {
    WEASEL_TIER = FIXED(2),
    RUN_MULTIPLIER = 2,
    PLAN_TICKS = 10,
    SEPARATION = FIXED(30),
    /* How far off it sets a goal that is only a direction. */
    HORIZON = FIXED(200),
    /* Up to this many fifths of weasel_distance, it goes round a head and no nearer. */
    WARY_FIFTHS = 6
};

typedef struct WeaselIntent {
    CreatureState state;
    Vec goal; /* relative to the weasel */
} WeaselIntent;

EntityId weasels_add(World *world, Weasels *weasels, Vec position) {
    Traits traits = {.speed = weasel_speed(world) / RUN_MULTIPLIER,
                     .run_multiplier = FIXED(RUN_MULTIPLIER),
                     .awareness = world->rules.weasel_distance,
                     .awareness_drop = FIXED_ONE};
    const Creature *creature =
        weasels->count == WEASELS_MAX
            ? NULL
            : creature_add(world, CREATURE_WEASEL, position, &traits, WEASEL_TIER);
    if (creature == NULL) {
        return 0;
    }
    uint8_t pack = 0;
    while (pack_members(weasels, pack).count > 0) {
        pack++;
    }
    weasels->packs[pack] = (Pack){.phase = PACK_ROAM, .quarry = SEAT_NONE};
    weasels->all[weasels->count++] = (Weasel){.id = creature->id, .pack = pack};
    return creature->id;
}

static Creature *find_creature(World *world, EntityId id) {
    for (uint32_t i = 0; i < world->creature_count; i++) {
        if (world->creatures[i].id == id) {
            return &world->creatures[i];
        }
    }
    return NULL;
}

/* An insertion sort, which also drops any weasel whose id the world has retired. */
static void line_up_by_place(World *world, Weasels *weasels) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < weasels->count; i++) {
        Weasel weasel = weasels->all[i];
        weasel.creature = find_creature(world, weasel.id);
        if (weasel.creature == NULL) {
            continue;
        }
        uint32_t place = kept++;
        for (; place > 0 &&
               vec_before(weasel.creature->position, weasels->all[place - 1].creature->position);
             place--) {
            weasels->all[place] = weasels->all[place - 1];
        }
        weasels->all[place] = weasel;
    }
    weasels->count = kept;
}

static NearHead nearest_seen_head(const World *world, Vec from) {
    NearHead nearest = {.seat = SEAT_NONE, .distance_squared = INT64_MAX};
    for (Seat seat = 0; seat < world->seat_count; seat++) {
        if (weasel_can_see(world, seat)) {
            Vec offset = arena_delta(&world->motion.arena, from, world->snakes[seat].head.position);
            near_head_consider(&nearest, seat, offset);
        }
    }
    return nearest;
}

static Vec way_between(const World *world, const Weasel *from, const Weasel *to) {
    return arena_delta(&world->motion.arena, from->creature->position, to->creature->position);
}

/* All make for one point ahead of their middle, which keeps them together. */
static WeaselIntent roaming(const World *world, const Pack *pack, const Members *members,
                            const Weasel *weasel) {
    Vec goal = vec_from_angle(pack->heading, HORIZON);
    for (uint32_t i = 0; i < members->count; i++) {
        goal = vec_add(goal, vec_scale(way_between(world, weasel, members->of[i]), 1,
                                       (int32_t)members->count));
    }
    return (WeaselIntent){CREATURE_WALK, goal};
}

static WeaselIntent intent_in_pack(const World *world, Weasels *weasels, const Weasel *weasel) {
    const Pack *pack = &weasels->packs[weasel->pack];
    Members members = pack_members(weasels, weasel->pack);
    const Weasel *host = members.count == 1 ? pack_nearest_host(world, weasels, weasel) : NULL;
    if (host != NULL) {
        return (WeaselIntent){CREATURE_FLEE, way_between(world, weasel, host)};
    }
    if (pack->quarry == SEAT_NONE || weasel->spot == SPOT_NONE) {
        return roaming(world, pack, &members, weasel);
    }
    if (pack->phase == PACK_SIGNAL) {
        return (WeaselIntent){CREATURE_SIGNAL, {0}};
    }
    Meeting meeting = pack_meeting(world, pack, weasel);
    if (pack->phase == PACK_RUSH) {
        return (WeaselIntent){CREATURE_RUSH, meeting.offset};
    }
    /* It waits for the others well inside its range, and not on the body. */
    bool close = vec_length_squared(meeting.offset) < fixed_squared(HORIZON / 2);
    return (WeaselIntent){CREATURE_STALK, meeting.in_range && close ? (Vec){0} : meeting.offset};
}

static bool is_committed(CreatureState state) {
    return state == CREATURE_SIGNAL || state == CREATURE_RUSH;
}

static Vec way_to_goal(World *world, Weasel *weasel, WeaselIntent intent) {
    const Arena *arena = &world->motion.arena;
    Vec position = weasel->creature->position;
    bool arrived = weasel->detours && arena_distance_squared(arena, position, weasel->waypoint) <=
                                          fixed_squared(weasel_step(world));
    count_down(&weasel->plan_ticks);
    if (weasel->plan_ticks == 0 || arrived || intent.state != weasel->creature->state) {
        Vec detour = {0};
        weasel->detours = wayfinding_detour(world, position, intent.goal, &detour);
        weasel->waypoint = arena_wrap(arena, vec_add(position, detour));
        weasel->plan_ticks = PLAN_TICKS;
    }
    return weasel->detours ? arena_delta(arena, position, weasel->waypoint) : intent.goal;
}

static Vec at_most(Vec way, Fixed length) {
    return vec_length_squared(way) > fixed_squared(length) ? vec_with_length(way, length) : way;
}

/* Weasels do not block each other, so this push keeps them from merging into one. */
static Vec separation(const World *world, const Weasels *weasels, const Weasel *weasel) {
    Vec push = {0};
    for (uint32_t i = 0; i < weasels->count; i++) {
        Vec away = way_between(world, &weasels->all[i], weasel);
        if (vec_length_squared(away) < fixed_squared(SEPARATION)) {
            push = vec_add(push, vec_with_length(away, (SEPARATION - vec_length(away)) / 8));
        }
    }
    return push;
}

/* Turns a move that nears the head into one that goes round it. */
static Vec skirting(Vec move, Vec head) {
    if (vec_dot(move, head) <= 0) {
        return move;
    }
    Vec left = {-head.y, head.x};
    return vec_with_length(left, vec_dot(move, left) >= 0 ? vec_length(move) : -vec_length(move));
}

static Vec choose_move(World *world, Weasels *weasels, Weasel *weasel) {
    WeaselIntent intent = intent_in_pack(world, weasels, weasel);
    NearHead head = nearest_seen_head(world, weasel->creature->position);
    Fixed wary = world->rules.weasel_distance / 5 * WARY_FIFTHS;
    bool is_wary = !is_committed(intent.state) && head.distance_squared < fixed_squared(wary);
    if (is_wary && head.distance_squared < fixed_squared(world->rules.weasel_distance)) {
        intent = (WeaselIntent){intent.state == CREATURE_STALK ? CREATURE_STALK : CREATURE_FLEE,
                                vec_with_length(head.offset, -HORIZON)};
        is_wary = false;
    }
    Fixed step = weasel_step(world) / (intent.state == CREATURE_WALK ? RUN_MULTIPLIER : 1);
    Vec move = at_most(way_to_goal(world, weasel, intent), step);
    weasel->creature->state = (uint8_t)intent.state;
    if (intent.state == CREATURE_SIGNAL) {
        return (Vec){0};
    }
    move = at_most(vec_add(move, separation(world, weasels, weasel)), step);
    return is_wary ? skirting(move, head.offset) : move;
}

void weasels_move(World *world, Weasels *weasels) {
    line_up_by_place(world, weasels);
    packs_decide(world, weasels);
    for (uint32_t i = 0; i < weasels->count; i++) {
        Creature *creature = weasels->all[i].creature;
        Vec wanted = choose_move(world, weasels, &weasels->all[i]);
        creature->velocity = creature_try_move(world, creature, wanted);
        creature_list_in_reach(world, creature, wanted);
    }
    for (uint32_t i = 0; i < weasels->count; i++) {
        Creature *creature = weasels->all[i].creature;
        creature->position =
            arena_wrap(&world->motion.arena, vec_add(creature->position, creature->velocity));
    }
}

void weasels_bite(World *world, Weasels *weasels) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < weasels->count; i++) {
        if (!weasels->all[i].creature->gone) {
            weasels->all[kept++] = weasels->all[i];
        }
    }
    weasels->count = kept;
    packs_bite(world, weasels);
}

void weasels_inspect(const World *world, const Weasels *weasels, CreatureInfo *info) {
    for (uint32_t i = 0; i < weasels->count; i++) {
        const Weasel *weasel = &weasels->all[i];
        const Pack *pack = &weasels->packs[weasel->pack];
        if (weasel->id == info->id) {
            info->pack = weasel->pack + 1U;
            info->quarry = weasel->spot == SPOT_NONE ? SEAT_NONE : pack->quarry;
            info->spot =
                info->quarry == SEAT_NONE ? 0 : pack_spot_from_tail(world, pack, weasel->spot);
        }
    }
}

static void code_pack(Codec *codec, const World *world, Pack *pack) {
    code_choice(codec, "pack_phase", &pack->phase, PACK_PHASE_COUNT);
    code_choice(codec, "pack_spots", &pack->spots, WEASELS_MAX + 1);
    code_seat(codec, world, "pack_quarry", &pack->quarry);
    bool idle = pack->phase == PACK_ROAM || pack->phase == PACK_REST;
    code_require(codec, idle == (pack->quarry == SEAT_NONE), "pack_quarry");
    code_short(codec, "pack_heading", FIELD_ANGLE, &pack->heading);
    code_count(codec, "pack_ticks", &pack->ticks, UINT32_MAX);
}

static void code_weasel(Codec *codec, const World *world, Weasel *weasel) {
    code_choice(codec, "pack", &weasel->pack, WEASELS_MAX);
    code_choice(codec, "spot", &weasel->spot, SPOT_NONE + 1);
    code_flag(codec, "has_hold", &weasel->has_hold);
    code_flag(codec, "detours", &weasel->detours);
    Vec arena = {world->motion.arena.width, world->motion.arena.height};
    code_vec(codec, "waypoint_x", "waypoint_y", &weasel->waypoint, arena);
    code_count(codec, "plan_ticks", &weasel->plan_ticks, PLAN_TICKS);
}

static bool is_new_weasel(World *world, const Weasels *weasels, uint32_t index) {
    const Creature *creature = find_creature(world, weasels->all[index].id);
    for (uint32_t i = 0; i < index; i++) {
        if (weasels->all[i].id == weasels->all[index].id) {
            return false;
        }
    }
    return creature != NULL && creature->kind == CREATURE_WEASEL && creature->state_ticks == 0 &&
           !creature->stray && creature->owner == SEAT_NONE;
}

void weasels_code(Codec *codec, World *world, Weasels *weasels) {
    code_count(codec, "weasels", &weasels->count, WEASELS_MAX);
    bool coded[WEASELS_MAX] = {0};
    for (uint32_t i = 0; i < weasels->count; i++) {
        Weasel *weasel = &weasels->all[i];
        code_entity(codec, "weasel", weasel->id);
        code_count(codec, "id", &weasel->id, UINT32_MAX);
        code_require(codec, codec->job != CODEC_LOAD || is_new_weasel(world, weasels, i), "id");
        code_weasel(codec, world, weasel);
        if (!coded[weasel->pack]) {
            code_pack(codec, world, &weasels->packs[weasel->pack]);
            coded[weasel->pack] = true;
        }
    }
}
