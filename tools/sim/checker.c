#include "tools/sim/checker.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "tools/sim/quantity_reader.h"

/* A trace has a few decimals, and doubles hold those only nearly. */
static const double ROUNDING = 1e-6;

typedef enum CheckState { CHECK_OPEN, CHECK_HELD, CHECK_FAILED } CheckState;

/* How one expectation stands. */
typedef struct Check {
    const Expectation *expected;
    Tick from, to, right_tick; /* the expectation's, with the end of the run filled in */
    CheckState state;
    Readings left, right; /* whichever is read on an earlier tick waits here for the other */
    Tick left_tick;
    Error failure;
    Tick failure_tick;
    double miss; /* how far the attempt that `failure` tells of was from holding */
} Check;

struct Checker {
    QuantityReader *reader;
    Check *checks;
    uint32_t count;
    Tick last_tick;
};

Checker *checker_create(const Scenario *scenario) {
    Checker *checker = memory_new(1, sizeof *checker);
    Tick last = scenario_last_tick(scenario);
    *checker =
        (Checker){quantity_reader_create(), memory_new(scenario->expectation_count, sizeof(Check)),
                  scenario->expectation_count, last};
    for (uint32_t i = 0; i < checker->count; i++) {
        const Expectation *expected = &scenario->expectations[i];
        checker->checks[i] =
            (Check){.expected = expected,
                    .from = expected->from == TICK_END ? last : expected->from,
                    .to = expected->to == TICK_END ? last : expected->to,
                    .right_tick = expected->right_tick == TICK_END ? last : expected->right_tick};
        quantity_reader_prepare(checker->reader, &expected->left);
        quantity_reader_prepare(checker->reader, &expected->right);
    }
    return checker;
}

void checker_destroy(Checker *checker) {
    for (uint32_t i = 0; i < checker->count; i++) {
        free(checker->checks[i].left.items);
        free(checker->checks[i].right.items);
    }
    quantity_reader_destroy(checker->reader);
    free(checker->checks);
    free(checker);
}

/* Comparing two values. */

static double gap_between(const Quantity *left, const Reading *found, const Reading *wanted) {
    if (left->type == VALUE_WORD) {
        return text_equal_folded(found->word, wanted->word) ? 0 : 1;
    }
    double gap = found->number - wanted->number;
    bool is_angle = strcmp(left->field, "angle") == 0 || strcmp(left->field, "target") == 0;
    return fabs(is_angle ? remainder(gap, 360) : gap);
}

static bool compares(const Expectation *expected, const Reading *found, const Reading *wanted) {
    bool is_near = gap_between(&expected->left, found, wanted) <= expected->tolerance + ROUNDING;
    switch (expected->comparison) {
    case COMPARE_EQUAL:
        return is_near;
    case COMPARE_UNEQUAL:
        return !is_near;
    case COMPARE_LESS:
        return found->number < wanted->number;
    case COMPARE_AT_MOST:
        return found->number <= wanted->number;
    case COMPARE_GREATER:
        return found->number > wanted->number;
    case COMPARE_AT_LEAST:
        return found->number >= wanted->number;
    }
    return false;
}

static const char *format_reading(ValueType type, const Reading *reading, char text[NAME_SIZE]) {
    if (type == VALUE_NUMBER) {
        snprintf(text, NAME_SIZE, "%.10g", reading->number);
        return text;
    }
    if (type == VALUE_FLAG) {
        return reading->number != 0 ? "true" : "false";
    }
    return reading->word;
}

static void describe_mismatch(const Check *check, const Reading *found, Error *failure) {
    const Expectation *expected = check->expected;
    char texts[2][NAME_SIZE];
    const char *left = format_reading(expected->left.type, found, texts[0]);
    if (expected->operand == OPERAND_CONSTANT) {
        error_set(failure, "found %s at tick %u", left, check->left_tick);
        return;
    }
    const char *right = format_reading(expected->left.type, check->right.items, texts[1]);
    if (expected->operand == OPERAND_SAME_TICK) {
        error_set(failure, "found %s against %s at tick %u", left, right, check->left_tick);
    } else {
        error_set(failure, "found %s at tick %u against %s at tick %u", left, check->left_tick,
                  right, check->right_tick);
    }
}

/* Following one expectation through its ticks. */

/* For an expectation that needs only one tick, the failure to tell of is the nearest miss. */
static void note_miss(Check *check, const Error *failure, double miss) {
    if (check->failure.text[0] == '\0' || miss < check->miss) {
        check->failure = *failure;
        check->miss = miss;
    }
    check->state = check->expected->needs_one ? CHECK_OPEN : CHECK_FAILED;
}

static bool read_side(Check *check, QuantityReader *reader, bool is_left) {
    const Expectation *expected = check->expected;
    Error failure;
    if (quantity_reader_read(reader, is_left ? &expected->left : &expected->right,
                             is_left ? &check->left : &check->right, &failure)) {
        return true;
    }
    note_miss(check, &failure, INFINITY);
    return false;
}

static void compare_sides(Check *check) {
    const Expectation *expected = check->expected;
    const Reading *wanted =
        expected->operand == OPERAND_CONSTANT ? &expected->constant : check->right.items;
    for (uint32_t i = 0; i < check->left.count; i++) {
        const Reading *found = &check->left.items[i];
        if (!compares(expected, found, wanted)) {
            Error failure;
            describe_mismatch(check, found, &failure);
            double gap = gap_between(&expected->left, found, wanted);
            note_miss(check, &failure, expected->comparison == COMPARE_UNEQUAL ? -gap : gap);
            return;
        }
    }
    check->state = expected->needs_one ? CHECK_HELD : CHECK_OPEN;
}

/* A right side with a tick of its own is read once. If that tick is the later, the left side is of
   one tick too, and has been waiting. */
static void follow(Check *check, QuantityReader *reader, Tick now) {
    Operand operand = check->expected->operand;
    bool reads_left = now >= check->from && now <= check->to;
    bool reads_right = operand == OPERAND_OWN_TICK ? now == check->right_tick
                                                   : operand == OPERAND_SAME_TICK && reads_left;
    if (reads_right && !read_side(check, reader, false)) {
        check->state = operand == OPERAND_OWN_TICK ? CHECK_FAILED : check->state;
        return;
    }
    if (reads_left && !read_side(check, reader, true)) {
        check->left.count = 0;
        return;
    }
    check->left_tick = reads_left ? now : check->left_tick;
    if ((reads_left || reads_right) && check->left.count > 0 && now >= check->right_tick) {
        compare_sides(check);
    }
}

static Tick last_tick_needed(const Check *check) {
    return max_u32(max_u32(check->from, check->to), check->right_tick);
}

/* Decides an expectation whose last tick has come, or never will. */
static void conclude(Check *check, Tick now) {
    Tick needed = last_tick_needed(check);
    if (now < needed) {
        error_set(&check->failure, "the run ends at tick %u", now);
    } else if (check->expected->needs_one) {
        error_prefix(&check->failure, "it held at no tick from %u to %u; at best, ", check->from,
                     check->to);
    }
    check->state = now < needed || check->expected->needs_one ? CHECK_FAILED : CHECK_HELD;
}

const Expectation *checker_see(Checker *checker, World *world, Events events, const Names *names) {
    const Expectation *first_failed = NULL;
    Tick now = world_tick(world);
    quantity_reader_see(checker->reader, world, events, names);
    for (uint32_t i = 0; i < checker->count; i++) {
        Check *check = &checker->checks[i];
        if (check->state != CHECK_OPEN) {
            continue;
        }
        follow(check, checker->reader, now);
        if (check->state == CHECK_OPEN &&
            now >= min_u32(last_tick_needed(check), checker->last_tick)) {
            conclude(check, now);
        }
        if (check->state == CHECK_FAILED) {
            check->failure_tick = now;
            first_failed = first_failed != NULL ? first_failed : check->expected;
        }
    }
    return first_failed;
}

const char *checker_failure(const Checker *checker, uint32_t index) {
    const Check *check = &checker->checks[index];
    return check->state == CHECK_FAILED ? check->failure.text : NULL;
}

Tick checker_failure_tick(const Checker *checker, uint32_t index) {
    return checker->checks[index].failure_tick;
}
