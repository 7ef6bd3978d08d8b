/* Does each way to play earn what it should? Each is set against equal trappers in the same rounds.
 */
#include "base/check.h"
#include "sim/inspect.h"
#include "tools/balance/study.h"

enum { SNAKES = 8, ROUNDS = 60, COLLUSION_ROUNDS = 60, GRIEFERS = 2 };

typedef struct Scores {
    double points;
    uint32_t players;
} Scores;

static void add_score(Scores *scores, const BotMatch *match, Seat seat) {
    scores->points += world_standing(match->world, seat).score;
    scores->players++;
}

/* A side that scores nothing counts as one point, which keeps the ratio a number. */
static double ratio_of(Scores tried, Scores plain) {
    double plain_mean = plain.points / plain.players;
    return tried.points / tried.players / (plain_mean < 1 ? 1 : plain_mean);
}

typedef struct Contest {
    const char *name, *label;
    BotKind kind;
    Seat count; /* of the first seats; the last as many hold trappers of the same skills */
    Goal goal;
} Contest;

static const Contest CONTESTS[] = {
    {"penner_ratio",
     "Penners' score over equal trappers'",
     BOT_PENNER,
     SNAKES / 2,
     {GOAL_BETWEEN, 1.15, 1.6}},
    {"raider_ratio",
     "Raiders' score over equal trappers'",
     BOT_RAIDER,
     SNAKES / 2,
     {GOAL_BETWEEN, 0.9, 1.3}},
    {"griefer_ratio",
     "Griefers' score over equal trappers'",
     BOT_GRIEFER,
     GRIEFERS,
     {GOAL_UNDER, .high = 0.5}},
};

/* The lengths at which an accomplice gives its life. The one that pays best is reported. */
static const int32_t SACRIFICES[] = {360, 600, 1200};

typedef struct Series {
    const Study *study;
    WorldDef def;
    uint32_t done, total;
} Series;

/* Seat n and the nth from the end have the same skill. */
static BotMatch open_round(Series *series, BotKind kind, Seat count) {
    series->def.seed = study_begin_match(series->study, series->done++, series->total);
    BotMatch match = match_open(&series->def);
    for (Seat seat = 0; seat < (Seat)(SNAKES / 2); seat++) {
        int32_t skill = match_draw_skill(&match);
        match_join(&match, seat, seat < count ? kind : BOT_TRAPPER, skill);
        match_join(&match, (Seat)(SNAKES - 1 - seat), BOT_TRAPPER, skill);
    }
    return match;
}

static void play_contest(Series *series, const Contest *contest, Report *report) {
    Scores tried = {0};
    Scores plain = {0};
    for (uint32_t i = 0; i < study_matches(series->study, ROUNDS); i++) {
        BotMatch match = open_round(series, contest->kind, contest->count);
        while (!match_is_over(&match)) {
            match_step(&match);
        }
        for (Seat seat = 0; seat < contest->count; seat++) {
            add_score(&tried, &match, seat);
            add_score(&plain, &match, (Seat)(SNAKES - 1 - seat));
        }
        match_close(&match);
    }
    report_add(report, (Measure){contest->name, contest->label, UNIT_TIMES, ratio_of(tried, plain),
                                 tried.players + plain.players, contest->goal});
}

/* An accomplice always knows where its friend is, and drives into the middle of that body. */
static void send_accomplice(BotMatch *match, Seat accomplice, Seat friend, Fixed length) {
    SnakeInfo self = world_inspect_snake(match->world, accomplice);
    SnakeInfo other = world_inspect_snake(match->world, friend);
    if (!self.alive || !other.alive || self.length < length) {
        return;
    }
    Rules careless = *world_rules(match->world);
    careless.rivals = RIVALS_GHOST;
    Motion motion = motion_from_rules(&careless);
    const Trail *trail = &view_find_snake(world_view_all(match->world), other.id)->trail;
    Angle wanted = bot_aim_at(&motion, self.head, trail_point(trail, trail->count / 3));
    match_steer(match, accomplice,
                bot_avoid_hazards(&careless, world_view_from(match->world, accomplice), wanted));
}

/* Seats 0 and 1 each have an accomplice, in seats 2 and 3. Their equals in 7 and 6 have none. */
static double play_collusion(Series *series, Fixed length, uint32_t *samples) {
    enum { PAIRS = 2 };
    Scores helped = {0};
    Scores plain = {0};
    for (uint32_t i = 0; i < study_matches(series->study, COLLUSION_ROUNDS); i++) {
        BotMatch match = open_round(series, BOT_TRAPPER, 0);
        while (!match_is_over(&match)) {
            for (Seat seat = 0; seat < (Seat)PAIRS; seat++) {
                send_accomplice(&match, (Seat)(PAIRS + seat), seat, length);
            }
            match_step(&match);
        }
        for (Seat seat = 0; seat < (Seat)PAIRS; seat++) {
            add_score(&helped, &match, seat);
            add_score(&plain, &match, (Seat)(SNAKES - 1 - seat));
        }
        match_close(&match);
    }
    *samples = helped.players + plain.players;
    return ratio_of(helped, plain);
}

void study_tactics(const Study *study, Report *report) {
    Series series = {study,
                     {.rules = study_rules(study, MODE_HUNT, SNAKES)},
                     0,
                     (uint32_t)COUNT_OF(CONTESTS) * study_matches(study, ROUNDS) +
                         (uint32_t)COUNT_OF(SACRIFICES) * study_matches(study, COLLUSION_ROUNDS)};
    for (size_t i = 0; i < COUNT_OF(CONTESTS); i++) {
        play_contest(&series, &CONTESTS[i], report);
    }
    Measure collusion = {"collusion_ratio", "The score with an accomplice, over one without",
                         UNIT_TIMES, .goal = goal_under(1.3)};
    for (size_t i = 0; i < COUNT_OF(SACRIFICES); i++) {
        double ratio = play_collusion(&series, FIXED(SACRIFICES[i]), &collusion.samples);
        collusion.value = ratio > collusion.value ? ratio : collusion.value;
    }
    report_add(report, collusion);
}
