#include "bot/avoid.h"

#include "bot/aim.h"
#include "bot/bot.h"
#include "bot/prey.h"

/* What could kill a head within the next second or so, as discs around it. */

/* A path is looked at in probes, one body point apart. */
enum { PROBE_COUNT = 12, HAZARDS_MAX = 160 };

typedef struct Hazard {
    Vec offset;                      /* from the head */
    Fixed core;                      /* a head whose centre is inside this dies */
    Fixed radius;                    /* and one outside this is at ease */
    uint8_t first_probe, last_probe; /* when it is there */
    bool is_guess;
} Hazard;

typedef struct Hazards {
    Hazard items[HAZARDS_MAX];
    uint32_t count;
    bool has_oncoming; /* a rival's head is near enough to meet */
    Fixed range;       /* no path that is looked at goes further from the head */
} Hazards;

/* Room for a late reaction and for the gaps between probes. */
#define HAZARD_MARGIN FIXED(9)

/* Every other point of a body is enough, since the discs overlap. */
enum { BODY_STRIDE = 2, BLUR_PERCENT = 35, KEEP_RIGHT_SHARE = 6 };

static Hazard *farthest(Hazards *hazards) {
    Hazard *found = hazards->items;
    for (uint32_t i = 1; i < hazards->count; i++) {
        if (rough_length(hazards->items[i].offset) > rough_length(found->offset)) {
            found = &hazards->items[i];
        }
    }
    return found;
}

static void add(Hazards *hazards, Hazard hazard) {
    Fixed distance = rough_length(hazard.offset);
    if (distance - hazard.radius > hazards->range) {
        return;
    }
    if (hazards->count < HAZARDS_MAX) {
        hazards->items[hazards->count++] = hazard;
        return;
    }
    Hazard *least_urgent = farthest(hazards);
    if (distance < rough_length(least_urgent->offset)) {
        *least_urgent = hazard;
    }
}

static Hazard lasting_hazard(Vec offset, Fixed core) {
    return (Hazard){offset, core, core + HAZARD_MARGIN, .last_probe = UINT8_MAX};
}

static void add_props(Hazards *hazards, const Sight *sight) {
    for (uint32_t i = 0; i < sight->view->prop_count; i++) {
        const ViewProp *prop = &sight->view->props[i];
        if (prop_death_cause((PropKind)prop->kind) != DEATH_NONE) {
            Fixed core = prop->radius + sight->rules->snout_radius;
            add(hazards, lasting_hazard(sight_offset(sight, prop->position), core));
        }
    }
}

/* Only Waves has any, so other modes are spared the search. */
static void add_poison(Hazards *hazards, const Sight *sight) {
    for (uint32_t i = 0; i < sight->view->creature_count && sight->view->round.wave > 0; i++) {
        const ViewCreature *creature = &sight->view->creatures[i];
        if (prey_is_poison(sight, creature)) {
            Hazard hazard =
                lasting_hazard(sight_offset(sight, creature->position), sight->rules->eat_distance);
            hazard.is_guess = true;
            add(hazards, hazard);
        }
    }
}

/* A little wide, to cover the notches between one disc and the next. */
static Fixed body_core(const Sight *sight) {
    return sight->rules->body_radius + sight->rules->snout_radius + sight->motion.spacing / 4;
}

static void add_body(Hazards *hazards, const Sight *sight, const ViewSnake *rival) {
    Fixed core = body_core(sight);
    uint32_t points = sight_body_points(sight, rival);
    uint32_t to_tail = (uint32_t)(max_i32(rival->length, 0) / sight->motion.spacing);
    uint32_t back = 0;
    while (back < points) {
        Vec offset = sight_offset(sight, trail_point(&rival->trail, back));
        Fixed beyond = max_i32(abs_i32(offset.x), abs_i32(offset.y)) - hazards->range - core;
        if (beyond > 0) {
            /* A body cannot come back into range in fewer points than this. */
            back += BODY_STRIDE + (uint32_t)(beyond / sight->motion.spacing);
            continue;
        }
        /* The tail will have left this point by then, unless the rival eats. */
        Hazard piece = lasting_hazard(offset, core);
        piece.last_probe =
            (uint8_t)min_u32(to_tail - min_u32(back, to_tail) + PROBE_COUNT / 2, UINT8_MAX);
        add(hazards, piece);
        back += BODY_STRIDE;
    }
}

/* The body that a rival will lay if it turns so much a tick, blurred more the later it is. */
static void add_forecast(Hazards *hazards, const Sight *sight, const ViewSnake *rival,
                         int32_t turn) {
    int32_t swing = turn * sight->motion.lay_ticks * BODY_STRIDE;
    int32_t stale = clamp_i32(tick_since(sight->view->tick, rival->tick), 0, TICKS_PER_SECOND);
    int32_t head_start = BODY_STRIDE + 1 + stale / sight->motion.lay_ticks;
    Vec offset = sight_offset(sight, rival->head.position);
    Angle angle = angle_add(rival->head.angle, swing / 2);
    for (int32_t probe = BODY_STRIDE; probe <= PROBE_COUNT; probe += BODY_STRIDE) {
        offset = vec_add(offset, vec_from_angle(angle, BODY_STRIDE * sight->motion.spacing));
        angle = angle_add(angle, swing);
        Hazard piece = lasting_hazard(offset, body_core(sight));
        piece.radius += probe * (sight->motion.spacing * BLUR_PERCENT / 100);
        piece.first_probe = (uint8_t)max_i32(probe - head_start, 0);
        piece.is_guess = true;
        add(hazards, piece);
    }
}

static void add_rival(Hazards *hazards, const Sight *sight, const ViewSnake *rival) {
    add_body(hazards, sight, rival);
    if (rough_length(sight_offset(sight, rival->head.position)) >
        hazards->range + PROBE_COUNT * sight->motion.spacing) {
        return;
    }
    hazards->has_oncoming = true;
    /* Expecting a rival to bear right makes a bot bear right too. Two that meet head-on then pass,
     * where mirrored dodges would collide. */
    add_forecast(hazards, sight, rival, -sight->motion.max_turn / KEEP_RIGHT_SHARE);
    if (abs_i32(rival->turn) > sight->motion.max_turn / 4) {
        add_forecast(hazards, sight, rival, rival->turn);
    }
}

/* In a crowd too thick for the list, the farthest are left out. */
static void hazards_gather(Hazards *hazards, const Sight *sight) {
    hazards->count = 0;
    hazards->has_oncoming = false;
    hazards->range = PROBE_COUNT * sight->motion.spacing + sight->turn_radius * 2;
    add_props(hazards, sight);
    add_poison(hazards, sight);
    if (sight->rules->rivals == RIVALS_GHOST) {
        return;
    }
    for (uint32_t i = 0; i < sight->view->snake_count; i++) {
        if (sight->view->snakes[i].id != sight->view->self.snake) {
            add_rival(hazards, sight, &sight->view->snakes[i]);
        }
    }
}

/* Steering between them. */

enum {
    /* A bot with nothing to gain keeps this many probes clear; after prey, it dares go down to
     * the second figure. */
    PROBES_AT_EASE = 7,
    PROBES_DARING = 4,
    ESCAPE_STRIDE = 2,

    /* Hazards that are further off than this are not sorted among themselves. */
    STRIDES_MAX = 2 * PROBE_COUNT,

    HEADING_STEP = ANGLE_FULL / 20,
    /* One unit of cost is this much of a detour. */
    ANGLE_PER_COST = 64,
    /* The cost of a path that ends with no room to circle: more than any detour. */
    DEAD_END_COST = 8000,
    /* These count at each probe, beside the square of how deep it is in a margin. */
    LIKELY_CRASH_COST = 300,
    CRASH_COST = 3000,
};

typedef struct Outlook {
    const Sight *sight;
    Hazards hazards;
    int32_t clear_probes;

    /* The hazards again, nearest first, and how many lie within so many strides of the head. A
       path goes at most one stride a probe, so its early probes need look at few of them. */
    const Hazard *by_distance[HAZARDS_MAX];
    uint32_t within[STRIDES_MAX + 1];
    int32_t circle_strides; /* across a turning circle */
} Outlook;

static int64_t graze_cost(Fixed depth) {
    int64_t units = depth / FIXED_ONE + 1;
    return units * units;
}

static int64_t wall_cost(const Sight *sight, Vec place) {
    Fixed gap = sight_wall_clearance(sight, place) - sight->rules->snout_radius;
    return gap >= HAZARD_MARGIN ? 0 : graze_cost(HAZARD_MARGIN - gap) + (gap < 0 ? CRASH_COST : 0);
}

static int64_t hazard_cost(const Hazard *hazard, Vec place, int32_t probe) {
    int64_t squared = vec_length_squared(vec_sub(place, hazard->offset));
    int64_t overlap = fixed_squared(hazard->radius) - squared;
    if (overlap <= 0 || probe < hazard->first_probe || probe > hazard->last_probe) {
        return 0;
    }
    int64_t crash = hazard->is_guess ? LIKELY_CRASH_COST : CRASH_COST;
    return graze_cost((Fixed)(overlap / hazard->radius / 2)) +
           (squared < fixed_squared(hazard->core) ? crash : 0);
}

static int64_t place_cost(const Outlook *outlook, Vec place, int32_t probe) {
    int64_t cost = wall_cost(outlook->sight, place);
    for (uint32_t i = 0; i < outlook->within[probe]; i++) {
        cost += hazard_cost(outlook->by_distance[i], place, probe);
    }
    /* What comes sooner is surer, and leaves less time to think again. */
    return cost * (PROBE_COUNT + 2 - probe);
}

static bool circle_is_clear(const Outlook *outlook, Pose pose, bool clockwise, int32_t probe) {
    const Sight *sight = outlook->sight;
    Fixed radius = sight->turn_radius;
    Vec centre =
        vec_add(pose.position, aim_turn_centre(&sight->motion, radius, pose.angle, clockwise));
    if (sight_wall_clearance(sight, centre) < radius + sight->rules->snout_radius + HAZARD_MARGIN) {
        return false;
    }
    uint32_t count = outlook->within[min_i32(probe + outlook->circle_strides, STRIDES_MAX)];
    for (uint32_t i = 0; i < count; i++) {
        const Hazard *hazard = outlook->by_distance[i];
        int64_t squared = vec_length_squared(vec_sub(centre, hazard->offset));
        Fixed room = hazard->radius - HAZARD_MARGIN / 2;
        if (squared < fixed_squared(radius + room) && probe <= hazard->last_probe &&
            squared >= fixed_squared(max_i32(radius - room, 0))) {
            return false;
        }
    }
    return true;
}

static bool can_escape(const Outlook *outlook, Pose pose, int32_t probe) {
    int32_t spare = probe - outlook->clear_probes;
    return spare >= 0 && spare % ESCAPE_STRIDE == 0 &&
           (circle_is_clear(outlook, pose, false, probe) ||
            circle_is_clear(outlook, pose, true, probe));
}

typedef struct ProbePath {
    Pose pose;
    Vec stride;
    bool is_straight; /* it has reached its heading, so `stride` stays as it is */
} ProbePath;

/* One probe further, along the chord of the turn. */
static void advance(const Sight *sight, ProbePath *path, Angle heading) {
    if (!path->is_straight) {
        const Motion *motion = &sight->motion;
        int32_t turn_max = motion->max_turn * motion->lay_ticks;
        int32_t turn = clamp_i32(angle_offset(path->pose.angle, heading), -turn_max, turn_max);
        Angle chord = angle_add(path->pose.angle, (turn + turn / motion->lay_ticks) / 2);
        path->stride = vec_from_angle(chord, motion->spacing);
        path->pose.angle = angle_add(path->pose.angle, turn);
        path->is_straight = turn == 0;
    }
    path->pose.position = vec_add(path->pose.position, path->stride);
}

/* Stops counting at `limit`, since a path that costs so much has lost already. */
static int64_t path_cost(const Outlook *outlook, Angle heading, int64_t limit) {
    ProbePath path = {.pose.angle = outlook->sight->head.angle};
    int64_t cost = 0;
    for (int32_t probe = 1; probe <= PROBE_COUNT && cost < limit; probe++) {
        advance(outlook->sight, &path, heading);
        cost += place_cost(outlook, path.pose.position, probe);
        if (can_escape(outlook, path.pose, probe)) {
            return cost;
        }
    }
    return cost + DEAD_END_COST;
}

/* Counting the turn from where the head points now keeps a bot to the side that it has chosen. */
static int64_t detour_cost(const Sight *sight, Angle wanted, Angle heading) {
    int32_t astray = abs_i32(angle_offset(wanted, heading));
    int32_t effort = abs_i32(angle_offset(sight->head.angle, heading));
    return (astray + effort * 3 / 4) / ANGLE_PER_COST;
}

static Angle best_detour(const Outlook *outlook, Angle wanted, int64_t wanted_risk) {
    const Sight *sight = outlook->sight;
    Angle best = wanted;
    int64_t best_cost = wanted_risk + detour_cost(sight, wanted, wanted);
    /* Straight on comes first, then ever harder turns to each side. */
    for (int32_t i = 1; i < ANGLE_FULL / HEADING_STEP; i++) {
        Angle heading = angle_add(sight->head.angle, i / 2 * (i % 2 ? 1 : -1) * HEADING_STEP);
        int64_t cost = detour_cost(sight, wanted, heading);
        if (cost < best_cost) {
            cost += path_cost(outlook, heading, best_cost - cost);
        }
        if (cost < best_cost) {
            best = heading;
            best_cost = cost;
        }
    }
    return best;
}

/* Never more than the true length, and at most a twelfth less. */
static int64_t length_at_least(Vec v) {
    int64_t across = abs_i32(v.x), up = abs_i32(v.y);
    int64_t straight = across > up ? across : up;
    int64_t diagonal = (across + up) * 45 / 64;
    return straight > diagonal ? straight : diagonal;
}

/* A counting sort. Each stride has a little to spare for the rounding of a path's points. */
static void sort_hazards(Outlook *outlook) {
    const Hazards *hazards = &outlook->hazards;
    Fixed stride = outlook->sight->motion.spacing + FIXED_ONE / 16;
    uint8_t strides[HAZARDS_MAX];
    uint32_t *within = outlook->within;
    uint32_t counts[STRIDES_MAX + 1] = {0};
    for (uint32_t i = 0; i < hazards->count; i++) {
        int64_t gap = length_at_least(hazards->items[i].offset) - hazards->items[i].radius;
        strides[i] = (uint8_t)clamp_i32((int32_t)(gap / stride) + 1, 0, STRIDES_MAX);
        counts[strides[i]]++;
    }
    within[0] = 0;
    for (uint32_t i = 1; i <= STRIDES_MAX; i++) {
        within[i] = within[i - 1] + counts[i - 1];
    }
    for (uint32_t i = 0; i < hazards->count; i++) {
        outlook->by_distance[within[strides[i]]++] = &hazards->items[i];
    }
    outlook->circle_strides = 2 * outlook->sight->turn_radius / stride + 1;
}

/* Fills it in place, since it is too large to zero or copy for every thought. */
static void look_out(Outlook *outlook, const Sight *sight, Fixed distance) {
    outlook->sight = sight;
    outlook->clear_probes =
        clamp_i32(distance / sight->motion.spacing, PROBES_DARING, PROBES_AT_EASE);
    hazards_gather(&outlook->hazards, sight);
    sort_hazards(outlook);
}

static bool is_near_a_wall(const Outlook *outlook) {
    Fixed reach = outlook->hazards.range + outlook->sight->rules->snout_radius + HAZARD_MARGIN;
    return sight_wall_clearance(outlook->sight, (Vec){0, 0}) < reach;
}

static int64_t risk_of(const Outlook *outlook, Angle heading) {
    bool in_the_open = outlook->hazards.count == 0 && !is_near_a_wall(outlook);
    return in_the_open ? 0 : path_cost(outlook, heading, INT64_MAX);
}

Angle avoid_hazards(const Sight *sight, SteeringWish wish) {
    Outlook outlook;
    look_out(&outlook, sight, wish.distance);
    int64_t risk = risk_of(&outlook, wish.heading);
    return risk == 0 ? wish.heading : best_detour(&outlook, wish.heading, risk);
}

bool avoid_feels_safe(const Sight *sight, Angle heading) {
    Outlook outlook;
    look_out(&outlook, sight, WISH_ONWARD);
    return !outlook.hazards.has_oncoming && !is_near_a_wall(&outlook) &&
           risk_of(&outlook, heading) == 0;
}

Angle bot_avoid_hazards(const Rules *rules, const View *view, Angle wanted) {
    if (view->self.snake == 0) {
        return wanted;
    }
    Sight sight = sight_make(rules, view);
    return avoid_hazards(&sight, (SteeringWish){wanted, WISH_ONWARD});
}
