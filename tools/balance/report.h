/* What the studies found, and the goals that it is held to. */
#pragma once

#include <stdio.h>

#include "bot/bot.h"

typedef enum Unit { UNIT_SHARE, UNIT_TIMES, UNIT_POINTS, UNIT_SECONDS, UNIT_NUMBER } Unit;

typedef enum GoalType { GOAL_NONE, GOAL_AT_LEAST, GOAL_AT_MOST, GOAL_UNDER, GOAL_BETWEEN } GoalType;

typedef struct Goal {
    GoalType type;
    double low, high;
} Goal;

/* The texts are constants. */
typedef struct Measure {
    const char *name; /* its key in JSON, kept for good */
    const char *label;
    Unit unit;
    double value;
    uint32_t samples;
    Goal goal;
} Measure;

typedef struct CatchRate {
    BotKind bot;
    int32_t length;
    double rate;
} CatchRate;

enum { REPORT_MEASURES_MAX = 48, REPORT_CATCH_RATES_MAX = 16 };

typedef struct Report {
    uint64_t seed;
    CatchRate catch_rates[REPORT_CATCH_RATES_MAX]; /* by bot, then by length */
    Measure measures[REPORT_MEASURES_MAX];
    uint32_t catch_rate_count, measure_count;
} Report;

static inline Goal goal_at_least(double low) {
    return (Goal){GOAL_AT_LEAST, .low = low};
}

static inline Goal goal_under(double high) {
    return (Goal){GOAL_UNDER, .high = high};
}

static inline Goal goal_between(double low, double high) {
    return (Goal){GOAL_BETWEEN, low, high};
}

/* How often something happened, out of how many chances. */
typedef struct Share {
    uint32_t hits, chances;
} Share;

static inline void share_count(Share *share, bool hit) {
    share->hits += hit;
    share->chances++;
}

/* 0 if there was no chance. */
double share_value(Share share);

/* Sorts the values. 0 if there are none. */
double median_of(uint32_t *values, uint32_t count);

void report_add(Report *report, Measure measure);
void report_add_share(Report *report, const char *name, const char *label, Share share, Goal goal);
void report_add_catch_rate(Report *report, CatchRate rate);

/* A goal with no samples to show for it is missed. */
bool measure_is_met(const Measure *measure);

uint32_t report_goals_missed(const Report *report);

void report_write_table(const Report *report, FILE *file);
void report_write_json(const Report *report, FILE *file);
