/* A save is a row of little-endian 32-bit fields: a mark, a version, the rules, and the state. */
#include "sim/body.h"
#include "sim/fields.h"
#include "sim/pens.h"
#include "sim/props.h"

enum {
    SAVE_MARK = 'R' | 'S' << 8 | 'W' << 16 | 'D' << 24,
    /* Format 2 is format 1 with later rules, and the state that goes with them. */
    SAVE_VERSION = 2,
    HEADER_SIZE = 2 * SAVED_FIELD_SIZE
};

/* The description takes a world that it may change, but only a load does. */
static void code_unchanged(Codec *codec, const World *unchanged) {
    World *world = (World *)unchanged;
    codec->field.offset = HEADER_SIZE;
    if (codec->job != CODEC_HASH) {
        fields_code_rules(codec, &world->rules);
    }
    fields_code_origin(codec, &world->seed, &world->spawns_off);
    fields_code_state(codec, world);
}

uint64_t world_hash(const World *world) {
    Codec codec = {.job = CODEC_HASH, .hash = world->rules_hash};
    code_unchanged(&codec, world);
    return random_mix(codec.hash);
}

void world_visit_fields(const World *world, FieldVisitor *visit, void *context) {
    code_unchanged(&(Codec){.job = CODEC_VISIT, .visit = visit, .context = context}, world);
}

size_t world_save(const World *world, uint8_t *bytes, size_t capacity) {
    Codec measure = {.job = CODEC_SAVE};
    code_unchanged(&measure, world);
    if (measure.field.offset <= capacity) {
        code_write_field(bytes, SAVE_MARK);
        bool is_first = rules_revision(&world->rules) == edition_revision(EDITION_FIRST);
        code_write_field(bytes + SAVED_FIELD_SIZE, is_first ? 1 : SAVE_VERSION);
        code_unchanged(&(Codec){.job = CODEC_SAVE, .output = bytes}, world);
    }
    return measure.field.offset;
}

static bool check_header(const uint8_t *bytes, size_t size, Error *error) {
    if (size < HEADER_SIZE || code_read_field(bytes) != SAVE_MARK) {
        return error_set(error, "this is not a saved world");
    }
    uint32_t version = code_read_field(bytes + SAVED_FIELD_SIZE);
    if (version == 0 || version > SAVE_VERSION) {
        return error_set(error,
                         "the saved world has format %u, and this release reads up to format %d",
                         (unsigned)version, SAVE_VERSION);
    }
    return true;
}

static World *load_empty_world(Codec *codec) {
    WorldDef def = {.rules = rules_default()};
    fields_code_rules(codec, &def.rules);
    fields_code_origin(codec, &def.seed, &def.spawns_off);
    if (codec->failed) {
        return NULL;
    }
    if (!rules_check(&def.rules, codec->error)) {
        error_prefix(codec->error, "the saved world is damaged: ");
        return NULL;
    }
    World *world = world_allocate(&def);
    if (world == NULL) {
        error_set(codec->error, "there is not enough memory for the saved world");
    }
    return world;
}

static void restore_what_follows(World *world) {
    for (Seat seat = 0; seat < world->seat_count; seat++) {
        if (world->snakes[seat].alive) {
            grid_add(&world->heads, seat, world->snakes[seat].head.position, (Vec){0});
            body_restore(world, seat);
        }
    }
    for (uint32_t i = 0; i < world->creature_count; i++) {
        if (world->creatures[i].owner != SEAT_NONE) {
            world->quotas[world->creatures[i].owner].present++;
        }
    }
    props_restore(world);
    pens_restore(world);
}

World *world_load(const uint8_t *bytes, size_t size, Error *error) {
    Codec codec = {.job = CODEC_LOAD,
                   .field.offset = HEADER_SIZE,
                   .input = bytes,
                   .size = size,
                   .error = error};
    World *world = check_header(bytes, size, error) ? load_empty_world(&codec) : NULL;
    if (world == NULL) {
        return NULL;
    }
    fields_code_state(&codec, world);
    code_entity(&codec, "world", 0);
    code_require(&codec, codec.field.offset == size, "end");
    if (codec.failed) {
        world_destroy(world);
        return NULL;
    }
    restore_what_follows(world);
    return world;
}
