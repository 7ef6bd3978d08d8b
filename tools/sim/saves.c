#include "tools/sim/saves.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "config/value.h"
#include "scenario/expectation.h"
#include "tools/sim/difference.h"

uint8_t *save_world(const World *world, size_t *size) {
    *size = world_save(world, NULL, 0);
    uint8_t *bytes = memory_new(*size, 1);
    world_save(world, bytes, *size);
    return bytes;
}

static World *reload_with(const World *world, size_t offset, uint8_t flipped_bits, Error *error) {
    size_t size;
    uint8_t *bytes = save_world(world, &size);
    bytes[offset] ^= flipped_bits;
    World *copy = world_load(bytes, size, error);
    free(bytes);
    return copy;
}

World *reload_world(const World *world, Error *error) {
    return reload_with(world, 0, 0, error);
}

bool flip_parse(void *context, const char *text, Error *error) {
    Flip *flip = context;
    char copy[3 * NAME_SIZE];
    text_copy(copy, sizeof copy, text);
    char *colon = strchr(copy, ':');
    char *dot = colon != NULL ? strchr(colon, '.') : NULL;
    if (dot == NULL) {
        return error_set(error, "expected TICK:ENTITY.FIELD such as 300:ada.hunger, not \"%.60s\"",
                         text);
    }
    *colon = '\0';
    *dot = '\0';
    uint64_t tick = 0;
    bool parsed = value_parse_whole(copy, 1, TICKS_MAX, &tick, error);
    flip->tick = (Tick)tick;
    text_copy(flip->entity, sizeof flip->entity, colon + 1);
    text_copy(flip->field, sizeof flip->field, dot + 1);
    return parsed;
}

typedef struct SaveSearch {
    const Flip *flip;
    const World *world;
    const Names *names;
    Nearest nearest;
    size_t offset;
} SaveSearch;

static void consider_field(const WorldField *field, void *context) {
    SaveSearch *search = context;
    const char *name = name_of_field_owner(field, search->world, search->names);
    bool found = search->nearest.best != NULL && search->nearest.distance == 0;
    if (!found && text_equal_folded(name != NULL ? name : field->entity, search->flip->entity)) {
        nearest_consider(&search->nearest, field->name);
        search->offset = field->offset;
    }
}

World *flip_apply(const Flip *flip, const World *world, const Names *names, Error *error) {
    Names sections = names_in_script(names);
    SaveSearch search = {flip, world, &sections, .nearest.typed = flip->field};
    world_visit_fields(world, consider_field, &search);
    World *copy = NULL;
    if (search.nearest.best == NULL) {
        error_set(error, "nothing is called %s", flip->entity);
    } else if (search.nearest.distance > 0) {
        error_set(error, "%s has no field %s; did you mean %s?", flip->entity, flip->field,
                  search.nearest.best);
    } else {
        copy = reload_with(world, search.offset, 1, error);
        if (copy == NULL) {
            error_prefix(error, "try another tick or field, since with this bit flipped ");
        }
    }
    if (copy == NULL) {
        error_prefix(error, "--flip: at tick %u: ", flip->tick);
    }
    return copy;
}
