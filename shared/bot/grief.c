/* The griefer: the worst neighbour that the rules allow, to show that newcomers still get to eat.
 */
#include "bot/aim.h"
#include "bot/plans.h"
#include "bot/prey.h"

#define HUNGRY FIXED_MILLI(350)
/* Nearer to its victim than this, it goes for the snake rather than for the snake's mouse. */
#define CUT_RANGE FIXED(220)
#define CUT_LEAD FIXED(110)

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
        if (prey_is_food(prey) && distance < least) {
            nearest = prey;
            least = distance;
        }
    }
    return nearest;
}

Wish plan_griefer(Bot *bot, const Sight *sight) {
    const ViewSnake *victim = choose_victim(sight);
    if (!victim || sight->view->self.hunger < HUNGRY) {
        return plan_trapper(bot, sight);
    }
    Vec offset = sight_offset(sight, victim->head.position);
    const ViewCreature *meal = nearest_food(sight, victim->head.position);
    if (meal && rough_length(offset) > CUT_RANGE) {
        return prey_pursue(sight, meal);
    }
    Vec cut = vec_add(offset, vec_from_angle(victim->head.angle, CUT_LEAD));
    return (Wish){aim_to_reach(&sight->motion, sight->head.angle, cut, sight->turn_radius), 0};
}
