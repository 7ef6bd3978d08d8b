#include "tools/sim/difference.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"

enum { FIELDS_SHOWN = 12 };

/* A save holds the hunger bar more finely than any other number. */
enum { SAVED_FULL_BAR = 1 << 30 };

typedef struct Fields {
    WorldField *items;
    uint32_t count, capacity;
} Fields;

/* A thing that only one world has stands here by its kind, with NULL for the other world. */
typedef struct Mismatch {
    const WorldField *fields[2];
} Mismatch;

static bool is(const char *text, const char *word) {
    return strcmp(text, word) == 0;
}

static bool is_among(const char *text, const char *const *words) {
    while (*words != NULL && !is(text, *words)) {
        words++;
    }
    return *words != NULL;
}

#define IS_ONE_OF(text, ...) is_among(text, (const char *const[]){__VA_ARGS__, NULL})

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

/* A creature or prop is known by its id alone, since its kind may be what differs. */
static const char *class_of(const WorldField *field) {
    return IS_ONE_OF(field->entity, "rules", "world", "snake") ? field->entity : "thing";
}

static int compare_owners(const WorldField *a, const WorldField *b) {
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id) : strcmp(class_of(a), class_of(b));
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

static const char *name_in_seat(Seat seat, const DiffSide *side) {
    PlayerId player = 0;
    if (side->world != NULL && seat < rules_seats(world_rules(side->world))) {
        player = world_standing(side->world, seat).player;
    } else if (side->frame != NULL && seat < side->frame->seat_count) {
        player = side->frame->standings[seat].player;
    }
    return name_of_player(side->names, player);
}

static void print_seat(Seat seat, const DiffSide *side) {
    const char *name = seat != SEAT_NONE ? name_in_seat(seat, side) : "none";
    if (name != NULL) {
        printf("%s", name);
    } else {
        printf("in seat %u", seat);
    }
}

/* What a trace calls the value, or NULL if it is a number there too. */
static const char *word_for(const WorldField *field, const Names *names) {
    static const char *const PACK_PHASES[] = {"roam", "stalk", "signal", "rush", "rest"};
    const char *name = field->name;
    const RuleInfo *rule = is(field->entity, "rules") ? rule_find(name) : NULL;
    if (rule != NULL) {
        return rule->type == RULE_CHOICE ? rule->choices[field->value] : NULL;
    }
    if (is(name, "kind")) {
        return field->entity;
    }
    if (is(name, "state")) {
        return creature_state_name((CreatureState)field->value);
    }
    if (IS_ONE_OF(name, "cause", "last_cause")) {
        return death_cause_name((DeathCause)field->value);
    }
    if (is(name, "last_style")) {
        return catch_style_name((CatchStyle)field->value);
    }
    if (is(name, "phase")) {
        return field->value == ROUND_PLAYING ? "playing" : "over";
    }
    if (is(name, "pack_phase") && field->value < (int64_t)COUNT_OF(PACK_PHASES)) {
        return PACK_PHASES[field->value];
    }
    if (is(name, "player")) {
        return field->value != 0 ? name_of_player(names, (PlayerId)field->value) : "none";
    }
    if (IS_ONE_OF(name, "alive", "announced", "begun", "detours", "freed", "has_hold", "night",
                  "prize", "reserved", "spawns_off", "stray")) {
        return field->value != 0 ? "true" : "false";
    }
    return NULL;
}

/* Numbers have enough decimals to show one bit. */
static void print_value(const WorldField *field, const DiffSide *side) {
    const char *word = word_for(field, side->names);
    if (word != NULL) {
        printf("%s", word);
    } else if (field->type == FIELD_SEAT) {
        print_seat((Seat)field->value, side);
    } else if (is(field->name, "hunger")) {
        printf("%.10f", (double)field->value / SAVED_FULL_BAR);
    } else if (field->type == FIELD_DECIMAL) {
        printf("%.4f", (double)field->value / FIXED_ONE);
    } else if (field->type == FIELD_ANGLE || is(field->name, "turn")) {
        printf("%.3f", (double)angle_to_degrees((Angle)field->value) / FIXED_ONE);
    } else {
        printf("%" PRId64, field->value);
    }
    printf(" %s", side->label);
}

static bool is_lone(const Mismatch *mismatch) {
    return mismatch->fields[0] == NULL || mismatch->fields[1] == NULL;
}

/* The first world's field, if it has one. */
static const WorldField *field_of(const Mismatch *mismatch) {
    return mismatch->fields[mismatch->fields[0] == NULL];
}

static void print_mismatch(const Mismatch *mismatch, const DiffSide sides[2]) {
    const WorldField *field = field_of(mismatch);
    const DiffSide *side = &sides[mismatch->fields[0] == NULL];
    print_owner(field, side->world, side->names);
    if (is_lone(mismatch)) {
        printf(" is only %s\n", side->label);
        return;
    }
    printf(": %s", field->name);
    if (field->index >= 0) {
        printf("[%" PRId32 "]", field->index);
    }
    printf(" is ");
    print_value(field, &sides[0]);
    printf(" and ");
    print_value(mismatch->fields[1], &sides[1]);
    printf("\n");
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

/* Lone things come first, and the rest in the order of the save. */
static int compare_mismatches(const void *a, const void *b) {
    int order = is_lone(b) - is_lone(a);
    return order != 0 ? order : compare_offsets(field_of(a), field_of(b));
}

/* How many things there are says less than which of them is missing. */
static bool is_worth_showing(const Mismatch *mismatch) {
    const char *name = field_of(mismatch)->name;
    if (is_lone(mismatch)) {
        return is(name, "kind");
    }
    return mismatch->fields[0]->value != mismatch->fields[1]->value &&
           !IS_ONE_OF(name, "creatures", "props");
}

static Mismatch *find_mismatches(Fields ours, Fields theirs, uint32_t *count) {
    Mismatch *mismatches = memory_new((size_t)ours.count + theirs.count, sizeof *mismatches);
    *count = 0;
    for (uint32_t i = 0, j = 0; i < ours.count || j < theirs.count;) {
        int order = i == ours.count ? 1 : -1;
        if (i < ours.count && j < theirs.count) {
            order = compare_places(&ours.items[i], &theirs.items[j]);
        }
        Mismatch pair = {
            {order <= 0 ? &ours.items[i] : NULL, order >= 0 ? &theirs.items[j] : NULL}};
        if (is_worth_showing(&pair)) {
            mismatches[(*count)++] = pair;
        }
        i += order <= 0;
        j += order >= 0;
    }
    qsort(mismatches, *count, sizeof *mismatches, compare_mismatches);
    return mismatches;
}

bool print_world_difference(const World *a, const World *b, const DiffSide sides[2]) {
    const DiffSide worlds[] = {{sides[0].label, sides[0].names, .world = a},
                               {sides[1].label, sides[1].names, .world = b}};
    Fields ours = sorted_fields(a);
    Fields theirs = sorted_fields(b);
    uint32_t count;
    Mismatch *mismatches = find_mismatches(ours, theirs, &count);
    uint32_t shown = 0;
    const WorldField *last_shown = NULL;
    for (uint32_t i = 0; i < count && shown < FIELDS_SHOWN; i++) {
        if (!continues_list(field_of(&mismatches[i]), last_shown)) {
            last_shown = field_of(&mismatches[i]);
            print_mismatch(&mismatches[i], worlds);
            shown++;
        }
    }
    if (count > shown) {
        printf("  and %" PRIu32 " more %s\n", count - shown,
               count - shown == 1 ? "field" : "fields");
    }
    free(mismatches);
    free(ours.items);
    free(theirs.items);
    return count > 0;
}

void print_saved_difference(const World *a, const World *b, const DiffSide sides[2]) {
    printf("in the worlds saved at tick %" PRIu32 ":\n", world_tick(a));
    if (!print_world_difference(a, b, sides)) {
        printf("  every field agrees again; a replay made with --record-full would name it\n");
    }
}

static bool same_command(const Command *a, const Command *b) {
    bool has_number = a->type == COMMAND_JOIN || a->type == COMMAND_CREDIT;
    return a->type == b->type && a->seat == b->seat &&
           (a->type != COMMAND_STEER || a->target == b->target) &&
           (!has_number || a->player == b->player);
}

int64_t commands_differ_at(Step a, Step b) {
    uint32_t shared = min_u32(a.command_count, b.command_count);
    uint32_t i = 0;
    while (i < shared && same_command(&a.commands[i], &b.commands[i])) {
        i++;
    }
    return i == shared && a.command_count == b.command_count ? -1 : (int64_t)i;
}

bool events_are_same(const Event *a, const Event *b) {
    return a->type == b->type && a->seat == b->seat && a->other_seat == b->other_seat &&
           a->entity == b->entity && a->cause == b->cause && vec_equal(a->position, b->position) &&
           a->amount == b->amount && a->style == b->style;
}

int64_t events_differ_at(Events a, Events b) {
    uint32_t shared = min_u32(a.count, b.count);
    uint32_t i = 0;
    while (i < shared && events_are_same(&a.items[i], &b.items[i])) {
        i++;
    }
    return i == shared && a.count == b.count ? -1 : (int64_t)i;
}

void print_command(Step step, uint32_t index, const DiffSide *side) {
    if (index >= step.command_count) {
        printf("  no such command %s\n", side->label);
        return;
    }
    const Command *command = &step.commands[index];
    const char *name = command->type == COMMAND_JOIN ? name_of_player(side->names, command->player)
                                                     : name_in_seat(command->seat, side);
    printf("  snake %s%s(seat %u): ", name != NULL ? name : "", name != NULL ? " " : "",
           command->seat);
    if (command->type == COMMAND_STEER) {
        printf("steer to %.2f", (double)angle_to_degrees(command->target) / FIXED_ONE);
    } else if (command->type == COMMAND_JOIN) {
        printf("join as player %" PRIu32, command->player);
    } else if (command->type == COMMAND_CREDIT) {
        printf("take back %" PRIu32 " points", command->player);
    } else if (command->type == COMMAND_FORFEIT || command->type == COMMAND_AWAIT) {
        printf("%s", command->type == COMMAND_FORFEIT ? "pay for a death" : "wait for a life");
    } else {
        printf("%s", command->type == COMMAND_LEAVE ? "leave" : "an unknown command");
    }
    printf(" %s\n", side->label);
}

static void print_event(Events events, uint32_t index, const DiffSide *side) {
    if (index >= events.count) {
        printf("  no such event %s\n", side->label);
        return;
    }
    const Event *event = &events.items[index];
    printf("  event %s: snake ", event_type_name(event->type));
    print_seat(event->seat, side);
    if (event->other_seat != SEAT_NONE) {
        printf(", rival ");
        print_seat(event->other_seat, side);
    }
    if (event->entity != 0) {
        const char *name = name_of_entity(side->names, event->entity);
        printf(", id %" PRIu32 "%s%s", event->entity, name != NULL ? ", name " : "",
               name != NULL ? name : "");
    }
    if (event->cause != DEATH_NONE) {
        printf(", cause %s", death_cause_name(event->cause));
    }
    if (event->style != STYLE_NONE) {
        printf(", style %s", catch_style_name(event->style));
    }
    printf(", amount %" PRIu32 ", x %.4f, y %.4f %s\n", event->amount,
           (double)event->position.x / FIXED_ONE, (double)event->position.y / FIXED_ONE,
           side->label);
}

bool tick_results_agree(TickResult a, TickResult b) {
    return a.hash == b.hash && events_differ_at(a.events, b.events) < 0;
}

void print_tick_difference(TickResult a, TickResult b, const DiffSide sides[2]) {
    if (a.hash != b.hash) {
        printf("the hash is %016" PRIx64 " %s and %016" PRIx64 " %s\n", a.hash, sides[0].label,
               b.hash, sides[1].label);
    } else {
        printf("the events differ\n");
    }
    int64_t event = events_differ_at(a.events, b.events);
    if (event >= 0) {
        print_event(a.events, (uint32_t)event, &sides[0]);
        print_event(b.events, (uint32_t)event, &sides[1]);
    }
}
