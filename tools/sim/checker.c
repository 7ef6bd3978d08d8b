#include "tools/sim/checker.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "tools/sim/trace.h"

/* A trace has a few decimals, and doubles hold those only nearly. */
static const double ROUNDING = 1e-6;

struct Checker {
    const Scenario *scenario;
    Error *failures; /* by expectation; empty while it holds */
    uint32_t event_counts[EVENT_TYPE_COUNT];
    bool keeps_events;
    cJSON *latest_events[EVENT_TYPE_COUNT];
};

/* What one expectation is being checked against. */
typedef struct Check {
    const Checker *checker;
    const Expectation *expected;
    const cJSON *tick;
    Arena arena;
    Error *failure;
} Check;

Checker *checker_create(const Scenario *scenario) {
    Checker *checker = memory_new(1, sizeof *checker);
    checker->scenario = scenario;
    checker->failures = memory_new(scenario->expectation_count, sizeof(Error));
    for (uint32_t i = 0; i < scenario->expectation_count; i++) {
        const Expectation *expected = &scenario->expectations[i];
        checker->keeps_events |= expected->probe == PROBE_EVENT_FIELD;
        if (!expected->at_end && expected->to > scenario->ticks) {
            error_set(&checker->failures[i], "the run ends at tick %u", scenario->ticks);
        }
    }
    return checker;
}

void checker_destroy(Checker *checker) {
    for (int type = 0; type < EVENT_TYPE_COUNT; type++) {
        cJSON_Delete(checker->latest_events[type]);
    }
    free(checker->failures);
    free(checker);
}

static double number_of(const cJSON *value) {
    return cJSON_IsBool(value) ? cJSON_IsTrue(value) : strtod(value->valuestring, NULL);
}

static bool is_near(const Expectation *expected, double found) {
    double gap = found - expected->number;
    if (strcmp(expected->field, "angle") == 0 || strcmp(expected->field, "target") == 0) {
        gap = remainder(gap, 360);
    }
    return fabs(gap) <= expected->tolerance + ROUNDING;
}

static bool compares(const Expectation *expected, double found) {
    switch (expected->comparison) {
    case COMPARE_EQUAL:
        return is_near(expected, found);
    case COMPARE_UNEQUAL:
        return !is_near(expected, found);
    case COMPARE_LESS:
        return found < expected->number;
    case COMPARE_AT_MOST:
        return found <= expected->number;
    case COMPARE_GREATER:
        return found > expected->number;
    case COMPARE_AT_LEAST:
        return found >= expected->number;
    }
    return false;
}

static bool check_number(const Check *check, double found) {
    if (compares(check->expected, found)) {
        return true;
    }
    if (check->expected->type == VALUE_FLAG) {
        return error_set(check->failure, "found %s", found != 0 ? "true" : "false");
    }
    return error_set(check->failure, "found %.10g", found);
}

static bool check_field(const Check *check, const cJSON *object) {
    const Expectation *expected = check->expected;
    const cJSON *value = cJSON_GetObjectItem(object, expected->field);
    if (expected->type != VALUE_WORD) {
        return value != NULL ? check_number(check, number_of(value))
                             : error_set(check->failure, "found no %s", expected->field);
    }
    const char *word = value != NULL ? value->valuestring : "none";
    return text_equal_folded(word, expected->word) == (expected->comparison == COMPARE_EQUAL) ||
           error_set(check->failure, "found %s", word);
}

static bool has_word(const cJSON *item, const char *key, const char *word) {
    const cJSON *value = cJSON_GetObjectItem(item, key);
    return value != NULL && text_equal_folded(value->valuestring, word);
}

static const cJSON *first_item(const Check *check, const Subject *subject) {
    return cJSON_GetObjectItem(check->tick, subject->list)->child;
}

static const cJSON *find(const Check *check, const Subject *subject) {
    const cJSON *item = first_item(check, subject);
    while (item != NULL && !has_word(item, "name", subject->name)) {
        item = item->next;
    }
    return item;
}

static bool is_there(const Check *check, const Subject *subject) {
    return find(check, subject) != NULL ||
           error_set(check->failure, "%s is not there", subject->name);
}

static Vec position_of(const cJSON *item) {
    return (Vec){(Fixed)lround(number_of(cJSON_GetObjectItem(item, "x")) * FIXED_ONE),
                 (Fixed)lround(number_of(cJSON_GetObjectItem(item, "y")) * FIXED_ONE)};
}

static bool check_distance(const Check *check) {
    const Expectation *expected = check->expected;
    if (!is_there(check, &expected->subject) || !is_there(check, &expected->other)) {
        return false;
    }
    Vec gap = arena_delta(&check->arena, position_of(find(check, &expected->subject)),
                          position_of(find(check, &expected->other)));
    return check_number(check, round(hypot(gap.x, gap.y) * 1000 / FIXED_ONE) / 1000);
}

/* An empty list fails, so that a claim about all of it cannot hold by accident. */
static bool has_items(const Check *check) {
    const Subject *subject = &check->expected->subject;
    return first_item(check, subject) != NULL ||
           error_set(check->failure, "there are no %s", subject->list);
}

static bool check_every(const Check *check) {
    const cJSON *item = first_item(check, &check->expected->subject);
    while (item != NULL && check_field(check, item)) {
        item = item->next;
    }
    return item == NULL;
}

static bool check_extreme(const Check *check, double (*pick)(double, double)) {
    double extreme = NAN;
    for (const cJSON *item = first_item(check, &check->expected->subject); item != NULL;
         item = item->next) {
        const cJSON *value = cJSON_GetObjectItem(item, check->expected->field);
        extreme = value != NULL ? pick(extreme, number_of(value)) : extreme;
    }
    return check_number(check, extreme);
}

static bool check_count(const Check *check) {
    const Subject *subject = &check->expected->subject;
    uint32_t count = 0;
    for (const cJSON *item = first_item(check, subject); item != NULL; item = item->next) {
        count +=
            check->expected->probe == PROBE_LIST_COUNT || has_word(item, "kind", subject->name);
    }
    return check_number(check, count);
}

static bool check_latest_event(const Check *check) {
    EventType type = check->expected->event;
    const cJSON *event = check->checker->latest_events[type];
    return event != NULL
               ? check_field(check, event)
               : error_set(check->failure, "there has been no %s event", event_type_name(type));
}

static bool holds(const Check *check) {
    const Subject *subject = &check->expected->subject;
    switch (check->expected->probe) {
    case PROBE_TOP:
        return check_field(check, check->tick);
    case PROBE_ROUND:
        return check_field(check, cJSON_GetObjectItem(check->tick, "round"));
    case PROBE_NAMED:
        return is_there(check, subject) && check_field(check, find(check, subject));
    case PROBE_PRESENT:
        return check_number(check, find(check, subject) != NULL);
    case PROBE_DISTANCE:
        return check_distance(check);
    case PROBE_EVERY:
        return has_items(check) && check_every(check);
    case PROBE_LEAST:
        return has_items(check) && check_extreme(check, fmin);
    case PROBE_GREATEST:
        return has_items(check) && check_extreme(check, fmax);
    case PROBE_LIST_COUNT:
    case PROBE_KIND_COUNT:
        return check_count(check);
    case PROBE_EVENT_COUNT:
        return check_number(check, check->checker->event_counts[check->expected->event]);
    case PROBE_EVENT_FIELD:
        return check_latest_event(check);
    }
    return false;
}

static void keep_events(Checker *checker, const cJSON *tick, Events events) {
    const cJSON *item = cJSON_GetObjectItem(tick, "events")->child;
    for (uint32_t i = 0; i < events.count; i++, item = item->next) {
        cJSON **latest = &checker->latest_events[events.items[i].type];
        cJSON_Delete(*latest);
        *latest = cJSON_Duplicate(item, true);
    }
}

static bool is_due(const Checker *checker, uint32_t index, Tick now) {
    const Expectation *expected = &checker->scenario->expectations[index];
    bool in_time = expected->at_end ? now == checker->scenario->ticks
                                    : now >= expected->from && now <= expected->to;
    return in_time && checker_failure(checker, index) == NULL;
}

void checker_see(Checker *checker, World *world, Events events, const Names *names) {
    cJSON *tick = NULL; /* most ticks are never looked at */
    for (uint32_t i = 0; i < events.count; i++) {
        checker->event_counts[events.items[i].type]++;
    }
    if (checker->keeps_events && events.count > 0) {
        tick = trace_world(world, events, names);
        keep_events(checker, tick, events);
    }
    for (uint32_t i = 0; i < checker->scenario->expectation_count; i++) {
        if (!is_due(checker, i, world_tick(world))) {
            continue;
        }
        tick = tick != NULL ? tick : trace_world(world, events, names);
        Check check = {checker, &checker->scenario->expectations[i], tick,
                       rules_arena(world_rules(world)), &checker->failures[i]};
        if (!holds(&check)) {
            error_set(check.failure, "%s at tick %u", check.failure->text, world_tick(world));
        }
    }
    cJSON_Delete(tick);
}

const char *checker_failure(const Checker *checker, uint32_t index) {
    const char *text = checker->failures[index].text;
    return text[0] != '\0' ? text : NULL;
}
