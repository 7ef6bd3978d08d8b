/* Going for rivals. A raider does it for a bounty. The griefer is the worst neighbour that the
   rules allow, to show that newcomers still get to eat. */
#include "bot/plans.h"
#include "bot/prey.h"

#define HUNGRY FIXED_MILLI(350)
/* It crosses this far in front of its victim, if that can be done within the range. */
#define CUT_LEAD FIXED(80)
#define CUT_RANGE FIXED(450)

/* Short snakes are the newcomers, so they are worth a longer way. */
static const ViewSnake *choose_victim(const Sight *sight) {
    const ViewSnake *victim = NULL;
    Fixed least = INT32_MAX;
    for (uint32_t i = 0; i < sight->view->snake_count; i++) {
        const ViewSnake *snake = &sight->view->snakes[i];
        Fixed cost = rough_length(sight_offset(sight, snake->head.position)) + snake->length / 2;
        if (snake != sight->body && cost < least) {
            victim = snake;
            least = cost;
        }
    }
    return victim;
}

static const ViewCreature *nearest_food(const Sight *sight, Vec position) {
    const ViewCreature *nearest = NULL;
    Fixed least = INT32_MAX;
    for (uint32_t i = 0; i < sight->view->creature_count; i++) {
        const ViewCreature *prey = &sight->view->creatures[i];
        Fixed distance = rough_length(arena_delta(&sight->motion.arena, position, prey->position));
        if (prey_is_food(sight, prey) && distance < least) {
            nearest = prey;
            least = distance;
        }
    }
    return nearest;
}

/* The point of the victim's course that both reach, the viewer sooner by `lead`. */
static bool find_cut(const Sight *sight, const ViewSnake *victim, Fixed lead, Vec *cut) {
    Vec offset = sight_offset(sight, victim->head.position);
    Vec course = vec_from_angle(victim->head.angle, FIXED_ONE);
    int64_t advantage = -vec_dot(offset, course) / FIXED_ONE - lead;
    if (advantage <= 0) {
        return false;
    }
    int64_t along = (vec_length_squared(offset) - fixed_squared(lead)) / (2 * advantage);
    if (along > CUT_RANGE) {
        return false;
    }
    *cut = vec_add(offset, vec_scale(course, (Fixed)along, FIXED_ONE));
    return true;
}

/* Once it is there, it carries on across. */
static SteeringWish cut_across(const Sight *sight, Vec cut) {
    bool crossing = rough_length(cut) < sight->turn_radius;
    return (SteeringWish){crossing ? sight->head.angle : vec_angle(cut), 0};
}

SteeringWish plan_griefer(Bot *bot, const Sight *sight) {
    const ViewSnake *victim = choose_victim(sight);
    if (!victim || sight->view->self.hunger < HUNGRY) {
        return plan_trapper(bot, sight);
    }
    Vec cut;
    if (find_cut(sight, victim, CUT_LEAD, &cut)) {
        return cut_across(sight, cut);
    }
    const ViewCreature *meal = nearest_food(sight, victim->head.position);
    if (meal) {
        return prey_pursue(sight, meal);
    }
    Vec ahead = vec_add(victim->head.position, vec_from_angle(victim->head.angle, CUT_RANGE));
    return (SteeringWish){vec_angle(sight_offset(sight, ahead)), WISH_ONWARD};
}

/* A raider goes only so far out of its way, and only for a rival who is worth a meal or two. */
#define RAID_RANGE FIXED(100)
#define RAID_LEAD FIXED(50)
#define RAID_LENGTH FIXED(300)

static bool find_raid(const Bot *bot, const Sight *sight, Vec *cut) {
    const Rules *rules = sight->rules;
    if (rules->bounty_points == 0 || rules->rivals != RIVALS_DEADLY || rules_mode(rules)->is_team ||
        sight->view->self.hunger < HUNGRY || bot->plan == BOT_STRIKE || bot->plan == BOT_PEN) {
        return false;
    }
    for (uint32_t i = 0; i < sight->view->snake_count; i++) {
        const ViewSnake *rival = &sight->view->snakes[i];
        if (rival != sight->body && !rival->shielded &&
            rival->length > rules->bounty_length + RAID_LENGTH &&
            find_cut(sight, rival, RAID_LEAD, cut) && rough_length(*cut) < RAID_RANGE &&
            rough_length(sight_offset(sight, rival->head.position)) < 2 * RAID_RANGE) {
            return true;
        }
    }
    return false;
}

SteeringWish plan_raider(Bot *bot, const Sight *sight) {
    Vec cut;
    return find_raid(bot, sight, &cut) ? cut_across(sight, cut) : plan_trapper(bot, sight);
}

SteeringWish plan_ace(Bot *bot, const Sight *sight) {
    Vec cut;
    return find_raid(bot, sight, &cut) ? cut_across(sight, cut) : plan_penner(bot, sight);
}
