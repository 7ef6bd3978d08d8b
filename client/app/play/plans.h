/* What a player can ask to play. */
#pragma once

#include "proto/io/address.h"
#include "sim/mode_table.h"
#include "sim/rules.h"

enum { SOLO_BOTS_MAX = 15 };

/* The menus offer these values of `bot_skill`. The first is `auto`, and the others keep their
 * numbers. */
enum { SKILL_CHOICE_COUNT = BOT_SKILL_SHARP + 1 };

static inline BotSkill skill_of_choice(uint32_t choice) {
    return choice == 0 ? BOT_SKILL_AUTO : (BotSkill)choice;
}

typedef struct SoloPlan {
    uint32_t mode, difficulty, bots;
    uint32_t skill_choice;
    bool seeded;
    uint64_t seed;
} SoloPlan;

typedef struct JoinPlan {
    Invite invite;
    char room[ROOM_NAME_SIZE];
    char password[PASSWORD_SIZE];
    char party[PARTY_CODE_SIZE];
    bool opens_party;
    bool spectate;
} JoinPlan;

static inline uint32_t solo_bots_max(Mode mode) {
    return min_u32(mode_info(mode)->seats_max - 1, SOLO_BOTS_MAX);
}
