/* Creating, copying, stepping, saving and loading. */
#include <stdlib.h>
#include <string.h>

#include "library/handle.h"

enum { WORD_SIZE = 64 };

static const char BLANKS[] = " \t";
static const char SEPARATORS[] = " \t\r\n,";

/* Far more turns than anybody means, and few enough to round exactly. */
static const double DEGREES_MAX = 1e12;

const char *ratsnake_version(void) {
    return RATSNAKE_VERSION;
}

uint32_t ratsnake_rules_revision(void) {
    return edition_revision(EDITION_FIRST);
}

uint32_t ratsnake_edition_revision(uint32_t edition) {
    return edition_revision((int32_t)edition);
}

/* Takes the world, or reports the error if there is none. */
static RatsnakeWorld *wrap(World *world, const Error *error, RatsnakeError *report) {
    RatsnakeWorld *handle = world != NULL ? calloc(1, sizeof *handle) : NULL;
    if (handle != NULL) {
        handle->world = world;
        handle->screen_seat = SEAT_NONE;
        return handle;
    }
    world_destroy(world);
    handle_refuse(report, "%s",
                  error->text[0] != '\0' ? error->text : "there is not enough memory");
    return NULL;
}

/* Moves `*text` past a word and the blanks after it. False if it is empty or too long. */
static bool take_word(const char **text, char word[WORD_SIZE]) {
    size_t length = strcspn(*text, " \t\r\n,=");
    if (length == 0 || length >= WORD_SIZE) {
        return false;
    }
    memcpy(word, *text, length);
    word[length] = '\0';
    *text += length + strspn(*text + length, BLANKS);
    return true;
}

static bool take_rule(const char **text, RuleChanges *changes, Error *error) {
    const char *start = *text;
    char name[WORD_SIZE];
    char value[WORD_SIZE];
    if (take_word(text, name) && **text == '=') {
        *text += 1 + strspn(*text + 1, BLANKS);
        if (take_word(text, value)) {
            return rule_changes_parse(changes, name, value, error);
        }
    }
    return error_set(error, "expected a rule such as seats=4 at \"%.40s\"", start);
}

static bool parse_rules(const char *text, Rules *rules, Error *error) {
    RuleChanges changes = {0};
    while (text != NULL && *(text += strspn(text, SEPARATORS)) != '\0') {
        if (!take_rule(&text, &changes, error)) {
            return false;
        }
    }
    *rules = rule_changes_apply(&changes, EDITION_FIRST);
    return rules_check(rules, error);
}

RatsnakeWorld *ratsnake_create(uint64_t seed, const char *rules, RatsnakeError *error) {
    WorldDef def = {.seed = seed};
    Error reason = {0};
    World *world = parse_rules(rules, &def.rules, &reason) ? world_create(&def) : NULL;
    return wrap(world, &reason, error);
}

RatsnakeWorld *ratsnake_copy(const RatsnakeWorld *world, RatsnakeError *error) {
    if (!is_whole_world(world)) {
        handle_refuse(error, world == NULL
                                 ? "the world is NULL"
                                 : "a view cannot be copied, since a world holds what it hides");
        return NULL;
    }
    return wrap(world_copy(world->world), &(Error){0}, error);
}

void ratsnake_destroy(RatsnakeWorld *world) {
    if (is_whole_world(world)) {
        world_destroy(world->world);
        free(world->commands);
        free(world->views);
        free(world);
    }
}

static bool convert(const RatsnakeWorld *handle, const RatsnakeCommand *given, Command *command) {
    if (!is_seat(handle, given->seat)) {
        return false;
    }
    *command = (Command){.type = COMMAND_LEAVE, .seat = (Seat)given->seat};
    if (given->type == RATSNAKE_JOIN) {
        command->type = COMMAND_JOIN;
        command->player = command->seat + 1U;
        return true;
    }
    if (given->type == RATSNAKE_STEER && given->target > -DEGREES_MAX &&
        given->target < DEGREES_MAX) {
        command->type = COMMAND_STEER;
        command->target = (Angle)round_to_whole(given->target * ANGLE_FULL / 360);
        return true;
    }
    return given->type == RATSNAKE_LEAVE;
}

static bool make_room(RatsnakeWorld *handle, size_t count) {
    if (count <= handle->command_capacity) {
        return true;
    }
    Command *commands = count < UINT32_MAX ? calloc(count, sizeof *commands) : NULL;
    if (commands == NULL) {
        return false;
    }
    free(handle->commands);
    handle->commands = commands;
    handle->command_capacity = count;
    return true;
}

bool ratsnake_step(RatsnakeWorld *world, const RatsnakeCommand *commands, size_t count) {
    if (!is_whole_world(world) || (commands == NULL && count > 0) || !make_room(world, count)) {
        return false;
    }
    uint32_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        kept += convert(world, &commands[i], &world->commands[kept]);
    }
    world_step(world->world, world->commands, kept);
    world->screen_seat = SEAT_NONE;
    return true;
}

uint64_t ratsnake_hash(RatsnakeWorld *world) {
    return is_whole_world(world) ? world_hash(world->world) : 0;
}

size_t ratsnake_save(RatsnakeWorld *world, void *bytes, size_t capacity) {
    if (!is_whole_world(world) || (bytes == NULL && capacity > 0)) {
        return 0;
    }
    return world_save(world->world, bytes, capacity);
}

RatsnakeWorld *ratsnake_load(const void *bytes, size_t size, RatsnakeError *error) {
    if (bytes == NULL && size > 0) {
        handle_refuse(error, "the bytes to load are NULL");
        return NULL;
    }
    Error reason = {0};
    return wrap(world_load(bytes, size, &reason), &reason, error);
}
