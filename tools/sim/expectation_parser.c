#include "tools/sim/expectation_parser.h"

#include <string.h>

#include "base/check.h"
#include "base/text.h"
#include "config/value.h"
#include "tools/sim/trace.h"

enum { PATH_PARTS_MAX = 3, WORDS_MAX = 32 };

typedef struct Path {
    const char *parts[PATH_PARTS_MAX];
    int count;
} Path;

typedef struct Parse {
    Expectation *expectation;
    const MatchScript *def;
    const cJSON *sample; /* the trace itself says which fields there are, and of what type */
    Error *error;
} Parse;

static char *trim(char *text) {
    text += strspn(text, " \t");
    for (size_t length = strlen(text); length > 0 && strchr(" \t", text[length - 1]); length--) {
        text[length - 1] = '\0';
    }
    return text;
}

/* Ends `text` at the mark, and returns what follows that, or NULL if there is none. */
static char *cut_at(char *text, const char *mark) {
    char *at = strstr(text, mark);
    if (at == NULL) {
        return NULL;
    }
    *at = '\0';
    return trim(at + strlen(mark));
}

static bool is(const char *text, const char *word) {
    return text_equal_folded(text, word);
}

/* Both end the list with NULL, and return it. */
static const char **kind_words(const char *words[WORDS_MAX]) {
    size_t count = 0;
    for (int kind = 0; kind < CREATURE_KIND_COUNT; kind++) {
        words[count++] = creature_kind_name((CreatureKind)kind);
    }
    for (int kind = 0; kind < PROP_KIND_COUNT; kind++) {
        words[count++] = prop_kind_name((PropKind)kind);
    }
    words[count] = NULL;
    return words;
}

static const char **words_of_field(const char *field, const char *words[WORDS_MAX]) {
    size_t count = 0;
    for (int i = 0; is(field, "state") && i < CREATURE_STATE_COUNT; i++) {
        words[count++] = creature_state_name((CreatureState)i);
    }
    for (int i = 0; is(field, "cause") && i < DEATH_CAUSE_COUNT; i++) {
        words[count++] = death_cause_name((DeathCause)i);
    }
    for (int i = STYLE_CHASE; is(field, "style") && i < STYLE_COUNT; i++) {
        words[count++] = catch_style_name((CatchStyle)i);
    }
    for (int i = 0; is(field, "type") && i < EVENT_TYPE_COUNT; i++) {
        words[count++] = event_type_name((EventType)i);
    }
    if (is(field, "phase")) {
        words[count++] = "playing";
        words[count++] = "over";
    }
    words[count] = NULL;
    return is(field, "kind") ? kind_words(words) : words;
}

static bool find_subject(const MatchScript *def, const char *name, Subject *subject) {
    subject->list = scripted_match_has_filler(def, name) ? "snakes" : NULL;
    for (uint32_t i = 0; i < def->snake_count; i++) {
        subject->list = is(name, def->snakes[i].name) ? "snakes" : subject->list;
    }
    for (uint32_t i = 0; i < def->thing_count; i++) {
        const ScriptedThing *thing = &def->things[i];
        if (is(name, thing->name)) {
            subject->list = thing->is_prop ? trace_list_of_prop(thing->prop.kind)
                                           : trace_list_of_creature(thing->creature.kind);
        }
    }
    text_copy(subject->name, sizeof subject->name, name);
    return subject->list != NULL;
}

static bool refuse_name(const Parse *parse, const char *name) {
    Nearest nearest = {.typed = name};
    for (uint32_t i = 0; i < parse->def->snake_count; i++) {
        nearest_consider(&nearest, parse->def->snakes[i].name);
    }
    for (uint32_t i = 0; i < parse->def->thing_count; i++) {
        nearest_consider(&nearest, parse->def->things[i].name);
    }
    for (const cJSON *item = parse->sample->child; item != NULL; item = item->next) {
        nearest_consider(&nearest, item->string);
    }
    nearest_consider(&nearest, "count");
    return error_set(parse->error, "nothing is called \"%s\"; did you mean %s?", name,
                     nearest.best);
}

static bool take_field(const Parse *parse, Probe probe, const cJSON *sample, const char *field) {
    const cJSON *found = cJSON_GetObjectItem(sample, field);
    if (found == NULL) {
        Nearest nearest = {.typed = field};
        for (const cJSON *item = sample->child; item != NULL; item = item->next) {
            nearest_consider(&nearest, item->string);
        }
        return error_set(parse->error, "there is no field \"%s\"; did you mean %s?", field,
                         nearest.best);
    }
    Expectation *expectation = parse->expectation;
    expectation->probe = probe;
    text_copy(expectation->field, sizeof expectation->field, found->string);
    expectation->type = cJSON_IsBool(found) ? VALUE_FLAG : VALUE_NUMBER;
    expectation->type = cJSON_IsString(found) ? VALUE_WORD : expectation->type;
    return true;
}

static bool take_probe(const Parse *parse, Probe probe, ValueType type) {
    parse->expectation->probe = probe;
    parse->expectation->type = type;
    return true;
}

static bool refuse_form(const Parse *parse, const Path *path, const char *form) {
    return error_set(parse->error, "expected something such as %s%s", path->parts[0], form);
}

static bool resolve_named(const Parse *parse, const Path *path) {
    Expectation *expectation = parse->expectation;
    if (path->count == 3 && is(path->parts[1], "distance")) {
        return find_subject(parse->def, path->parts[2], &expectation->other)
                   ? take_probe(parse, PROBE_DISTANCE, VALUE_NUMBER)
                   : refuse_name(parse, path->parts[2]);
    }
    if (path->count != 2) {
        return refuse_form(parse, path, ".x");
    }
    /* Only snakes stay listed after their death, so anything else that is listed is alive. */
    if (is(path->parts[1], "present") ||
        (is(path->parts[1], "alive") && !is(expectation->subject.list, "snakes"))) {
        return take_probe(parse, PROBE_PRESENT, VALUE_FLAG);
    }
    const cJSON *list = cJSON_GetObjectItem(parse->sample, expectation->subject.list);
    return take_field(parse, PROBE_NAMED, list->child, path->parts[1]);
}

static bool resolve_events(const Parse *parse, const Path *path) {
    const char *words[WORDS_MAX];
    uint32_t type;
    if (path->count == 1) {
        return refuse_form(parse, path, ".eat");
    }
    if (!value_parse_choice(path->parts[1], words_of_field("type", words), &type, parse->error)) {
        return false;
    }
    parse->expectation->event = (EventType)type;
    if (path->count == 2) {
        return take_probe(parse, PROBE_EVENT_COUNT, VALUE_NUMBER);
    }
    cJSON *sample = trace_sample_event((EventType)type);
    bool known = take_field(parse, PROBE_EVENT_FIELD, sample, path->parts[2]);
    cJSON_Delete(sample);
    return known;
}

static bool resolve_count(const Parse *parse, const Path *path) {
    const char *words[WORDS_MAX];
    uint32_t kind;
    if (path->count != 2) {
        return refuse_form(parse, path, ".rock");
    }
    if (!value_parse_choice(path->parts[1], kind_words(words), &kind, parse->error)) {
        return false;
    }
    Subject *subject = &parse->expectation->subject;
    subject->list = kind < CREATURE_KIND_COUNT
                        ? trace_list_of_creature((CreatureKind)kind)
                        : trace_list_of_prop((PropKind)(kind - CREATURE_KIND_COUNT));
    text_copy(subject->name, sizeof subject->name, words[kind]);
    return take_probe(parse, PROBE_KIND_COUNT, VALUE_NUMBER);
}

static bool resolve_list(const Parse *parse, const Path *path, const cJSON *list) {
    parse->expectation->subject.list = list->string; /* a constant, like every key of a trace */
    if (path->count == 2) {
        return is(path->parts[1], "count")
                   ? take_probe(parse, PROBE_LIST_COUNT, VALUE_NUMBER)
                   : take_field(parse, PROBE_EVERY, list->child, path->parts[1]);
    }
    if (path->count == 1 || !(is(path->parts[2], "min") || is(path->parts[2], "max"))) {
        return refuse_form(parse, path, ".count, or .x, .x.min or .x.max");
    }
    Probe probe = is(path->parts[2], "min") ? PROBE_LEAST : PROBE_GREATEST;
    return take_field(parse, probe, list->child, path->parts[1]) &&
           (parse->expectation->type == VALUE_NUMBER ||
            error_set(parse->error, "%s is no number, so it has no min or max", path->parts[1]));
}

static bool resolve(const Parse *parse, const Path *path) {
    const char *first = path->parts[0];
    if (find_subject(parse->def, first, &parse->expectation->subject)) {
        return resolve_named(parse, path);
    }
    if (is(first, "events") || is(first, "count")) {
        return is(first, "events") ? resolve_events(parse, path) : resolve_count(parse, path);
    }
    const cJSON *item = cJSON_GetObjectItem(parse->sample, first);
    if (item == NULL) {
        return refuse_name(parse, first);
    }
    if (cJSON_IsArray(item)) {
        return resolve_list(parse, path, item);
    }
    if (cJSON_IsObject(item)) {
        return path->count == 2 ? take_field(parse, PROBE_ROUND, item, path->parts[1])
                                : refuse_form(parse, path, ".phase");
    }
    return path->count == 1 ? take_field(parse, PROBE_TOP, parse->sample, first)
                            : error_set(parse->error, "%s has no fields", first);
}

static bool parse_path(const Parse *parse, char *text) {
    Path path = {0};
    while (text != NULL && path.count < PATH_PARTS_MAX) {
        char *rest = cut_at(text, ".");
        path.parts[path.count++] = trim(text);
        text = rest;
    }
    if (text != NULL) {
        return error_set(parse->error, "expected something such as ada.x, with at most two dots");
    }
    return resolve(parse, &path);
}

static bool parse_ticks(Expectation *expectation, char *text, Error *error) {
    expectation->at_end = text == NULL;
    if (expectation->at_end) {
        return true;
    }
    const char *last = cut_at(text, "..");
    uint64_t from = 0;
    uint64_t to = 0;
    if (!value_parse_whole(trim(text), 0, TICKS_MAX, &from, error) ||
        !value_parse_whole(last != NULL ? last : text, from, TICKS_MAX, &to, error)) {
        return error_prefix(error, "the tick after @: ");
    }
    expectation->from = (Tick)from;
    expectation->to = (Tick)to;
    return true;
}

/* Ends `text` at its operator, and returns the value after it, or NULL if there is none. */
static char *cut_comparison(char *text, Comparison *comparison) {
    static const struct {
        const char *mark;
        Comparison comparison;
    } OPERATORS[] = {{"==", COMPARE_EQUAL},    {"!=", COMPARE_UNEQUAL}, {"<=", COMPARE_AT_MOST},
                     {">=", COMPARE_AT_LEAST}, {"<", COMPARE_LESS},     {">", COMPARE_GREATER},
                     {"=", COMPARE_EQUAL}};
    for (size_t i = 0; i < COUNT_OF(OPERATORS); i++) {
        char *value = cut_at(text, OPERATORS[i].mark);
        if (value != NULL) {
            *comparison = OPERATORS[i].comparison;
            return value;
        }
    }
    return NULL;
}

static bool parse_number(Expectation *expectation, char *text, Error *error) {
    const double limit = UINT32_MAX;
    const char *tolerance = cut_at(text, "~");
    if (tolerance != NULL && expectation->comparison > COMPARE_UNEQUAL) {
        return error_set(error, "a tolerance goes only with = or !=");
    }
    return value_parse_decimal(trim(text), -limit, limit, &expectation->number, error) &&
           (tolerance == NULL ||
            value_parse_decimal(tolerance, 0, limit, &expectation->tolerance, error));
}

static bool names_a_snake(const Expectation *expectation) {
    const char *field = expectation->field;
    const char *list = expectation->subject.list;
    return is(field, "snake") || is(field, "rival") || is(field, "owner") || is(field, "quarry") ||
           (is(field, "name") && expectation->probe != PROBE_EVENT_FIELD && is(list, "snakes"));
}

static bool check_name(const Parse *parse, const char *name, bool of_snake) {
    const MatchScript *def = parse->def;
    Subject subject;
    if (is(name, "none") ||
        (find_subject(def, name, &subject) && is(subject.list, "snakes") == of_snake)) {
        return true;
    }
    Nearest nearest = {.typed = name};
    for (uint32_t i = 0; i < (of_snake ? def->snake_count : def->thing_count); i++) {
        nearest_consider(&nearest, of_snake ? def->snakes[i].name : def->things[i].name);
    }
    return error_set(parse->error, "no such name: no %s is called \"%.60s\"; did you mean %s?",
                     of_snake ? "snake" : "creature or prop", name,
                     nearest.best != NULL ? nearest.best : "none");
}

static bool check_hash(const char *text, Error *error) {
    enum { DIGITS = 16 };
    return (strlen(text) == DIGITS && strspn(text, "0123456789abcdefABCDEF") == DIGITS) ||
           error_set(error, "a hash is %d hex digits, not \"%.60s\"", DIGITS, text);
}

/* A word that the field can never hold, such as a misspelt one, would pass unnoticed after a !=. */
static bool parse_word(const Parse *parse, const char *text) {
    Expectation *expectation = parse->expectation;
    text_copy(expectation->word, sizeof expectation->word, text);
    if (is(expectation->field, "hash")) {
        return check_hash(text, parse->error);
    }
    if (names_a_snake(expectation) || is(expectation->field, "name")) {
        return check_name(parse, text, names_a_snake(expectation));
    }
    const char *words[WORDS_MAX];
    uint32_t index;
    return value_parse_choice(text, words_of_field(expectation->field, words), &index,
                              parse->error);
}

static bool parse_value(const Parse *parse, char *text) {
    Expectation *expectation = parse->expectation;
    Error *error = parse->error;
    if (expectation->type == VALUE_NUMBER) {
        return parse_number(expectation, text, error);
    }
    if (expectation->comparison > COMPARE_UNEQUAL) {
        return error_set(error, "this is no number, so compare it with = or !=");
    }
    if (expectation->type == VALUE_WORD) {
        return parse_word(parse, text);
    }
    bool flag = false;
    bool parsed = value_parse_bool(text, &flag, error);
    expectation->number = flag;
    return parsed || error_set(error, "expected true or false, not \"%.60s\"", text);
}

bool expectation_parse(Expectation *expectation, const MatchScript *def, Error *error) {
    char text[EXPECTATION_TEXT_SIZE];
    text_copy(text, sizeof text, expectation->text);
    char *value = cut_comparison(text, &expectation->comparison);
    if (value == NULL) {
        return error_set(error, "expected a comparison such as `ada.x >= 100`");
    }
    cJSON *sample = trace_sample();
    Parse parse = {expectation, def, sample, error};
    bool parsed = parse_ticks(expectation, cut_at(text, "@"), error) && parse_path(&parse, text) &&
                  parse_value(&parse, value);
    cJSON_Delete(sample);
    return parsed;
}
