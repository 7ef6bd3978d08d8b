#include "bot/hazards.h"

/* Room for a late reaction and for the gaps between probes. */
#define MARGIN FIXED(7)

/* Every other point of a body is enough, since the discs overlap. */
enum { BODY_STRIDE = 2, HAZARD_LIKELY = 3 };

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

static void add_solid(Hazards *hazards, Vec offset, Fixed radius) {
    add(hazards, (Hazard){offset, radius, 0, UINT8_MAX, HAZARD_CERTAIN});
}

static void add_props(Hazards *hazards, const Sight *sight) {
    for (uint32_t i = 0; i < sight->view->prop_count; i++) {
        const ViewProp *prop = &sight->view->props[i];
        if (prop_death_cause((PropKind)prop->kind) != DEATH_NONE) {
            add_solid(hazards, sight_offset(sight, prop->position),
                      prop->radius + sight->rules->snout_radius + MARGIN);
        }
    }
}

static Fixed body_clearance(const Sight *sight) {
    return sight->rules->body_radius + sight->rules->snout_radius + MARGIN;
}

static void add_body(Hazards *hazards, const Sight *sight, const ViewSnake *rival) {
    Fixed radius = body_clearance(sight) + sight->motion.spacing / 4;
    uint32_t points = sight_body_points(sight, rival);
    uint32_t to_tail = (uint32_t)(max_i32(rival->length, 0) / sight->motion.spacing);
    uint32_t back = 0;
    while (back < points) {
        Vec offset = sight_offset(sight, trail_point(&rival->trail, back));
        Fixed beyond = max_i32(abs_i32(offset.x), abs_i32(offset.y)) - hazards->range - radius;
        if (beyond > 0) {
            /* A body cannot come back into range in fewer points than this. */
            back += BODY_STRIDE + (uint32_t)(beyond / sight->motion.spacing);
            continue;
        }
        /* The tail will have left this point by then, unless the rival eats. */
        uint32_t gone = min_u32(to_tail - min_u32(back, to_tail) + PROBE_COUNT / 2, UINT8_MAX);
        add(hazards, (Hazard){offset, radius, 0, (uint8_t)gone, HAZARD_CERTAIN});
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
        Fixed radius = body_clearance(sight) + (probe + 2) * (sight->motion.spacing / 4);
        uint8_t first_probe = (uint8_t)max_i32(probe - head_start, 0);
        add(hazards, (Hazard){offset, radius, first_probe, UINT8_MAX, HAZARD_LIKELY});
    }
}

static void add_rival(Hazards *hazards, const Sight *sight, const ViewSnake *rival) {
    add_body(hazards, sight, rival);
    if (rough_length(sight_offset(sight, rival->head.position)) > 2 * hazards->range) {
        return;
    }
    add_forecast(hazards, sight, rival, 0);
    if (abs_i32(rival->turn) > sight->motion.max_turn / 4) {
        add_forecast(hazards, sight, rival, rival->turn);
    }
}

void hazards_gather(Hazards *hazards, const Sight *sight) {
    hazards->count = 0;
    hazards->range = PROBE_COUNT * sight->motion.spacing + sight->turn_radius;
    hazards->wall_clearance = sight->rules->snout_radius + MARGIN;
    add_props(hazards, sight);
    if (sight->rules->rivals == RIVALS_GHOST) {
        return;
    }
    for (uint32_t i = 0; i < sight->view->snake_count; i++) {
        if (sight->view->snakes[i].id != sight->view->self.snake) {
            add_rival(hazards, sight, &sight->view->snakes[i]);
        }
    }
}
