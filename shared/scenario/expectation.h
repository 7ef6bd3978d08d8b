/* One line of a scenario's [expect], such as `ada.angle@5 = -170 ~ 0.1`. See docs/lockstep.md. */
#pragma once

#include "scenario/scripted_match.h"

enum { EXPECTATION_TEXT_SIZE = 256, TICKS_MAX = 100000000 };

/* What is looked at, with the way that it is written. */
typedef enum Probe {
    PROBE_TOP,         /* hash */
    PROBE_ROUND,       /* round.wave */
    PROBE_NAMED,       /* ada.x */
    PROBE_PRESENT,     /* pip.present */
    PROBE_DISTANCE,    /* ada.distance.pip */
    PROBE_EVERY,       /* mice.speed */
    PROBE_LEAST,       /* mice.speed.min */
    PROBE_GREATEST,    /* mice.speed.max */
    PROBE_LIST_COUNT,  /* mice.count */
    PROBE_KIND_COUNT,  /* count.rock */
    PROBE_EVENT_COUNT, /* events.eat */
    PROBE_EVENT_FIELD, /* events.death.cause */
} Probe;

typedef enum Comparison {
    COMPARE_EQUAL,
    COMPARE_UNEQUAL,
    COMPARE_LESS,
    COMPARE_AT_MOST,
    COMPARE_GREATER,
    COMPARE_AT_LEAST,
} Comparison;

typedef enum ValueType { VALUE_NUMBER, VALUE_FLAG, VALUE_WORD } ValueType;

/* An item of one of the trace's lists: the one with that name or, for a count, those of a kind. */
typedef struct Subject {
    const char *list;
    char name[NAME_SIZE];
} Subject;

typedef struct Expectation {
    char text[EXPECTATION_TEXT_SIZE];
    uint32_t line;

    Probe probe;
    Subject subject, other;
    EventType event;
    char field[NAME_SIZE];

    bool at_end;
    Tick from, to; /* both included */

    Comparison comparison;
    ValueType type;
    double number, tolerance; /* a flag is 0 or 1 */
    char word[NAME_SIZE];
} Expectation;
