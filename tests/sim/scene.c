#include "tests/sim/scene.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void apply_settings(Rules *rules, const char *settings) {
    char name[64];
    char value[32];
    for (int used = 0; sscanf(settings, " %63[^=]=%31s%n", name, value, &used) == 2;
         settings += used) {
        Error error;
        if (!rules_parse(rules, name, value, &error)) {
            fail_msg("%s", error.text);
        }
    }
}

Rules rules_with(const char *settings) {
    Rules rules = rules_default();
    apply_settings(&rules, settings);
    return rules;
}

World *live_world(uint64_t seed, const char *settings) {
    return world_create(&(WorldDef){.rules = rules_with(settings), .seed = seed});
}

World *stage(const char *settings) {
    WorldDef def = {.rules = rules_with("arena_width=4000 arena_height=4000"), .spawns_off = true};
    apply_settings(&def.rules, settings);
    return world_create(&def);
}

static Fixed fixed(double value) {
    return (Fixed)lround(value * FIXED_ONE);
}

Vec at(double x, double y) {
    return (Vec){fixed(x), fixed(y)};
}

double units(Fixed value) {
    return (double)value / FIXED_ONE;
}

double distance_between(const World *world, Vec a, Vec b) {
    Arena arena = rules_arena(world_rules(world));
    return units(vec_length(arena_delta(&arena, a, b)));
}

static void expect_placed(bool placed, const Error *error) {
    if (!placed) {
        fail_msg("%s", error->text);
    }
}

void put_snake(World *world, Seat seat, Vec position, double angle, double length) {
    SnakeDef def = {{position, angle_from_degrees(fixed(angle))}, fixed(length), 0};
    Error error;
    expect_placed(world_place_snake(world, seat, seat + 1U, &def, &error), &error);
}

EntityId put_prop(World *world, PropKind kind, Vec position, double radius) {
    Error error;
    EntityId id = world_place_prop(world, &(PropDef){kind, position, fixed(radius)}, &error);
    expect_placed(id != 0, &error);
    return id;
}

static EntityId put_defined(World *world, const CreatureDef *def) {
    Error error;
    EntityId id = world_place_creature(world, def, &error);
    expect_placed(id != 0, &error);
    return id;
}

EntityId put_creature(World *world, CreatureKind kind, Vec position) {
    CreatureDef def = creature_def(kind, position);
    return put_defined(world, &def);
}

EntityId put_bait(World *world, Vec position) {
    CreatureDef def = creature_def(CREATURE_MOUSE, position);
    def.traits.speed = world_rules(world)->tier_speed;
    def.traits.awareness = 0;
    def.traits.pause_time = FIXED(100000);
    return put_defined(world, &def);
}

Events step(World *world) {
    return world_step(world, NULL, 0);
}

Events steer(World *world, Seat seat, double angle) {
    return world_step(world, &(Command){COMMAND_STEER, seat, angle_from_degrees(fixed(angle)), 0},
                      1);
}

Events join(World *world, Seat seat) {
    return world_step(world, &(Command){COMMAND_JOIN, seat, 0, seat + 1U}, 1);
}

Events leave(World *world, Seat seat) {
    return world_step(world, &(Command){COMMAND_LEAVE, seat, 0, 0}, 1);
}

static Events step_each(World *world, Command (*command_for)(World *world, Seat seat)) {
    static Command commands[SEATS_MAX];
    Seat seats = (Seat)rules_seats(world_rules(world));
    for (Seat seat = 0; seat < seats; seat++) {
        commands[seat] = command_for(world, seat);
    }
    return world_step(world, commands, seats);
}

static Command joining(__attribute__((unused)) World *world, Seat seat) {
    return (Command){COMMAND_JOIN, seat, 0, seat + 1U};
}

void join_all(World *world) {
    step_each(world, joining);
}

static Command chasing(World *world, Seat seat) {
    const View *view = world_view_from(world, seat);
    Arena arena = rules_arena(world_rules(world));
    Vec head = view->self.head.position;
    Vec way = vec_sub((Vec){0}, head);
    for (uint32_t i = 0; i < view->creature_count; i++) {
        Vec offset = arena_delta(&arena, head, view->creatures[i].position);
        way = i == 0 || vec_length_squared(offset) < vec_length_squared(way) ? offset : way;
    }
    return (Command){COMMAND_STEER, seat, vec_angle(way), 0};
}

Events step_chasing(World *world) {
    return step_each(world, chasing);
}

static Command circling(World *world, Seat seat) {
    return (Command){COMMAND_STEER, seat,
                     angle_add(snake_in(world, seat).head.angle, ANGLE_QUARTER), 0};
}

Events step_circling(World *world) {
    return step_each(world, circling);
}

uint32_t run(World *world, uint32_t ticks, EventType counted) {
    uint32_t count = 0;
    while (ticks-- > 0) {
        Events events = step(world);
        for (uint32_t i = 0; i < events.count; i++) {
            count += events.items[i].type == counted;
        }
    }
    return count;
}

const Event *find_event(Events events, EventType type) {
    for (uint32_t i = 0; i < events.count; i++) {
        if (events.items[i].type == type) {
            return &events.items[i];
        }
    }
    return NULL;
}

Event run_until(World *world, EventType type, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        const Event *event = find_event(step(world), type);
        if (event != NULL) {
            return *event;
        }
    }
    fail_msg("no %s event within %u ticks", event_type_name(type), ticks);
    return (Event){0};
}

SnakeInfo snake_in(const World *world, Seat seat) {
    return world_inspect_snake(world, seat);
}

CreatureInfo creature_with_id(const World *world, EntityId id) {
    for (uint32_t i = 0; i < world_creature_count(world); i++) {
        if (world_inspect_creature(world, i).id == id) {
            return world_inspect_creature(world, i);
        }
    }
    return (CreatureInfo){0};
}

uint32_t count_creatures_of(const World *world, Seat owner) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < world_creature_count(world); i++) {
        count += world_inspect_creature(world, i).owner == owner;
    }
    return count;
}

uint32_t count_props(World *world, PropKind kind) {
    const View *view = world_view_all(world);
    uint32_t count = 0;
    for (uint32_t i = 0; i < view->prop_count; i++) {
        count += view->props[i].kind == kind;
    }
    return count;
}

uint8_t *save_of(const World *world, size_t *size) {
    *size = world_save(world, NULL, 0);
    uint8_t *bytes = malloc(*size);
    assert_int_equal(world_save(world, bytes, *size), *size);
    return bytes;
}

typedef struct Edit {
    const char *entity, *name;
    uint32_t value;
    uint8_t *bytes;
    bool done;
} Edit;

static void edit_field(const WorldField *field, void *context) {
    Edit *edit = context;
    if (!edit->done && strcmp(field->entity, edit->entity) == 0 &&
        strcmp(field->name, edit->name) == 0) {
        for (size_t i = 0; i < sizeof edit->value; i++) {
            edit->bytes[field->offset + i] = (uint8_t)(edit->value >> (8 * i));
        }
        edit->done = true;
    }
}

World *reload_with(World *world, const char *entity, const char *name, uint32_t value) {
    size_t size = 0;
    Edit edit = {entity, name, value, save_of(world, &size), false};
    if (entity != NULL) {
        world_visit_fields(world, edit_field, &edit);
        assert_true(edit.done);
    }
    world_destroy(world);
    Error error;
    World *loaded = world_load(edit.bytes, size, &error);
    free(edit.bytes);
    expect_placed(loaded != NULL, &error);
    return loaded;
}

World *reload(World *world) {
    return reload_with(world, NULL, NULL, 0);
}
