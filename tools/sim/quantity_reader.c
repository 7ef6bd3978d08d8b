#include "tools/sim/quantity_reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "tools/sim/trace.h"

/* The events of one type: everybody's, or those of one snake or thing. */
typedef struct EventLog {
    EventType type;
    const Subject *subject;
    uint32_t count;
    cJSON **earliest; /* as many as the highest ordinal that is asked for */
    uint32_t earliest_max, earliest_capacity;
    cJSON *latest;
    bool keeps_latest;
} EventLog;

struct QuantityReader {
    EventLog *logs;
    uint32_t log_count, log_capacity;

    World *world;
    Events events;
    Names names;
    cJSON *tick; /* made when it is first needed, since most ticks are never looked at */
};

/* One quantity that is being read. */
typedef struct QuantityQuery {
    QuantityReader *reader;
    const Quantity *quantity;
    Readings *readings;
    Error *error;
    const char **hint; /* to end the error with */
} QuantityQuery;

QuantityReader *quantity_reader_create(void) {
    return memory_new(1, sizeof(QuantityReader));
}

void quantity_reader_destroy(QuantityReader *reader) {
    for (uint32_t i = 0; i < reader->log_count; i++) {
        EventLog *log = &reader->logs[i];
        for (uint32_t kept = 0; kept < min_u32(log->count, log->earliest_max); kept++) {
            cJSON_Delete(log->earliest[kept]);
        }
        free(log->earliest);
        cJSON_Delete(log->latest);
    }
    cJSON_Delete(reader->tick);
    free(reader->logs);
    free(reader);
}

/* Keeping events. */

static EventLog *find_log(const QuantityReader *reader, const Quantity *quantity) {
    for (uint32_t i = 0; i < reader->log_count; i++) {
        EventLog *log = &reader->logs[i];
        if (log->type == quantity->event &&
            text_equal_folded(log->subject->name, quantity->subject.name)) {
            return log;
        }
    }
    return NULL;
}

void quantity_reader_prepare(QuantityReader *reader, const Quantity *quantity) {
    if (quantity->probe != PROBE_EVENT_COUNT && quantity->probe != PROBE_EVENT_FIELD) {
        return;
    }
    EventLog *log = find_log(reader, quantity);
    if (log == NULL) {
        reader->logs =
            memory_reserve(reader->logs, &reader->log_capacity, reader->log_count + 1, sizeof *log);
        log = &reader->logs[reader->log_count++];
        *log = (EventLog){.type = quantity->event, .subject = &quantity->subject};
    }
    log->earliest_max = max_u32(log->earliest_max, quantity->ordinal);
    log->keeps_latest |= quantity->probe == PROBE_EVENT_FIELD && quantity->ordinal == 0;
}

static bool concerns(const QuantityReader *reader, const Event *event, const Subject *subject) {
    if (subject->list == NULL) {
        return true;
    }
    const char *name = NULL;
    if (strcmp(subject->list, "snakes") != 0) {
        name = name_of_entity(&reader->names, event->entity);
    } else if (event->seat != SEAT_NONE) {
        name = name_of_player(&reader->names, world_standing(reader->world, event->seat).player);
    }
    return name != NULL && text_equal_folded(name, subject->name);
}

static void log_event(const QuantityReader *reader, EventLog *log, const Event *event) {
    if (log->count < log->earliest_max) {
        log->earliest =
            memory_reserve(log->earliest, &log->earliest_capacity, log->count + 1, sizeof(cJSON *));
        log->earliest[log->count] = trace_event(reader->world, event, &reader->names);
    }
    if (log->keeps_latest) {
        cJSON_Delete(log->latest);
        log->latest = trace_event(reader->world, event, &reader->names);
    }
    log->count++;
}

void quantity_reader_see(QuantityReader *reader, World *world, Events events, const Names *names) {
    cJSON_Delete(reader->tick);
    reader->tick = NULL;
    reader->world = world;
    reader->events = events;
    reader->names = names_in_script(names);
    for (uint32_t i = 0; i < events.count; i++) {
        for (uint32_t j = 0; j < reader->log_count; j++) {
            EventLog *log = &reader->logs[j];
            if (log->type == events.items[i].type &&
                concerns(reader, &events.items[i], log->subject)) {
                log_event(reader, log, &events.items[i]);
            }
        }
    }
}

/* Reading. */

static const cJSON *traced_tick(const QuantityQuery *query) {
    QuantityReader *reader = query->reader;
    if (reader->tick == NULL) {
        reader->tick = trace_world(reader->world, reader->events, &reader->names);
    }
    return reader->tick;
}

static Reading *add_reading(const QuantityQuery *query) {
    Readings *readings = query->readings;
    readings->items =
        memory_reserve(readings->items, &readings->capacity, readings->count + 1, sizeof(Reading));
    readings->items[readings->count] = (Reading){0};
    return &readings->items[readings->count++];
}

static bool read_number(const QuantityQuery *query, double number) {
    add_reading(query)->number = number;
    return true;
}

static double number_of(const cJSON *value) {
    return cJSON_IsBool(value) ? cJSON_IsTrue(value) : strtod(value->valuestring, NULL);
}

static bool refuse_field(const QuantityQuery *query) {
    return error_set(query->error, "found no %s", query->quantity->field);
}

static bool read_field(const QuantityQuery *query, const cJSON *object) {
    const Quantity *quantity = query->quantity;
    const cJSON *value = cJSON_GetObjectItem(object, quantity->field);

    /* Other words are left out when they are `none`, but a style only where there are no styles. */
    if (value == NULL && (quantity->type != VALUE_WORD || strcmp(quantity->field, "style") == 0)) {
        return refuse_field(query);
    }
    if (quantity->type != VALUE_WORD) {
        return read_number(query, number_of(value));
    }
    text_copy(add_reading(query)->word, NAME_SIZE, value != NULL ? value->valuestring : "none");
    return true;
}

static bool has_word(const cJSON *item, const char *key, const char *word) {
    const cJSON *value = cJSON_GetObjectItem(item, key);
    return value != NULL && text_equal_folded(value->valuestring, word);
}

static const cJSON *first_item(const QuantityQuery *query, const Subject *subject) {
    return cJSON_GetObjectItem(traced_tick(query), subject->list)->child;
}

static const cJSON *find(const QuantityQuery *query, const Subject *subject) {
    const cJSON *item = first_item(query, subject);
    while (item != NULL && !has_word(item, "name", subject->name)) {
        item = item->next;
    }
    return item;
}

static bool is_there(const QuantityQuery *query, const Subject *subject) {
    if (find(query, subject) != NULL) {
        return true;
    }
    if (world_tick(query->reader->world) == 0 && strcmp(subject->list, "snakes") == 0) {
        *query->hint =
            "; a snake that the game spawns first shows at tick 1, or a tick after its `join`";
    }
    return error_set(query->error, "%s is not there", subject->name);
}

static Vec position_of(const cJSON *item) {
    return (Vec){(Fixed)lround(number_of(cJSON_GetObjectItem(item, "x")) * FIXED_ONE),
                 (Fixed)lround(number_of(cJSON_GetObjectItem(item, "y")) * FIXED_ONE)};
}

static bool read_distance(const QuantityQuery *query) {
    const Quantity *quantity = query->quantity;
    if (!is_there(query, &quantity->subject) || !is_there(query, &quantity->other)) {
        return false;
    }
    Arena arena = rules_arena(world_rules(query->reader->world));
    Vec gap = arena_delta(&arena, position_of(find(query, &quantity->subject)),
                          position_of(find(query, &quantity->other)));
    return read_number(query, round(hypot(gap.x, gap.y) * 1000 / FIXED_ONE) / 1000);
}

/* An empty list has no value, so that a claim about all of it cannot hold by accident. */
static bool has_items(const QuantityQuery *query) {
    const Subject *subject = &query->quantity->subject;
    return first_item(query, subject) != NULL ||
           error_set(query->error, "there are no %s", subject->list);
}

static bool read_every(const QuantityQuery *query) {
    const cJSON *item = first_item(query, &query->quantity->subject);
    while (item != NULL && read_field(query, item)) {
        item = item->next;
    }
    return item == NULL;
}

static bool read_extreme(const QuantityQuery *query, double (*pick)(double, double)) {
    double extreme = NAN;
    for (const cJSON *item = first_item(query, &query->quantity->subject); item != NULL;
         item = item->next) {
        const cJSON *value = cJSON_GetObjectItem(item, query->quantity->field);
        extreme = value != NULL ? pick(extreme, number_of(value)) : extreme;
    }
    return isnan(extreme) ? refuse_field(query) : read_number(query, extreme);
}

static bool read_count(const QuantityQuery *query) {
    const Subject *subject = &query->quantity->subject;
    uint32_t count = 0;
    for (const cJSON *item = first_item(query, subject); item != NULL; item = item->next) {
        count +=
            query->quantity->probe == PROBE_LIST_COUNT || has_word(item, "kind", subject->name);
    }
    return read_number(query, count);
}

static bool read_event(const QuantityQuery *query) {
    const Quantity *quantity = query->quantity;
    const EventLog *log = find_log(query->reader, quantity);
    CHECK(log != NULL);
    if (quantity->probe == PROBE_EVENT_COUNT) {
        return read_number(query, log->count);
    }
    if (log->count >= max_u32(quantity->ordinal, 1)) {
        return read_field(query, quantity->ordinal > 0 ? log->earliest[quantity->ordinal - 1]
                                                       : log->latest);
    }
    const char *type = event_type_name(log->type);
    const char *whose = quantity->subject.list != NULL ? " of " : "";
    if (log->count == 0) {
        return error_set(query->error, "there has been no %s event%s%s", type, whose,
                         quantity->subject.name);
    }
    return error_set(query->error, "there %s been only %u %s %s%s%s",
                     log->count == 1 ? "has" : "have", log->count, type,
                     log->count == 1 ? "event" : "events", whose, quantity->subject.name);
}

static bool read_probe(const QuantityQuery *query) {
    const Quantity *quantity = query->quantity;
    const Subject *subject = &quantity->subject;
    switch (quantity->probe) {
    case PROBE_TOP:
        return read_field(query, traced_tick(query));
    case PROBE_ROUND:
        return read_field(query, cJSON_GetObjectItem(traced_tick(query), "round"));
    case PROBE_NAMED:
        return is_there(query, subject) && read_field(query, find(query, subject));
    case PROBE_PRESENT:
        return read_number(query, find(query, subject) != NULL);
    case PROBE_DISTANCE:
        return read_distance(query);
    case PROBE_EVERY:
        return has_items(query) && read_every(query);
    case PROBE_LEAST:
        return has_items(query) && read_extreme(query, fmin);
    case PROBE_GREATEST:
        return has_items(query) && read_extreme(query, fmax);
    case PROBE_LIST_COUNT:
    case PROBE_KIND_COUNT:
        return read_count(query);
    case PROBE_EVENT_COUNT:
    case PROBE_EVENT_FIELD:
        return read_event(query);
    }
    return false;
}

bool quantity_reader_read(QuantityReader *reader, const Quantity *quantity, Readings *readings,
                          Error *error) {
    const char *hint = "";
    readings->count = 0;
    return read_probe(&(QuantityQuery){reader, quantity, readings, error, &hint}) ||
           error_set(error, "%s at tick %u%s", error->text, world_tick(reader->world), hint);
}
