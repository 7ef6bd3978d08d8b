#include "bot/hazards.h"

#include "bot/prey.h"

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

void hazards_gather(Hazards *hazards, const Sight *sight) {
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
