/* The penner: which ring to lay, closing it, and eating what it holds. */
#include "bot/aim.h"
#include "bot/plans.h"
#include "bot/prey.h"

/* The body that is left over when a loop closes. The pen lasts while the head goes this far. */
#define SPARE_LENGTH FIXED(550)
/* Prey this near to other prey can share a pen. */
#define GROUP_REACH FIXED(230)
/* The way that each prey in a pen takes to catch. */
#define STRIKE_LENGTH FIXED(200)
/* A tight ring round a burrow lasts longest, and one strike across it catches several. */
#define LITTER_MARGIN FIXED(55)
#define PEN_REACH FIXED(500)
#define PATIENCE FIXED(1800)
/* Any hungrier, it takes the quickest meal. */
#define HUNGRY FIXED_MILLI(450)

/* It steers for its own body once that lies no further round the ring than this. */
enum { CLOSING_ANGLE = ANGLE_FULL / 8, GROUP_MAX = 8 };

typedef struct Ring {
    EntityId about; /* the prey or the burrow that it was drawn round */
    Vec centre;     /* from the head */
    Fixed radius;
    int64_t merit; /* 0 for no ring */
} Ring;

/* The widest ring that the body can close. Here and below, 44 / 7 stands for two pi. */
static Fixed widest_radius(const Sight *sight) {
    return (sight->body->length - SPARE_LENGTH) / 44 * 7;
}

static int64_t merit_of(const Sight *sight, const Ring *ring, Fixed worth, int32_t prey) {
    Fixed approach = max_i32(rough_length(ring->centre) - ring->radius, 0);
    int64_t effort = approach + (int64_t)ring->radius / 7 * 44 + (int64_t)prey * STRIKE_LENGTH;
    int64_t gain = (int64_t)worth * min_i32(1 + prey, sight->rules->pen_points_max);
    bool fits = sight_wall_clearance(sight, ring->centre) > ring->radius;
    return fits ? gain * FIXED(1000) / effort : 0;
}

static bool can_be_penned(const Sight *sight, const ViewCreature *creature) {
    return (creature->marks & MARK_SPENT) == 0 && prey_is_food(sight, creature) &&
           creature->state <= CREATURE_FLEE;
}

/* The ring grows to take in each neighbour that the body is long enough for. */
static Ring ring_round_prey(const Sight *sight, const ViewCreature *prey) {
    Vec first = sight_offset(sight, prey->position);
    Ring ring = {prey->id, first, prey_unnoticed_distance(sight), 0};
    Fixed worth = prey_worth(sight, prey);
    int32_t count = 1;
    for (uint32_t i = 0; i < sight->view->creature_count && count < GROUP_MAX; i++) {
        const ViewCreature *other = &sight->view->creatures[i];
        Vec way = vec_sub(sight_offset(sight, other->position), ring.centre);
        Fixed distance = rough_length(way);
        if (other == prey || distance > GROUP_REACH || !can_be_penned(sight, other)) {
            continue;
        }
        Fixed growth = max_i32(distance + prey_unnoticed_distance(sight) - ring.radius, 0) / 2;
        if (ring.radius + growth <= widest_radius(sight)) {
            ring.centre = vec_add(ring.centre, vec_scale(way, growth, max_i32(distance, 1)));
            ring.radius += growth;
            worth += prey_worth(sight, other);
            count++;
        }
    }
    ring.merit = ring.radius <= widest_radius(sight) ? merit_of(sight, &ring, worth, count) : 0;
    return ring;
}

/* A litter is penned as it comes out, so the ring need not keep outside its notice. */
static Ring ring_round_burrow(const Sight *sight, const ViewProp *burrow) {
    Ring ring = {burrow->id, sight_offset(sight, burrow->position), burrow->radius + LITTER_MARGIN,
                 0};
    int32_t mice = sight->rules->nest_mice;
    if (ring.radius <= widest_radius(sight) + LITTER_MARGIN) {
        ring.merit = merit_of(sight, &ring, FIXED(mice) / 2, mice);
    }
    return ring;
}

static void consider(const Bot *bot, Ring *best, Ring ring) {
    /* Work already done on a ring counts for it. */
    ring.merit *= ring.about == bot->prey && bot->plan == BOT_PEN ? 3 : 1;
    if (ring.merit > best->merit && ring.about != bot->given_up) {
        *best = ring;
    }
}

static Ring best_ring(const Bot *bot, const Sight *sight) {
    Ring best = {0};
    for (uint32_t i = 0; i < sight->view->prop_count; i++) {
        const ViewProp *prop = &sight->view->props[i];
        /* It goes on round the burrow that it chose until the litter is shut in. */
        if (prop->kind == PROP_BURROW && (prop->announced || prop->id == bot->prey)) {
            consider(bot, &best, ring_round_burrow(sight, prop));
        }
    }
    bool is_long = widest_radius(sight) >= prey_unnoticed_distance(sight);
    for (uint32_t i = 0; i < sight->view->creature_count && is_long; i++) {
        const ViewCreature *prey = &sight->view->creatures[i];
        if (rough_length(sight_offset(sight, prey->position)) < PEN_REACH + GROUP_REACH &&
            can_be_penned(sight, prey)) {
            consider(bot, &best, ring_round_prey(sight, prey));
        }
    }
    return best;
}

/* Prey moves while a ring is laid, so a lap may end beside its start and not on it. This finds the
   place on the body that lies a little ahead, one lap back. */
static bool find_closing(const Sight *sight, const Ring *ring, bool clockwise, Vec *place) {
    const Trail *trail = &sight->body->trail;
    uint32_t points = sight_body_points(sight, sight->body);
    Angle bearing = vec_angle(vec_sub((Vec){0}, ring->centre));
    int32_t wound = 0;
    for (uint32_t back = 0; back < points; back += 2) {
        *place = sight_offset(sight, trail_point(trail, back));
        Angle next = vec_angle(vec_sub(*place, ring->centre));
        wound += clockwise ? angle_offset(bearing, next) : angle_offset(next, bearing);
        bearing = next;
        if (wound >= ANGLE_FULL - CLOSING_ANGLE) {
            return rough_length(*place) < 2 * ring->radius;
        }
    }
    return false;
}

static SteeringWish lay_ring(Bot *bot, const Sight *sight, const Ring *ring) {
    if (bot->plan != BOT_PEN || ring->about != bot->prey) {
        bool goes_on = bot->plan == BOT_PEN && rough_length(ring->centre) < 2 * ring->radius;
        bot->clockwise =
            goes_on ? bot->clockwise : aim_passes_clockwise(sight->head.angle, ring->centre);
        bot->prey = ring->about;
        bot->prey_ticks = 0;
    }
    plan_begin(bot, BOT_PEN);
    Vec place;
    Angle heading = find_closing(sight, ring, bot->clockwise, &place)
                        ? vec_angle(place)
                        : aim_to_orbit(ring->centre, ring->radius, bot->clockwise);
    return (SteeringWish){heading, sight->turn_radius};
}

static bool has_pen(const Sight *sight) {
    for (uint32_t i = 0; i < sight->view->pen_count; i++) {
        if (sight->view->pens[i].snake == sight->view->self.snake) {
            return true;
        }
    }
    return false;
}

/* The swifter is worth more, and a pen may open before all are eaten. */
static const ViewCreature *best_penned(const Bot *bot, const Sight *sight) {
    const ViewCreature *best = NULL;
    int64_t least = INT64_MAX;
    for (uint32_t i = 0; i < sight->view->creature_count; i++) {
        const ViewCreature *prey = &sight->view->creatures[i];
        Fixed distance = rough_length(sight_offset(sight, prey->position));
        if ((prey->marks & MARK_PENNED) == 0 || distance > PEN_REACH ||
            !prey_is_food(sight, prey)) {
            continue;
        }
        int64_t cost = ((int64_t)distance + STRIKE_LENGTH) * FIXED_ONE / max_i32(prey->speed, 1);
        cost = prey->id == bot->prey ? cost / 2 : cost;
        if (cost < least) {
            best = prey;
            least = cost;
        }
    }
    return best;
}

SteeringWish plan_penner(Bot *bot, const Sight *sight) {
    if (sight->body == NULL || !rules_have_pens(sight->rules)) {
        return plan_trapper(bot, sight);
    }
    const ViewCreature *penned = has_pen(sight) ? best_penned(bot, sight) : NULL;
    if (penned != NULL) {
        bot->prey_ticks = penned->id == bot->prey ? bot->prey_ticks : 0;
        bot->prey = penned->id;
        plan_begin(bot, BOT_STRIKE);
        return prey_pursue(sight, penned);
    }
    if (bot->plan == BOT_PEN && plan_travelled(sight, bot->prey_ticks) > PATIENCE) {
        bot->given_up = bot->prey;
    }
    bool is_busy = bot->plan == BOT_STRIKE && bot->plan_ticks < TICKS_PER_SECOND;
    Ring ring = sight->view->self.hunger < HUNGRY || is_busy ? (Ring){0} : best_ring(bot, sight);
    return ring.merit > 0 ? lay_ring(bot, sight, &ring) : plan_trapper(bot, sight);
}
