#include "scenario/reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/memory.h"
#include "base/text.h"
#include "config/ini.h"
#include "config/value.h"
#include "scenario/keys.h"

enum {
    DEFAULT_SEED = 1,
    DEFAULT_TICKS = 10 * TICKS_PER_SECOND,
    THINGS_MAX = 2 * PLACED_MAX_SPAWNS_OFF,
};

/* Where a section said what, or 0, so that a fault found later can still name its line. */
typedef struct Lines {
    uint32_t heading;
    uint32_t keys[SCENARIO_KEY_COUNT];
} Lines;

typedef struct ScenarioReader {
    const ScenarioContext *context;
    Scenario *scenario;
    SectionType section;
    void *target; /* what the section's keys go into */
    Lines *lines; /* and their lines */

    Lines match_lines, lesson_lines, *snake_lines, *thing_lines;
    RuleChanges rules;
    uint32_t rules_heading, rule_lines[RULE_COUNT];
    uint32_t snake_capacity, snake_line_capacity, thing_capacity, thing_line_capacity;
    uint32_t expectation_capacity, change_capacity;
    uint32_t fault_line;
} ScenarioReader;

/* Reading, line by line. */

bool scenario_allows_in_name(int32_t character) {
    utf8proc_category_t category = utf8proc_category(character);
    return (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_MC) ||
           category == UTF8PROC_CATEGORY_ND || character == '_' || character == '-';
}

static bool is_plain_name(const char *name, uint32_t characters_max) {
    uint32_t count = 0;
    for (; *name != '\0'; count++) {
        utf8proc_int32_t character;
        name += utf8proc_iterate((const uint8_t *)name, -1, &character);
        if (!scenario_allows_in_name(character)) {
            return false;
        }
    }
    return count > 0 && count <= characters_max;
}

static bool check_name(const MatchScript *def, const IniEntry *entry, uint32_t characters_max,
                       Error *error) {
    if (!is_plain_name(entry->label, characters_max)) {
        return error_set(error, "expected [%s.NAME], with up to %u letters, digits, _ or -",
                         entry->section, characters_max);
    }
    bool taken = false;
    for (uint32_t i = 0; i < def->snake_count; i++) {
        taken |= text_equal_folded(def->snakes[i].name, entry->label);
    }
    for (uint32_t i = 0; i < def->thing_count; i++) {
        taken |= text_equal_folded(def->things[i].name, entry->label);
    }
    return !taken || error_set(error, "something is already called %s", entry->label);
}

static void enter(ScenarioReader *reader, SectionType section, void *target, Lines *lines) {
    reader->section = section;
    reader->target = target;
    reader->lines = lines;
}

static bool begin_snake(ScenarioReader *reader, const IniEntry *entry, Error *error) {
    MatchScript *def = &reader->scenario->match;
    if (def->snake_count == SEATS_MAX) {
        return error_set(error, "a scenario holds at most %d snakes", SEATS_MAX);
    }
    if (!check_name(def, entry, NAME_CHARACTERS_MAX, error)) {
        return false;
    }
    uint32_t index = def->snake_count++;
    def->snakes =
        memory_reserve(def->snakes, &reader->snake_capacity, index + 1, sizeof(ScriptedSnake));
    reader->snake_lines =
        memory_reserve(reader->snake_lines, &reader->snake_line_capacity, index + 1, sizeof(Lines));
    def->snakes[index] = (ScriptedSnake){.skill = BOT_SKILL_MAX};
    text_copy(def->snakes[index].name, NAME_SIZE, entry->label);
    reader->snake_lines[index] = (Lines){.heading = entry->line};
    enter(reader, SECTION_SNAKE, &def->snakes[index], &reader->snake_lines[index]);
    return true;
}

static bool begin_thing(ScenarioReader *reader, const IniEntry *entry, ScriptedThing thing,
                        Error *error) {
    MatchScript *def = &reader->scenario->match;
    if (def->thing_count == THINGS_MAX) {
        return error_set(error, "a scenario places at most %d things", THINGS_MAX);
    }
    if (!check_name(def, entry, INI_SECTION_MAX, error)) {
        return false;
    }
    uint32_t index = def->thing_count++;
    def->things = memory_reserve(def->things, &reader->thing_capacity, index + 1, sizeof thing);
    reader->thing_lines =
        memory_reserve(reader->thing_lines, &reader->thing_line_capacity, index + 1, sizeof(Lines));
    text_copy(thing.name, NAME_SIZE, entry->label);
    def->things[index] = thing;
    reader->thing_lines[index] = (Lines){.heading = entry->line};
    enter(reader, thing.is_prop ? SECTION_PROP : SECTION_CREATURE, &def->things[index],
          &reader->thing_lines[index]);
    return true;
}

static bool begin_lesson(ScenarioReader *reader, const IniEntry *entry, Error *error) {
    LessonDef *lesson = &reader->scenario->lesson;
    if (reader->lesson_lines.heading != 0) {
        return error_set(error, "there is already a lesson on line %u",
                         reader->lesson_lines.heading);
    }
    if (!is_plain_name(entry->label, LESSON_NAME_SIZE) ||
        !text_copy(lesson->name, sizeof lesson->name, entry->label)) {
        return error_set(error,
                         "expected [lesson.NAME], with up to %d bytes of letters, digits, _ or -",
                         LESSON_NAME_SIZE - 1);
    }
    reader->lesson_lines.heading = entry->line;
    enter(reader, SECTION_LESSON, lesson, &reader->lesson_lines);
    return true;
}

static bool is_section(Nearest *nearest, const char *name) {
    nearest_consider(nearest, name);
    return strcmp(nearest->typed, name) == 0;
}

static bool begin_section(ScenarioReader *reader, const IniEntry *entry, Error *error) {
    Nearest nearest = {.typed = entry->section};
    if (is_section(&nearest, "snake")) {
        return begin_snake(reader, entry, error);
    }
    if (is_section(&nearest, "lesson")) {
        return begin_lesson(reader, entry, error);
    }
    for (CreatureKind kind = 0; kind < CREATURE_KIND_COUNT; kind++) {
        if (is_section(&nearest, creature_kind_name(kind))) {
            ScriptedThing creature = {.creature = creature_def(kind, (Vec){0})};
            return begin_thing(reader, entry, creature, error);
        }
    }
    for (PropKind kind = 0; kind < PROP_KIND_COUNT; kind++) {
        if (kind != PROP_HEADSTONE && is_section(&nearest, prop_kind_name(kind))) {
            return begin_thing(reader, entry, (ScriptedThing){.is_prop = true, .prop.kind = kind},
                               error);
        }
    }
    if (is_section(&nearest, "match")) {
        reader->match_lines.heading = entry->line;
        enter(reader, SECTION_MATCH, reader->scenario, &reader->match_lines);
    } else if (is_section(&nearest, "rules")) {
        reader->rules_heading = entry->line;
        reader->section = SECTION_RULES;
    } else if (is_section(&nearest, "expect")) {
        reader->section = SECTION_EXPECT;
    } else if (is_section(&nearest, "seats")) {
        reader->section = SECTION_SEATS;
    } else {
        return error_set(error, "unknown section [%s]; did you mean %s?", entry->section,
                         nearest.best);
    }
    return entry->label[0] == '\0' || error_set(error, "[%s] takes no name", entry->section);
}

static bool note_line(uint32_t *line, const IniEntry *entry, Error *error) {
    if (*line != 0) {
        return error_set(error, "%s is already set on line %u", entry->key, *line);
    }
    *line = entry->line;
    return true;
}

static uint32_t *rule_line(ScenarioReader *reader, const RuleInfo *rule) {
    return &reader->rule_lines[rule->offset / sizeof(int32_t)];
}

static bool read_rule(ScenarioReader *reader, const IniEntry *entry, Error *error) {
    return rule_changes_parse(&reader->rules, entry->key, entry->value, error) &&
           note_line(rule_line(reader, rule_find(entry->key)), entry, error);
}

static bool read_key(ScenarioReader *reader, const IniEntry *entry, Error *error) {
    int index = scenario_key_find(reader->section, entry->key, error);
    if (index < 0) {
        return false;
    }
    const ScenarioKey *key = &SCENARIO_KEYS[index];
    uint32_t *line = &reader->lines->keys[index];
    bool goes_on = *line != 0 && strcmp(key->name, "steer") == 0;
    if (!goes_on && !note_line(line, entry, error)) {
        return false;
    }
    return key->parse(entry->value, (char *)reader->target + key->offset, error) ||
           error_prefix(error, "%s: ", key->name);
}

/* The line is put together again, since its = may have been part of a >= or an ==. */
static bool read_expectation(ScenarioReader *reader, const IniEntry *entry, Error *error) {
    Scenario *scenario = reader->scenario;
    if (scenario->expectation_count == EXPECTATIONS_MAX) {
        return error_set(error, "a scenario holds at most %d expectations", EXPECTATIONS_MAX);
    }
    scenario->expectations = memory_reserve(scenario->expectations, &reader->expectation_capacity,
                                            scenario->expectation_count + 1, sizeof(Expectation));
    Expectation *expectation = &scenario->expectations[scenario->expectation_count++];
    *expectation = (Expectation){.line = entry->line};
    const char *value = entry->value != NULL ? entry->value : "";
    const char *before = strchr("<>!", entry->key[strlen(entry->key) - 1]) != NULL ? "=" : " =";
    int length = snprintf(expectation->text, sizeof expectation->text, "%s%s%s%s", entry->key,
                          entry->value != NULL ? before : "",
                          value[0] == '=' || value[0] == '\0' ? "" : " ", value);
    return length < EXPECTATION_TEXT_SIZE ||
           error_set(error, "an expectation is at most %d bytes long", EXPECTATION_TEXT_SIZE - 1);
}

static bool read_seat_change(ScenarioReader *reader, const IniEntry *entry, Error *error) {
    MatchScript *def = &reader->scenario->match;
    SavedStart *saved = &def->saved;
    SeatChange change = {.line = entry->line};
    if (!seat_change_parse(entry->key, entry->value, def, &change, error)) {
        return false;
    }
    if (saved->change_count > 0 && change.tick < saved->changes[saved->change_count - 1].tick) {
        return error_set(error, "ticks must not fall, but %u follows %u", change.tick,
                         saved->changes[saved->change_count - 1].tick);
    }
    saved->changes = memory_reserve(saved->changes, &reader->change_capacity,
                                    saved->change_count + 1, sizeof change);
    saved->changes[saved->change_count++] = change;
    return true;
}

static bool read_entry(void *context, const IniEntry *entry, Error *error) {
    ScenarioReader *reader = context;
    if (entry->key == NULL) {
        return begin_section(reader, entry, error);
    }
    if (reader->section == SECTION_EXPECT) {
        return read_expectation(reader, entry, error);
    }
    if (entry->value == NULL) {
        return error_set(error, "expected `key = value`, not \"%.60s\"", entry->key);
    }
    if (reader->section == SECTION_SEATS) {
        return read_seat_change(reader, entry, error);
    }
    return reader->section == SECTION_RULES ? read_rule(reader, entry, error)
                                            : read_key(reader, entry, error);
}

/* Completing and checking what depends on more than one line. */

static uint32_t line_of(const Lines *lines, SectionType section, const char *key) {
    Error unused;
    return lines->keys[scenario_key_find(section, key, &unused)];
}

/* The simulation's errors name the key at fault, but know nothing of lines. */
typedef struct Blame {
    const char *text;
    const char *mention; /* the earliest so far */
    size_t length;
    uint32_t line;
} Blame;

static void consider_key(Blame *blame, const char *key, uint32_t line) {
    const char *mention = line != 0 ? strstr(blame->text, key) : NULL;
    if (mention != NULL && (blame->mention == NULL || mention < blame->mention ||
                            (mention == blame->mention && strlen(key) > blame->length))) {
        *blame = (Blame){blame->text, mention, strlen(key), line};
    }
}

static bool blame_key(ScenarioReader *reader, const Lines *lines, const Error *error) {
    Blame blame = {.text = error->text, .line = lines->heading};
    for (int i = 0; i < SCENARIO_KEY_COUNT; i++) {
        consider_key(&blame, SCENARIO_KEYS[i].name, lines->keys[i]);
    }
    reader->fault_line = blame.line;
    return false;
}

/* A limit that the file leaves out makes room for what the file places. */
static void raise_to_fit(ScenarioReader *reader, const char *name, int32_t needed) {
    Rules *rules = &reader->scenario->match.world.rules;
    const RuleInfo *rule = rule_find(name);
    if (!rule_changes_name(&reader->rules, rule)) {
        rule_set(rules, rule, clamp_i32(needed, rule_get(rules, rule), rule->max));
    }
}

static bool complete_rules(ScenarioReader *reader, Error *error) {
    MatchScript *def = &reader->scenario->match;
    Rules *rules = &def->world.rules;
    if (reader->context->rules != NULL) {
        RuleChanges of_file = reader->rules;
        reader->rules = *reader->context->rules;
        rule_changes_inherit(&reader->rules, &of_file);
    }
    if (!rule_changes_name(&reader->rules, rule_find("bots"))) {
        rule_changes_set(&reader->rules, "bots", 0);
    }
    *rules = rule_changes_apply(&reader->rules, EDITION_FIRST);
    raise_to_fit(reader, "seats", max_i32(rules->bots, (int32_t)def->snake_count));
    for (uint32_t i = 0; i < def->snake_count; i++) {
        raise_to_fit(reader, "max_length", def->snakes[i].def.length);
    }
    if (rules_check(rules, error)) {
        return true;
    }
    Blame blame = {.text = error->text, .line = reader->rules_heading};
    for (size_t i = 0; i < rule_count(); i++) {
        consider_key(&blame, rule_at(i)->name, *rule_line(reader, rule_at(i)));
    }
    reader->fault_line = blame.line;
    return false;
}

/* A snake that is shaped but has no position gets a lane of its own, across the middle. */
static void decide_placing(const MatchScript *def, uint32_t index, const Lines *lines) {
    ScriptedSnake *snake = &def->snakes[index];
    bool has_position = line_of(lines, SECTION_SNAKE, "position") != 0;
    snake->placed = has_position || line_of(lines, SECTION_SNAKE, "angle") != 0 ||
                    snake->def.length != 0 || snake->def.hunger != 0;
    if (!has_position) {
        int64_t height = rules_arena(&def->world.rules).height;
        snake->def.head.position.y =
            (Fixed)(height / 2 - height * (index + 1) / (def->snake_count + 1));
    }
}

static bool check_snake(const MatchScript *def, const ScriptedSnake *snake, const Lines *lines,
                        Error *error) {
    if (scripted_match_has_filler(def, snake->name)) {
        return error_set(error, "one of the bots is already called %s", snake->name);
    }
    if (snake->is_bot && snake->turn_count > 0) {
        return error_set(error, "steer and bot cannot both drive %s", snake->name);
    }
    if (!snake->is_bot && line_of(lines, SECTION_SNAKE, "skill") != 0) {
        return error_set(error, "skill is for a bot, and %s is none", snake->name);
    }
    if (snake->leave != 0 && snake->leave <= snake->join) {
        return error_set(error, "leave must come after join");
    }
    return true;
}

static bool complete_snakes(ScenarioReader *reader, Error *error) {
    const MatchScript *def = &reader->scenario->match;
    for (uint32_t i = 0; i < def->snake_count; i++) {
        decide_placing(def, i, &reader->snake_lines[i]);
        if (!check_snake(def, &def->snakes[i], &reader->snake_lines[i], error)) {
            return blame_key(reader, &reader->snake_lines[i], error);
        }
    }
    return true;
}

/* Passes if the line is 0, which means that the file has no such line. */
static bool refuse_line(ScenarioReader *reader, uint32_t line, const char *what, const char *why,
                        Error *error) {
    reader->fault_line = line;
    return line == 0 || error_set(error, "%s %s", what, why);
}

static bool complete_new_world(ScenarioReader *reader, Error *error) {
    static const char WHY[] = "goes only with a saved world, which `world` in [match] names";
    const MatchScript *def = &reader->scenario->match;
    for (uint32_t i = 0; i < def->snake_count; i++) {
        uint32_t line = line_of(&reader->snake_lines[i], SECTION_SNAKE, "player");
        if (!refuse_line(reader, line, "player", WHY, error)) {
            return false;
        }
    }
    uint32_t first_change = def->saved.change_count > 0 ? def->saved.changes[0].line : 0;
    return refuse_line(reader, first_change, "[seats]", WHY, error) &&
           complete_rules(reader, error);
}

static const char DECIDED[] = "cannot be set, since the match goes on from a saved world";

/* `keys` ends with NULL. */
static bool refuse_keys(ScenarioReader *reader, const Lines *lines, SectionType section,
                        const char *const *keys, Error *error) {
    while (*keys != NULL &&
           refuse_line(reader, line_of(lines, section, *keys), *keys, DECIDED, error)) {
        keys++;
    }
    return *keys == NULL;
}

static bool check_saved_snake(ScenarioReader *reader, uint32_t index, Error *error) {
    static const char *const KEYS[] = {"position", "angle", "length", "hunger",
                                       "join",     "leave", NULL};
    const ScriptedSnake *snakes = reader->scenario->match.snakes;
    const Lines *lines = &reader->snake_lines[index];
    bool is_own = snakes[index].player != 0;
    for (uint32_t i = 0; i < index; i++) {
        is_own &= snakes[i].player != snakes[index].player;
    }
    return refuse_keys(reader, lines, SECTION_SNAKE, KEYS, error) &&
           refuse_line(reader, is_own ? 0 : lines->heading, snakes[index].name,
                       "needs `player = N`, with a number that no other snake has", error);
}

static bool complete_saved_world(ScenarioReader *reader, Error *error) {
    static const char *const KEYS[] = {"seed", "spawns", "wave", NULL};
    const ScenarioContext *context = reader->context;
    Scenario *scenario = reader->scenario;
    uint32_t world_line = line_of(&reader->match_lines, SECTION_MATCH, "world");
    bool sound =
        refuse_keys(reader, &reader->match_lines, SECTION_MATCH, KEYS, error) &&
        refuse_line(reader, reader->rules_heading, "rules", DECIDED, error) &&
        refuse_line(reader, context->rules != NULL ? world_line : 0, "rules", DECIDED, error) &&
        refuse_line(reader, reader->lesson_lines.heading, "a lesson", DECIDED, error) &&
        refuse_line(reader, context->load_world == NULL ? world_line : 0, "a saved world",
                    "cannot be loaded here", error);
    for (uint32_t i = 0; sound && i < scenario->match.snake_count; i++) {
        sound = check_saved_snake(reader, i, error);
    }
    if (!sound) {
        return false;
    }
    reader->fault_line = world_line;
    if (!context->load_world(context->context, scenario, error)) {
        return false;
    }
    const SavedStart *saved = &scenario->match.saved;
    bool is_early = saved->change_count > 0 && saved->changes[0].tick < scenario->first_tick;
    return refuse_line(reader, is_early ? saved->changes[0].line : 0, "this tick",
                       "comes before that of the saved world", error);
}

static bool try_match(ScenarioReader *reader, Error *error) {
    const MatchScript *def = &reader->scenario->match;
    ScriptRefusal refusal;
    ScriptedMatch *match = scripted_match_create(def, &refusal);
    if (match != NULL) {
        scripted_match_destroy(match);
        return true;
    }
    *error = refusal.error;
    if (refusal.change != NULL) {
        reader->fault_line = refusal.change->line;
        return false;
    }
    if (refusal.snake != NULL) {
        return blame_key(reader, &reader->snake_lines[refusal.snake - def->snakes], error);
    }
    if (refusal.thing != NULL) {
        return blame_key(reader, &reader->thing_lines[refusal.thing - def->things], error);
    }
    return blame_key(reader, &reader->match_lines, error);
}

static bool complete_lesson(ScenarioReader *reader, Error *error) {
    Scenario *scenario = reader->scenario;
    return reader->lesson_lines.heading == 0 ||
           lesson_complete(&scenario->lesson, &scenario->match, error) ||
           blame_key(reader, &reader->lesson_lines, error);
}

static bool complete(ScenarioReader *reader, const char *name, Error *error) {
    if (reader->target == NULL && reader->section == SECTION_MATCH) {
        return error_set(error, "%s: this is no scenario: it has no [section] at all", name);
    }
    bool has_world = reader->scenario->world_name[0] != '\0' ? complete_saved_world(reader, error)
                                                             : complete_new_world(reader, error);
    return (has_world && complete_snakes(reader, error) && try_match(reader, error) &&
            complete_lesson(reader, error)) ||
           error_prefix(error, "%s:%u: ", name, max_u32(reader->fault_line, 1));
}

bool scenario_parse(const char *name, const char *text, size_t size, Scenario *scenario,
                    Error *error) {
    return scenario_parse_with(&(ScenarioContext){0}, name, text, size, scenario, error);
}

bool scenario_parse_with(const ScenarioContext *context, const char *name, const char *text,
                         size_t size, Scenario *scenario, Error *error) {
    *scenario = (Scenario){.match.world.seed = DEFAULT_SEED, .ticks = DEFAULT_TICKS};
    ScenarioReader reader = {.context = context, .scenario = scenario};
    bool read = ini_read_statements(name, text, size, read_entry, &reader, error) &&
                complete(&reader, name, error);
    free(reader.snake_lines);
    free(reader.thing_lines);
    if (!read) {
        scenario_free(scenario);
    }
    return read;
}

void scenario_free(Scenario *scenario) {
    for (uint32_t i = 0; i < scenario->match.snake_count; i++) {
        free(scenario->match.snakes[i].turns);
    }
    free(scenario->match.snakes);
    free(scenario->match.things);
    free(scenario->match.saved.bytes);
    free(scenario->match.saved.players);
    free(scenario->match.saved.changes);
    free(scenario->expectations);
    *scenario = (Scenario){0};
}
