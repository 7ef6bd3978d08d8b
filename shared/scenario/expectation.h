/* One line of a scenario's [expect], such as `ada.angle@5 = -170 ~ 0.1`. See docs/lockstep.md. */
#pragma once

#include "scenario/scripted_match.h"

enum { EXPECTATION_TEXT_SIZE = 256, EXPECTATIONS_MAX = 20000, TICKS_MAX = 100000000 };

/* Stands for the last tick of a run, however long that is. */
enum { TICK_END = TICKS_MAX + 1 };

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
    PROBE_EVENT_COUNT, /* events.eat, ada.events.eat */
    PROBE_EVENT_FIELD, /* events.death.cause, ada.events.eat.2.tick */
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

/* Something that has a value at each tick. */
typedef struct Quantity {
    Probe probe;
    Subject subject, other; /* events with no subject are everybody's */
    EventType event;
    uint32_t ordinal; /* which of the events, from 1; 0 for the latest */
    char field[NAME_SIZE];
    ValueType type;
} Quantity;

typedef struct Reading {
    double number; /* a flag is 0 or 1 */
    char word[NAME_SIZE];
} Reading;

/* What the left side is compared with. */
typedef enum Operand {
    OPERAND_CONSTANT,
    OPERAND_SAME_TICK, /* another quantity, whenever the left one is read */
    OPERAND_OWN_TICK,  /* another quantity, at `right_tick` */
} Operand;

typedef struct Expectation {
    char text[EXPECTATION_TEXT_SIZE];
    uint32_t line;

    Quantity left;
    Tick from, to;  /* both included */
    bool needs_one; /* it must hold at one of those ticks, and not at all of them */

    Comparison comparison;
    double tolerance;

    Operand operand;
    Reading constant;
    Quantity right;
    Tick right_tick;
} Expectation;
