/* Is a round worth playing to its end: do rivals matter, can the leader be caught, and can a
   beginner do well? And does a team's combo stay something to work for? */
#include <math.h>

#include "sim/inspect.h"
#include "tools/balance/study.h"

enum {
    SNAKES = 8,
    FIELD_ROUNDS = 60,
    EQUAL_ROUNDS = 200,
    BEGINNER_ROUNDS = 120,
    EQUAL_LEVEL = 80,
    BEGINNER_SKILL = 30,
    MINUTE_TICKS = 60 * TICKS_PER_SECOND,
    EARLY_TICKS = 2 * MINUTE_TICKS,
    MINUTES_MAX = 24 * 60,

    TEAM_SNAKES = 4,
    TEAM_RUNS = 20,
    RUN_TICKS_MAX = 60 * MINUTE_TICKS,
};

typedef struct FieldTally {
    double points, rival_points;
    double minutes[MINUTES_MAX]; /* points in each, counted back from the end */
    Share starved;
    uint32_t catches[STYLE_COUNT], all_catches;
    uint32_t big_pens, rounds;
} FieldTally;

static void note_event(FieldTally *tally, const Event *event, ViewRound round) {
    if (event->type == EVENT_EAT || event->type == EVENT_BOUNTY) {
        tally->points += event->amount;
        tally->minutes[(round.limit_ticks - round.elapsed_ticks) / MINUTE_TICKS] += event->amount;
        tally->rival_points +=
            event->type == EVENT_BOUNTY || event->style == STYLE_STEAL ? event->amount : 0;
        tally->catches[event->style] += event->type == EVENT_EAT;
        tally->all_catches += event->type == EVENT_EAT;
    } else if (event->type == EVENT_DEATH) {
        share_count(&tally->starved, event->cause == DEATH_HUNGER);
    }
    tally->big_pens += event->type == EVENT_PEN && event->amount >= 5;
}

/* Half of the field is what `bot_skill = fair` seats, and half what `sharp` does. */
static void play_field(FieldTally *tally, const WorldDef *def) {
    BotMatch match = match_open(def);
    for (Seat seat = 0; seat < (Seat)SNAKES; seat++) {
        BotSkill skill = seat % 2 == 0 ? BOT_SKILL_FAIR : BOT_SKILL_SHARP;
        match_join_bot(&match, seat, bot_make_opponent(skill, 0, random_u64(&match.random)));
    }
    while (!match_is_over(&match)) {
        Events events = match_step(&match);
        for (uint32_t i = 0; i < events.count; i++) {
            note_event(tally, &events.items[i], world_round(match.world));
        }
    }
    tally->rounds++;
    match_close(&match);
}

static void report_field(const FieldTally *tally, Report *report) {
    double best_other = 1;
    for (uint32_t i = 1; i < MINUTES_MAX; i++) {
        best_other = tally->minutes[i] > best_other ? tally->minutes[i] : best_other;
    }
    report_add(report, (Measure){"rival_share", "Points from bounties and steals", UNIT_SHARE,
                                 tally->rival_points / (tally->points < 1 ? 1 : tally->points),
                                 tally->rounds, goal_between(0.1, 0.25)});
    report_add_share(report, "starved_share", "Deaths by hunger", tally->starved,
                     goal_between(0.25, 0.55));
    report_add(report,
               (Measure){"last_minute_ratio", "The last minute's points over the best other's",
                         UNIT_TIMES, tally->minutes[0] / best_other, tally->rounds,
                         goal_at_least(1.2)});
    report_add_share(report, "pen_share", "Catches that are made in a pen",
                     (Share){tally->catches[STYLE_PEN], tally->all_catches}, (Goal){0});
    report_add(report, (Measure){"big_pens", "Pens of five or more in a round", UNIT_NUMBER,
                                 floor(10.0 * tally->big_pens / tally->rounds) / 10,
                                 .samples = tally->rounds});
}

static void play_until(BotMatch *match, uint32_t ticks, RankedSeat seats[SNAKES]) {
    while (!match_is_over(match) && world_round(match->world).elapsed_ticks < ticks) {
        match_step(match);
    }
    world_rank_seats(match->world, seats);
}

static bool early_leader_wins(const WorldDef *def) {
    BotMatch match = match_open(def);
    for (Seat seat = 0; seat < (Seat)SNAKES; seat++) {
        match_join_bot(&match, seat, bot_make_at_level(EQUAL_LEVEL, random_u64(&match.random)));
    }
    RankedSeat early[SNAKES];
    RankedSeat final[SNAKES];
    play_until(&match, EARLY_TICKS, early);
    play_until(&match, UINT32_MAX, final);
    match_close(&match);
    return early[0].seat == final[0].seat;
}

/* The beginner has the last seat, so a tie goes against it. */
static bool beginner_does_well(const WorldDef *def) {
    BotMatch match = match_open(def);
    for (Seat seat = 0; seat < (Seat)(SNAKES - 1); seat++) {
        match_join_bot(&match, seat,
                       bot_make_opponent((BotSkill)def->rules.bot_skill, LEVEL_NEW,
                                         random_u64(&match.random)));
    }
    Bot beginner = bot_make(BOT_CHASER, BEGINNER_SKILL, random_u64(&match.random));
    beginner.late_ticks = BOT_LATE_TICKS_MAX;
    match_join_bot(&match, SNAKES - 1, beginner);
    RankedSeat final[SNAKES];
    play_until(&match, UINT32_MAX, final);
    match_close(&match);
    bool in_top_half = false;
    for (uint32_t place = 0; place < SNAKES / 2; place++) {
        in_top_half |= final[place].seat == SNAKES - 1;
    }
    return in_top_half;
}

void study_drama(const Study *study, Report *report) {
    WorldDef def = {.rules = study_rules(study, MODE_HUNT, SNAKES)};
    uint32_t field_end = study_matches(study, FIELD_ROUNDS);
    uint32_t equal_end = field_end + study_matches(study, EQUAL_ROUNDS);
    uint32_t total = equal_end + study_matches(study, BEGINNER_ROUNDS);
    FieldTally tally = {0};
    Share early = {0};
    Share beginner = {0};
    for (uint32_t i = 0; i < total; i++) {
        def.seed = study_begin_match(study, i, total);
        if (i < field_end) {
            play_field(&tally, &def);
        } else if (i < equal_end) {
            share_count(&early, early_leader_wins(&def));
        } else {
            share_count(&beginner, beginner_does_well(&def));
        }
    }
    report_field(&tally, report);
    report_add_share(report, "early_leader_wins", "Rounds won by who led after two minutes", early,
                     goal_between(0.2, 0.5));
    report_add_share(report, "beginner_top_half", "Rounds that a beginner ends in the top half",
                     beginner, goal_between(0.3, 0.7));
}

void study_teams(const Study *study, Report *report) {
    WorldDef def = {.rules = study_rules(study, MODE_WAVES, TEAM_SNAKES)};
    uint32_t runs = study_matches(study, TEAM_RUNS);
    Share capped = {0};
    for (uint32_t i = 0; i < runs; i++) {
        def.seed = study_begin_match(study, i, runs);
        BotMatch match = match_open(&def);
        for (Seat seat = 0; seat < (Seat)TEAM_SNAKES; seat++) {
            match_join(&match, seat, BOT_TRAPPER, match_draw_skill(&match));
        }
        for (uint32_t tick = 0; tick < RUN_TICKS_MAX && !match_is_over(&match); tick++) {
            match_step(&match);
            share_count(&capped, world_round(match.world).combo == (uint32_t)def.rules.combo_max);
        }
        match_close(&match);
    }
    report_add(report, (Measure){"combo_capped", "A team of four's time at the highest combo",
                                 UNIT_SHARE, share_value(capped), runs, goal_under(0.25)});
}
