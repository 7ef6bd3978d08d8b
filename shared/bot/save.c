/* A saved bot is little-endian 32-bit words, then zeros. Append new words; never reorder. */
#include <string.h>

#include "bot/plans.h"

enum { SAVE_VERSION = 1 };

/* No arena is this large, and two such coordinates can be subtracted without overflow. */
#define COORDINATE_MAX (INT32_MAX / 4)

typedef enum Word {
    WORD_VERSION,
    WORD_KIND,
    WORD_SKILL,
    WORD_RANDOM_LOW,
    WORD_RANDOM_HIGH,
    WORD_HAS_THOUGHT,
    WORD_THOUGHT_AT,
    WORD_TARGET,
    WORD_AIM_ERROR,
    WORD_LIFE,
    WORD_PLAN,
    WORD_PLAN_TICKS,
    WORD_PREY,
    WORD_PREY_TICKS,
    WORD_GIVEN_UP,
    WORD_CLOCKWISE,
    WORD_WAYPOINT_X,
    WORD_WAYPOINT_Y,
    WORD_LAPSE_TICKS,
    WORD_LATE_TICKS,
    WORD_GIVEN,
    WORD_PENDING_COUNT,
    WORD_PENDING,
    WORD_COUNT = WORD_PENDING + BOT_PENDING_MAX
} Word;

_Static_assert(WORD_COUNT * 4 <= BOT_SAVE_SIZE, "a saved bot must fit its bytes");

void bot_save(const Bot *bot, uint8_t bytes[BOT_SAVE_SIZE]) {
    uint32_t words[WORD_COUNT] = {
        [WORD_VERSION] = SAVE_VERSION,
        [WORD_KIND] = bot->kind,
        [WORD_SKILL] = (uint32_t)bot->skill,
        [WORD_RANDOM_LOW] = (uint32_t)bot->random.state,
        [WORD_RANDOM_HIGH] = (uint32_t)(bot->random.state >> 32),
        [WORD_HAS_THOUGHT] = bot->has_thought,
        [WORD_THOUGHT_AT] = bot->thought_at,
        [WORD_TARGET] = bot->target,
        [WORD_AIM_ERROR] = (uint32_t)bot->aim_error,
        [WORD_LIFE] = bot->life,
        [WORD_PLAN] = bot->plan,
        [WORD_PLAN_TICKS] = (uint32_t)bot->plan_ticks,
        [WORD_PREY] = bot->prey,
        [WORD_PREY_TICKS] = (uint32_t)bot->prey_ticks,
        [WORD_GIVEN_UP] = bot->given_up,
        [WORD_CLOCKWISE] = bot->clockwise,
        [WORD_WAYPOINT_X] = (uint32_t)bot->waypoint.x,
        [WORD_WAYPOINT_Y] = (uint32_t)bot->waypoint.y,
        [WORD_LAPSE_TICKS] = (uint32_t)bot->lapse_ticks,
        [WORD_LATE_TICKS] = (uint32_t)bot->late_ticks,
        [WORD_GIVEN] = bot->given,
        [WORD_PENDING_COUNT] = bot->pending_count,
    };
    for (uint32_t i = 0; i < bot->pending_count; i++) {
        words[WORD_PENDING + i] = (uint32_t)bot->pending[i].due << 16 | bot->pending[i].target;
    }
    memset(bytes, 0, BOT_SAVE_SIZE);
    for (uint32_t i = 0; i < WORD_COUNT * 4; i++) {
        bytes[i] = (uint8_t)(words[i / 4] >> (i % 4 * 8));
    }
}

static bool is_within(uint32_t word, int32_t limit) {
    return (int32_t)word >= -limit && (int32_t)word <= limit;
}

static bool is_sane(const uint32_t words[WORD_COUNT]) {
    return words[WORD_VERSION] == SAVE_VERSION && words[WORD_KIND] < BOT_KIND_COUNT &&
           words[WORD_SKILL] <= BOT_SKILL_MAX && words[WORD_HAS_THOUGHT] <= 1 &&
           words[WORD_TARGET] < ANGLE_FULL && is_within(words[WORD_AIM_ERROR], ANGLE_HALF) &&
           words[WORD_PLAN] < BOT_PLAN_COUNT && words[WORD_PLAN_TICKS] <= BOT_TIMER_MAX &&
           words[WORD_PREY_TICKS] <= BOT_TIMER_MAX && words[WORD_CLOCKWISE] <= 1 &&
           words[WORD_LAPSE_TICKS] <= TICKS_PER_SECOND &&
           words[WORD_LATE_TICKS] <= BOT_LATE_TICKS_MAX && words[WORD_GIVEN] < ANGLE_FULL &&
           words[WORD_PENDING_COUNT] <= BOT_PENDING_MAX &&
           is_within(words[WORD_WAYPOINT_X], COORDINATE_MAX) &&
           is_within(words[WORD_WAYPOINT_Y], COORDINATE_MAX);
}

bool bot_load(Bot *bot, const uint8_t bytes[BOT_SAVE_SIZE]) {
    uint32_t words[WORD_COUNT] = {0};
    for (uint32_t i = 0; i < WORD_COUNT * 4; i++) {
        words[i / 4] |= (uint32_t)bytes[i] << (i % 4 * 8);
    }
    if (!is_sane(words)) {
        return false;
    }
    *bot = (Bot){
        .kind = (BotKind)words[WORD_KIND],
        .skill = (int32_t)words[WORD_SKILL],
        .random = {(uint64_t)words[WORD_RANDOM_HIGH] << 32 | words[WORD_RANDOM_LOW]},
        .has_thought = words[WORD_HAS_THOUGHT],
        .thought_at = words[WORD_THOUGHT_AT],
        .lapse_ticks = (int32_t)words[WORD_LAPSE_TICKS],
        .target = (Angle)words[WORD_TARGET],
        .aim_error = (int32_t)words[WORD_AIM_ERROR],
        .life = words[WORD_LIFE],
        .plan = (BotPlan)words[WORD_PLAN],
        .plan_ticks = (int32_t)words[WORD_PLAN_TICKS],
        .prey = words[WORD_PREY],
        .prey_ticks = (int32_t)words[WORD_PREY_TICKS],
        .given_up = words[WORD_GIVEN_UP],
        .clockwise = words[WORD_CLOCKWISE],
        .waypoint = {(Fixed)words[WORD_WAYPOINT_X], (Fixed)words[WORD_WAYPOINT_Y]},
        .late_ticks = (int32_t)words[WORD_LATE_TICKS],
        .given = (Angle)words[WORD_GIVEN],
        .pending_count = words[WORD_PENDING_COUNT],
    };
    for (uint32_t i = 0; i < bot->pending_count; i++) {
        bot->pending[i] = (PendingTarget){(uint16_t)(words[WORD_PENDING + i] >> 16),
                                          (Angle)words[WORD_PENDING + i]};
    }
    return true;
}
