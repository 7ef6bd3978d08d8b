/* What a player can ask to play. */
#pragma once

#include <string.h>

#include "base/text.h"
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
    WebSite site; /* with the invite, as seat_finder_init takes them */
    bool needs_password;
    SeriesPlan series; /* of the party that it opens, unless it has no rounds */
} JoinPlan;

static inline JoinPlan plan_of_address(const GivenAddress *address) {
    JoinPlan plan = {address->invite, .opens_party = address->opens_party,
                     .spectate = address->spectate, .site = address->site};
    memcpy(plan.room, address->room, sizeof plan.room);
    memcpy(plan.party, address->party, sizeof plan.party);
    return plan;
}

/* Quick play, wherever that hub finds a seat. */
static inline JoinPlan plan_of_hub(const char *url) {
    JoinPlan plan = {.site.is_hub = true};
    text_copy(plan.site.url, sizeof plan.site.url, url);
    return plan;
}

static inline bool plan_is_for_party(const JoinPlan *plan) {
    return plan->party[0] != '\0' || plan->opens_party;
}

static inline uint32_t solo_bots_max(Mode mode) {
    return min_u32(mode_info(mode)->seats_max - 1, SOLO_BOTS_MAX);
}
