#include "tools/sim/reseating.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "tools/sim/difference.h"
#include "tools/sim/saves.h"

enum { FIELD_SIZE = 4 };

/* A save, on its way to having its seats reversed. The snakes lie in it one after another. */
typedef struct Reseating {
    uint8_t *bytes;
    uint32_t seat_count;
    size_t *ends; /* of each snake's fields */
    size_t start; /* of the first snake's */
} Reseating;

static Seat opposite(Seat seat, uint32_t seat_count) {
    return seat < seat_count ? (Seat)(seat_count - 1 - seat) : seat;
}

static void reseat_field(const WorldField *field, void *context) {
    Reseating *reseating = context;
    if (field->type == FIELD_SEAT) {
        Seat seat = opposite((Seat)field->value, reseating->seat_count);
        reseating->bytes[field->offset] = (uint8_t)seat;
        reseating->bytes[field->offset + 1] = (uint8_t)(seat >> 8);
    }
    if (strcmp(field->entity, "snake") == 0) {
        reseating->start = reseating->start != 0 ? reseating->start : field->offset;
        reseating->ends[field->id] = field->offset + FIELD_SIZE;
    }
}

/* Doing it twice gives the first world again. */
static World *reverse_seats(const World *world, Error *error) {
    size_t size;
    uint32_t count = rules_seats(world_rules(world));
    Reseating old = {save_world(world, &size), count, memory_new(count, sizeof(size_t)), 0};
    world_visit_fields(world, reseat_field, &old);
    uint8_t *bytes = memcpy(memory_new(size, 1), old.bytes, size);
    uint8_t *next = bytes + old.start;
    for (uint32_t seat = count; seat-- > 0;) {
        size_t start = seat > 0 ? old.ends[seat - 1] : old.start;
        memcpy(next, old.bytes + start, old.ends[seat] - start);
        next += old.ends[seat] - start;
    }
    World *reversed = world_load(bytes, size, error);
    free(bytes);
    free(old.bytes);
    free(old.ends);
    return reversed;
}

static void step_reversed(ReseatedStep *reseated, World *reversed, Step step) {
    uint32_t seat_count = rules_seats(world_rules(reversed));
    Command *commands = memory_new(step.command_count, sizeof *commands);
    for (uint32_t i = 0; i < step.command_count; i++) {
        commands[i] = step.commands[i];
        commands[i].seat = opposite(commands[i].seat, seat_count);
    }
    Events events = world_step(reversed, commands, step.command_count);
    free(commands);
    reseated->events = memory_new(events.count, sizeof(Event));
    reseated->event_count = events.count;
    for (uint32_t i = 0; i < events.count; i++) {
        reseated->events[i] = events.items[i];
        reseated->events[i].seat = opposite(events.items[i].seat, seat_count);
        reseated->events[i].other_seat = opposite(events.items[i].other_seat, seat_count);
    }
}

/* Judging. What is new in a world takes its random numbers and its id in the order of the seats.
   That favours nobody, but it does make another world, so it must not be held against a step. */

static bool follows_from_luck(EventType type) {
    return type == EVENT_OBSTACLE || type == EVENT_NEST || type == EVENT_JELLY;
}

/* Within a step, the order of events means nothing. */
static bool match_events(ReseatedStep *reseated, Events events) {
    uint32_t matched = 0;
    bool same = true;
    for (uint32_t i = 0; i < events.count; i++) {
        uint32_t at = matched;
        while (at < reseated->event_count &&
               !events_are_same(&events.items[i], &reseated->events[at])) {
            at++;
        }
        if (at == reseated->event_count) {
            same &= follows_from_luck(events.items[i].type);
            continue;
        }
        reseated->events[at] = reseated->events[matched];
        reseated->events[matched++] = events.items[i];
    }
    for (uint32_t i = matched; i < reseated->event_count; i++) {
        same &= follows_from_luck(reseated->events[i].type);
    }
    return same;
}

static bool snakes_fare_alike(const World *a, const World *b) {
    bool same = true;
    for (uint32_t seat = 0; seat < rules_seats(world_rules(a)) && same; seat++) {
        SnakeInfo ours = world_inspect_snake(a, (Seat)seat);
        SnakeInfo theirs = world_inspect_snake(b, (Seat)seat);
        same = ours.alive == theirs.alive && vec_equal(ours.head.position, theirs.head.position) &&
               ours.length == theirs.length && ours.hunger == theirs.hunger &&
               ours.score == theirs.score &&
               world_self(a, (Seat)seat).respawn_ticks == world_self(b, (Seat)seat).respawn_ticks;
    }
    return same;
}

/* Snakes spawn before anything moves, so where two swap their luck, all that follows may differ. */
static bool may_spawn_several(const World *before, Step step) {
    uint32_t due = 0;
    for (uint32_t seat = 0; seat < rules_seats(world_rules(before)); seat++) {
        due += world_self(before, (Seat)seat).respawn_ticks == 1;
    }
    for (uint32_t i = 0; i < step.command_count; i++) {
        due += step.commands[i].type == COMMAND_JOIN;
    }
    return due > 1;
}

static void fold_luck(const WorldField *field, void *context) {
    uint64_t *digest = context;
    if (strcmp(field->name, "next_id") == 0 || strncmp(field->name, "random_", 7) == 0) {
        *digest = random_mix(*digest + (uint64_t)field->value);
    }
}

static bool drew_anything(const World *before, const World *after) {
    uint64_t digests[2] = {0};
    world_visit_fields(before, fold_luck, &digests[0]);
    world_visit_fields(after, fold_luck, &digests[1]);
    return digests[0] != digests[1];
}

static bool is_fair(ReseatedStep *reseated, const World *before, Step step, const World *after) {
    bool same_events = match_events(reseated, step.events);
    if (same_events && world_hash(reseated->world) == world_hash(after)) {
        return true;
    }
    return drew_anything(before, after) &&
           (may_spawn_several(before, step) ||
            (same_events && snakes_fare_alike(reseated->world, after)));
}

bool reseated_step_take(ReseatedStep *reseated, const World *before, Step step, const World *after,
                        Error *error) {
    *reseated = (ReseatedStep){0};
    World *reversed = reverse_seats(before, error);
    if (reversed == NULL) {
        return false;
    }
    step_reversed(reseated, reversed, step);
    reseated->world = reverse_seats(reversed, error);
    world_destroy(reversed);
    if (reseated->world == NULL) {
        reseated_step_free(reseated);
        return false;
    }
    reseated->is_fair = is_fair(reseated, before, step, after);
    return true;
}

void reseated_step_free(ReseatedStep *reseated) {
    world_destroy(reseated->world);
    free(reseated->events);
    *reseated = (ReseatedStep){0};
}
