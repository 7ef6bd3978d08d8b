#include "tools/sim/difference.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { FIELDS_SHOWN = 12 };

typedef struct Fields {
    WorldField *items;
    uint32_t count, capacity;
} Fields;

typedef struct Mismatch {
    WorldField ours, theirs;
} Mismatch;

const char *name_of_field_owner(const WorldField *field, const World *world, const Names *names) {
    if (strcmp(field->entity, "snake") == 0) {
        return name_of_player(names, world_standing(world, (Seat)field->id).player);
    }
    return name_of_entity(names, field->id);
}

static void collect(const WorldField *field, void *context) {
    Fields *fields = context;
    fields->items =
        memory_reserve(fields->items, &fields->capacity, fields->count + 1, sizeof *field);
    fields->items[fields->count++] = *field;
}

static int compare_owners(const WorldField *a, const WorldField *b) {
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id) : strcmp(a->entity, b->entity);
}

static int compare_places(const void *first, const void *second) {
    const WorldField *a = first;
    const WorldField *b = second;
    int order = compare_owners(a, b);
    order = order != 0 ? order : strcmp(a->name, b->name);
    return order != 0 ? order : (a->index > b->index) - (a->index < b->index);
}

static void print_owner(const WorldField *field, const World *world, const Names *names) {
    const char *name = name_of_field_owner(field, world, names);
    bool is_snake = strcmp(field->entity, "snake") == 0;
    printf("  %s", field->entity);
    if (name != NULL) {
        printf(" %s", name);
    } else if (is_snake || field->id != 0) {
        printf(" %s%" PRIu32, is_snake ? "in seat " : "", field->id);
    }
}

/* With enough decimals to show one bit. */
static void print_value(const WorldField *field) {
    if (field->type == FIELD_DECIMAL) {
        printf("%.4f", (double)field->value / FIXED_ONE);
    } else if (field->type == FIELD_ANGLE) {
        printf("%.3f", (double)angle_to_degrees((Angle)field->value) / FIXED_ONE);
    } else {
        printf("%" PRId64, field->value);
    }
}

static void print_values(const WorldField *a, const WorldField *b, const DiffSide sides[2]) {
    printf(": %s", a->name);
    if (a->index >= 0) {
        printf("[%" PRId32 "]", a->index);
    }
    printf(" is ");
    print_value(a);
    printf(" %s and ", sides[0].label);
    print_value(b);
    printf(" %s\n", sides[1].label);
}

/* A list, such as a trail, is worth one line however many of its items differ. */
static bool continues_list(const WorldField *field, const WorldField *last_shown) {
    return last_shown != NULL && field->index >= 0 && last_shown->index >= 0 &&
           compare_owners(field, last_shown) == 0;
}

static int compare_offsets(const void *first, const void *second) {
    const WorldField *a = first;
    const WorldField *b = second;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

/* Fields that share a name keep their order, and so are paired one by one. */
static int compare_fields(const void *a, const void *b) {
    int order = compare_places(a, b);
    return order != 0 ? order : compare_offsets(a, b);
}

static Fields sorted_fields(const World *world) {
    Fields fields = {0};
    world_visit_fields(world, collect, &fields);
    qsort(fields.items, fields.count, sizeof(WorldField), compare_fields);
    return fields;
}

/* In the order of a's save. A field that only one world has is none: its list's count differs. */
static Mismatch *find_mismatches(const World *a, const World *b, uint32_t *count) {
    Fields ours = sorted_fields(a);
    Fields theirs = sorted_fields(b);
    Mismatch *mismatches = memory_new(ours.count, sizeof *mismatches);
    *count = 0;
    for (uint32_t i = 0, j = 0; i < ours.count && j < theirs.count;) {
        int order = compare_places(&ours.items[i], &theirs.items[j]);
        if (order == 0 && ours.items[i].value != theirs.items[j].value) {
            mismatches[(*count)++] = (Mismatch){ours.items[i], theirs.items[j]};
        }
        i += order <= 0;
        j += order >= 0;
    }
    qsort(mismatches, *count, sizeof *mismatches, compare_offsets);
    free(ours.items);
    free(theirs.items);
    return mismatches;
}

bool print_world_difference(const World *a, const World *b, const DiffSide sides[2]) {
    uint32_t count;
    Mismatch *mismatches = find_mismatches(a, b, &count);
    uint32_t shown = 0;
    const WorldField *last_shown = NULL;
    for (uint32_t i = 0; i < count && shown < FIELDS_SHOWN; i++) {
        if (!continues_list(&mismatches[i].ours, last_shown)) {
            last_shown = &mismatches[i].ours;
            print_owner(last_shown, a, sides[0].names);
            print_values(last_shown, &mismatches[i].theirs, sides);
            shown++;
        }
    }
    if (count > shown) {
        printf("  and %" PRIu32 " more %s\n", count - shown,
               count - shown == 1 ? "field" : "fields");
    }
    free(mismatches);
    return count > 0;
}

void print_saved_difference(const World *a, const World *b, const DiffSide sides[2]) {
    printf("in the worlds saved at tick %" PRIu32 ":\n", world_tick(a));
    if (!print_world_difference(a, b, sides)) {
        printf("  every field agrees again; a replay made with --record-full would name it\n");
    }
}

static bool same_command(const Command *a, const Command *b) {
    return a->type == b->type && a->seat == b->seat &&
           (a->type != COMMAND_STEER || a->target == b->target) &&
           (a->type != COMMAND_JOIN || a->player == b->player);
}

int64_t commands_differ_at(Step a, Step b) {
    uint32_t shared = min_u32(a.command_count, b.command_count);
    uint32_t i = 0;
    while (i < shared && same_command(&a.commands[i], &b.commands[i])) {
        i++;
    }
    return i == shared && a.command_count == b.command_count ? -1 : (int64_t)i;
}

static bool same_event(const Event *a, const Event *b) {
    return a->type == b->type && a->seat == b->seat && a->other_seat == b->other_seat &&
           a->entity == b->entity && a->cause == b->cause && vec_equal(a->position, b->position) &&
           a->amount == b->amount;
}

int64_t events_differ_at(Events a, Events b) {
    uint32_t shared = min_u32(a.count, b.count);
    uint32_t i = 0;
    while (i < shared && same_event(&a.items[i], &b.items[i])) {
        i++;
    }
    return i == shared && a.count == b.count ? -1 : (int64_t)i;
}

void print_command(Step step, uint32_t index, PlayerId seated, const DiffSide *side) {
    if (index >= step.command_count) {
        printf("  no such command %s\n", side->label);
        return;
    }
    const Command *command = &step.commands[index];
    const char *name =
        name_of_player(side->names, command->type == COMMAND_JOIN ? command->player : seated);
    printf("  snake %s%s(seat %u): ", name != NULL ? name : "", name != NULL ? " " : "",
           command->seat);
    if (command->type == COMMAND_STEER) {
        printf("steer to %.2f", (double)angle_to_degrees(command->target) / FIXED_ONE);
    } else if (command->type == COMMAND_JOIN) {
        printf("join as player %" PRIu32, command->player);
    } else {
        printf("%s", command->type == COMMAND_LEAVE ? "leave" : "an unknown command");
    }
    printf(" %s\n", side->label);
}

void print_event(Events events, uint32_t index, const DiffSide *side) {
    if (index >= events.count) {
        printf("  no such event %s\n", side->label);
        return;
    }
    const Event *event = &events.items[index];
    printf("  event %s: seats %d and %d, entity %" PRIu32 ", cause %s, amount %" PRIu32
           ", at %.4f %.4f %s\n",
           event_type_name(event->type), (int16_t)event->seat, (int16_t)event->other_seat,
           event->entity, death_cause_name(event->cause), event->amount,
           (double)event->position.x / FIXED_ONE, (double)event->position.y / FIXED_ONE,
           side->label);
}
