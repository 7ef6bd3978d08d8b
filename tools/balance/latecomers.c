/* Can somebody who joins a round among grown snakes still get a meal? */
#include "tools/balance/study.h"

enum {
    ROUNDS = 10, /* with griefers, and as many without */
    GRIEFERS = 2,
    /* The last seats get a new player each time that the one before has had its chance. */
    LATE_SEATS = 2,
    FIRST_LATE_SEAT = MATCH_SEATS - LATE_SEATS,
    LATE_TICKS = 120 * TICKS_PER_SECOND,
    CHANCE_TICKS = 15 * TICKS_PER_SECOND,
};

static void play_for(BotMatch *match, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        match_step(match);
    }
}

static void give_newcomers_a_chance(BotMatch *match, Share *fed) {
    for (Seat seat = FIRST_LATE_SEAT; seat < (Seat)MATCH_SEATS; seat++) {
        match_join(match, seat, BOT_TRAPPER, match_draw_skill(match));
    }
    play_for(match, CHANCE_TICKS);
    for (Seat seat = FIRST_LATE_SEAT; seat < (Seat)MATCH_SEATS; seat++) {
        share_count(fed, world_standing(match->world, seat).meals > 0);
    }
}

static void play_round(const WorldDef *def, Seat griefers, Share *fed) {
    BotMatch match = match_open(def);
    for (Seat seat = 0; seat < (Seat)FIRST_LATE_SEAT; seat++) {
        BotKind kind = seat < griefers ? BOT_GRIEFER : BOT_TRAPPER;
        match_join(&match, seat, kind,
                   kind == BOT_GRIEFER ? BOT_SKILL_MAX : match_draw_skill(&match));
    }
    uint32_t round_ticks = world_round(match.world).limit_ticks;
    uint32_t chances = min_u32(round_ticks, LATE_TICKS) / CHANCE_TICKS;
    play_for(&match, round_ticks - chances * CHANCE_TICKS);
    for (uint32_t i = 0; i < chances; i++) {
        give_newcomers_a_chance(&match, fed);
    }
    match_close(&match);
}

void study_latecomers(const Study *study, Report *report) {
    Share in_peace = {0};
    Share griefed = {0};
    WorldDef def = {.rules = study_rules(study, MODE_HUNT, MATCH_SEATS)};
    uint32_t rounds = study_matches(study, ROUNDS);
    for (uint32_t i = 0; i < rounds; i++) {
        def.seed = study_begin_match(study, i, rounds);
        play_round(&def, 0, &in_peace);
        play_round(&def, GRIEFERS, &griefed);
    }
    report_add_share(report, "latecomers_fed", "Latecomers that eat within 15 s", in_peace,
                     goal_at_least(0.9));
    report_add_share(report, "latecomers_fed_with_griefers", "The same with two griefers about",
                     griefed, goal_at_least(0.9));
}
