/* Does skill pay in a full room? */
#include <stdlib.h>

#include "base/memory.h"
#include "tools/balance/study.h"

/* How long snakes lived and what killed them, from the events of hunting rounds. */

typedef struct Lives {
    Tick born[MATCH_SEATS];
    uint32_t *ticks; /* of each life that ended in a death */
    uint32_t count, capacity;
    uint32_t causes[DEATH_CAUSE_COUNT];
} Lives;

enum { SHORT_LIFE_TICKS = 4 * TICKS_PER_SECOND };

static void lives_note(Lives *lives, const BotMatch *match, const Event *event) {
    Tick now = world_tick(match->world);
    if (event->type == EVENT_SPAWN) {
        lives->born[event->seat] = now;
    } else if (event->type == EVENT_DEATH) {
        lives->ticks =
            memory_reserve(lives->ticks, &lives->capacity, lives->count + 1, sizeof *lives->ticks);
        lives->ticks[lives->count++] = (uint32_t)tick_since(now, lives->born[event->seat]);
        lives->causes[event->cause]++;
    }
}

static void lives_free(Lives *lives) {
    free(lives->ticks);
}

/* The deaths that came within 4 s of spawning, out of all deaths. */
static Share lives_cut_short(const Lives *lives) {
    Share share = {0};
    for (uint32_t i = 0; i < lives->count; i++) {
        share_count(&share, lives->ticks[i] <= SHORT_LIFE_TICKS);
    }
    return share;
}

static Share lives_ended_by(const Lives *lives, DeathCause cause) {
    return (Share){lives->causes[cause], lives->count};
}

static double lives_median_seconds(Lives *lives) {
    return median_of(lives->ticks, lives->count) / TICKS_PER_SECOND;
}

/* The rounds. */

enum { ROUNDS = 16, TRAPPERS = 8, CHASERS = 7 };

#define GROWN_LENGTH FIXED(1400)

typedef struct RoundTally {
    Lives lives[BOT_KIND_COUNT];
    Lives all_lives;
    double points[BOT_KIND_COUNT];
    uint32_t players[BOT_KIND_COUNT];
    Share grown_trappers;
} RoundTally;

static BotKind kind_in_seat(Seat seat) {
    if (seat < TRAPPERS) {
        return BOT_TRAPPER;
    }
    return seat < TRAPPERS + CHASERS ? BOT_CHASER : BOT_CIRCLER;
}

static void note_events(RoundTally *tally, const BotMatch *match, Events events) {
    for (uint32_t i = 0; i < events.count; i++) {
        const Event *event = &events.items[i];
        lives_note(&tally->all_lives, match, event);
        lives_note(&tally->lives[kind_in_seat(event->seat)], match, event);
    }
}

static void note_standings(RoundTally *tally, const BotMatch *match) {
    for (Seat seat = 0; seat < (Seat)MATCH_SEATS; seat++) {
        Standing standing = world_standing(match->world, seat);
        BotKind kind = kind_in_seat(seat);
        tally->points[kind] += standing.score;
        tally->players[kind]++;
        if (kind == BOT_TRAPPER) {
            share_count(&tally->grown_trappers, standing.best_length >= GROWN_LENGTH);
        }
    }
}

static void play_round(RoundTally *tally, const WorldDef *def) {
    BotMatch match = match_open(def);
    for (Seat seat = 0; seat < (Seat)MATCH_SEATS; seat++) {
        match_join(&match, seat, kind_in_seat(seat), match_draw_skill(&match));
    }
    while (!match_is_over(&match)) {
        note_events(tally, &match, match_step(&match));
    }
    note_standings(tally, &match);
    match_close(&match);
}

static void report_scores(const RoundTally *tally, Report *report) {
    uint32_t trappers = tally->players[BOT_TRAPPER];
    uint32_t chasers = tally->players[BOT_CHASER];
    double trapper_score = tally->points[BOT_TRAPPER] / trappers;
    double chaser_score = tally->points[BOT_CHASER] / chasers;
    /* Chasers that score nothing count as one point, which keeps the ratio a number. */
    double ratio = trapper_score / (chaser_score < 1 ? 1 : chaser_score);
    report_add(report, (Measure){"trapper_score", "A trapper's mean score in a round", UNIT_POINTS,
                                 trapper_score, .samples = trappers});
    report_add(report, (Measure){"chaser_score", "A chaser's mean score in a round", UNIT_POINTS,
                                 chaser_score, .samples = chasers});
    report_add(report, (Measure){"score_ratio", "Trappers' score over chasers'", UNIT_TIMES, ratio,
                                 trappers + chasers, goal_at_least(1.5)});
    report_add_share(report, "trappers_grown", "Trappers that reach length 1,400",
                     tally->grown_trappers, goal_at_least(0.4));
}

static void report_lives(RoundTally *tally, Report *report) {
    Lives *trappers = &tally->lives[BOT_TRAPPER];
    report_add_share(report, "circler_starved", "A circler's lives that end in starving",
                     lives_ended_by(&tally->lives[BOT_CIRCLER], DEATH_HUNGER), goal_at_least(0.9));
    report_add_share(report, "early_deaths", "Lives that end within 4 s of spawning",
                     lives_cut_short(&tally->all_lives), goal_under(0.02));
    report_add(report, (Measure){"trapper_life", "A trapper's median life", UNIT_SECONDS,
                                 lives_median_seconds(trappers), .samples = trappers->count});
    report_add_share(report, "trapper_starved", "Trappers' deaths by hunger",
                     lives_ended_by(trappers, DEATH_HUNGER), (Goal){0});
    report_add_share(report, "trapper_hit_rival", "Trappers' deaths by a rival",
                     lives_ended_by(trappers, DEATH_RIVAL), (Goal){0});
}

void study_rounds(const Study *study, Report *report) {
    RoundTally tally = {0};
    WorldDef def = {.rules = study_rules(study, MODE_HUNT, MATCH_SEATS)};
    uint32_t rounds = study_matches(study, ROUNDS);
    for (uint32_t i = 0; i < rounds; i++) {
        def.seed = study_begin_match(study, i, rounds);
        play_round(&tally, &def);
    }
    report_scores(&tally, report);
    report_lives(&tally, report);
    for (int kind = 0; kind < BOT_KIND_COUNT; kind++) {
        lives_free(&tally.lives[kind]);
    }
    lives_free(&tally.all_lives);
}
