#include "tools/sim/expectation_parser.h"

#include <ctype.h>
#include <string.h>

#include "base/check.h"
#include "base/text.h"
#include "config/value.h"
#include "tools/sim/trace.h"

/* The longest is such as ada.events.eat.first.tick. */
enum { PATH_PARTS_MAX = 5, WORDS_MAX = 32 };

typedef struct Path {
    const char *parts[PATH_PARTS_MAX];
    int count;
} Path;

typedef struct Parse {
    Quantity *quantity;
    const MatchScript *def;
    const cJSON *sample; /* the trace itself says which fields there are, and of what type */
    Error *error;
} Parse;

/* The text without the blanks around it. */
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

/* Quantities: paths such as `ada.length`. */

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
    Quantity *quantity = parse->quantity;
    quantity->probe = probe;
    text_copy(quantity->field, sizeof quantity->field, found->string);
    quantity->type = cJSON_IsBool(found) ? VALUE_FLAG : VALUE_NUMBER;
    quantity->type = cJSON_IsString(found) ? VALUE_WORD : quantity->type;
    return true;
}

static bool take_probe(const Parse *parse, Probe probe, ValueType type) {
    parse->quantity->probe = probe;
    parse->quantity->type = type;
    return true;
}

static bool refuse_form(const Parse *parse, const Path *path, const char *form) {
    return error_set(parse->error, "expected something such as %s%s", path->parts[0], form);
}

static bool parse_ordinal(const char *text, uint32_t *ordinal, Error *error) {
    uint64_t number = 1;
    if (!is(text, "first") && !value_parse_whole(text, 1, EXPECTATIONS_MAX, &number, error)) {
        return error_set(error, "which event: expected first, or 1 to %d, not \"%.60s\"",
                         EXPECTATIONS_MAX, text);
    }
    *ordinal = (uint32_t)number;
    return true;
}

/* The parts are those after `events`: a type, and then perhaps which one, and a field. */
static bool resolve_events(const Parse *parse, const char *const *parts, int count) {
    const char *words[WORDS_MAX];
    uint32_t type;
    if (count == 0 || count > 3) {
        return error_set(parse->error, "expected something such as events.eat, events.eat.tick or "
                                       "events.eat.first.tick");
    }
    if (!value_parse_choice(parts[0], words_of_field("type", words), &type, parse->error)) {
        return false;
    }
    parse->quantity->event = (EventType)type;
    if (count == 1) {
        return take_probe(parse, PROBE_EVENT_COUNT, VALUE_NUMBER);
    }
    uint32_t *ordinal = &parse->quantity->ordinal;
    if (count == 2 && parse_ordinal(parts[1], ordinal, parse->error)) {
        return error_set(parse->error, "expected a field of that event, as in events.%s.%s.tick",
                         parts[0], parts[1]);
    }
    cJSON *sample = trace_sample_event((EventType)type);
    bool known = (count == 2 || parse_ordinal(parts[1], ordinal, parse->error)) &&
                 take_field(parse, PROBE_EVENT_FIELD, sample, parts[count - 1]);
    cJSON_Delete(sample);
    return known;
}

static bool resolve_named(const Parse *parse, const Path *path) {
    Quantity *quantity = parse->quantity;
    if (path->count > 1 && is(path->parts[1], "events")) {
        return resolve_events(parse, path->parts + 2, path->count - 2);
    }
    if (path->count == 3 && is(path->parts[1], "distance")) {
        return find_subject(parse->def, path->parts[2], &quantity->other)
                   ? take_probe(parse, PROBE_DISTANCE, VALUE_NUMBER)
                   : refuse_name(parse, path->parts[2]);
    }
    if (path->count != 2) {
        return refuse_form(parse, path, ".x");
    }
    /* Only snakes stay listed after their death, so anything else that is listed is alive. */
    if (is(path->parts[1], "present") ||
        (is(path->parts[1], "alive") && !is(quantity->subject.list, "snakes"))) {
        return take_probe(parse, PROBE_PRESENT, VALUE_FLAG);
    }
    const cJSON *list = cJSON_GetObjectItem(parse->sample, quantity->subject.list);
    return take_field(parse, PROBE_NAMED, list->child, path->parts[1]);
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
    Subject *subject = &parse->quantity->subject;
    subject->list = kind < CREATURE_KIND_COUNT
                        ? trace_list_of_creature((CreatureKind)kind)
                        : trace_list_of_prop((PropKind)(kind - CREATURE_KIND_COUNT));
    text_copy(subject->name, sizeof subject->name, words[kind]);
    return take_probe(parse, PROBE_KIND_COUNT, VALUE_NUMBER);
}

static bool resolve_list(const Parse *parse, const Path *path, const cJSON *list) {
    parse->quantity->subject.list = list->string; /* a constant, like every key of a trace */
    if (path->count == 2) {
        return is(path->parts[1], "count")
                   ? take_probe(parse, PROBE_LIST_COUNT, VALUE_NUMBER)
                   : take_field(parse, PROBE_EVERY, list->child, path->parts[1]);
    }
    if (path->count != 3 || !(is(path->parts[2], "min") || is(path->parts[2], "max"))) {
        return refuse_form(parse, path, ".count, or .x, .x.min or .x.max");
    }
    Probe probe = is(path->parts[2], "min") ? PROBE_LEAST : PROBE_GREATEST;
    return take_field(parse, probe, list->child, path->parts[1]) &&
           (parse->quantity->type == VALUE_NUMBER ||
            error_set(parse->error, "%s is no number, so it has no min or max", path->parts[1]));
}

static bool resolve(const Parse *parse, const Path *path) {
    const char *first = path->parts[0];
    if (find_subject(parse->def, first, &parse->quantity->subject)) {
        return resolve_named(parse, path);
    }
    parse->quantity->subject = (Subject){0};
    if (is(first, "events")) {
        return resolve_events(parse, path->parts + 1, path->count - 1);
    }
    if (is(first, "count")) {
        return resolve_count(parse, path);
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

/* The quantity starts zeroed, and the text is cut up. */
static bool parse_quantity(Quantity *quantity, char *text, const MatchScript *def, Error *error) {
    Path path = {0};
    while (text != NULL && path.count < PATH_PARTS_MAX) {
        char *rest = cut_at(text, ".");
        path.parts[path.count++] = trim(text);
        text = rest;
    }
    if (text != NULL) {
        return error_set(error, "expected something such as ada.x, with at most four dots");
    }
    cJSON *sample = trace_sample();
    bool resolved = resolve(&(Parse){quantity, def, sample, error}, &path);
    cJSON_Delete(sample);
    return resolved;
}

static bool names_a_snake(const Quantity *quantity) {
    const char *field = quantity->field;
    const char *list = quantity->subject.list;
    return is(field, "snake") || is(field, "rival") || is(field, "owner") || is(field, "quarry") ||
           (is(field, "name") && quantity->probe != PROBE_EVENT_FIELD && is(list, "snakes"));
}

static bool check_name(const MatchScript *def, const char *name, bool of_snake, Error *error) {
    Subject subject;
    if (is(name, "none") ||
        (find_subject(def, name, &subject) && is(subject.list, "snakes") == of_snake)) {
        return true;
    }
    Nearest nearest = {.typed = name};
    for (uint32_t i = 0; i < (of_snake ? def->snake_count : def->thing_count); i++) {
        nearest_consider(&nearest, of_snake ? def->snakes[i].name : def->things[i].name);
    }
    return error_set(error, "no such name: no %s is called \"%.60s\"; did you mean %s?",
                     of_snake ? "snake" : "creature or prop", name,
                     nearest.best != NULL ? nearest.best : "none");
}

static bool check_hash(const char *text, Error *error) {
    enum { DIGITS = 16 };
    return (strlen(text) == DIGITS && strspn(text, "0123456789abcdefABCDEF") == DIGITS) ||
           error_set(error, "a hash is %d hex digits, not \"%.60s\"", DIGITS, text);
}

/* Refuses a word that the quantity can never hold: a misspelt one would pass unnoticed after !=. */
static bool check_word(const Quantity *quantity, const char *text, const MatchScript *def,
                       Error *error) {
    if (is(quantity->field, "hash")) {
        return check_hash(text, error);
    }
    if (names_a_snake(quantity) || is(quantity->field, "name")) {
        return check_name(def, text, names_a_snake(quantity), error);
    }
    const char *words[WORDS_MAX];
    uint32_t index;
    return value_parse_choice(text, words_of_field(quantity->field, words), &index, error);
}

/* The whole line: when, the comparison, and what is on its right. */

static bool parse_tick(const char *text, Tick least, Tick *tick, Error *error) {
    uint64_t number = TICK_END;
    if (!text_equal_folded(text, "end") &&
        !value_parse_whole(text, min_u32(least, TICKS_MAX), TICKS_MAX, &number, error)) {
        return error_prefix(error, "the tick after @: ");
    }
    *tick = (Tick)number;
    return *tick >= least || error_set(error, "the tick after @: nothing comes after the end");
}

/* Moves `*text` past a leading `any`. */
static bool take_any(char **text) {
    char word[sizeof "any"];
    text_copy(word, sizeof word, *text);
    bool found = text_equal_folded(word, "any");
    *text = found ? trim(*text + strlen(word)) : *text;
    return found;
}

/* `text` is what follows the @, or NULL if there is none. */
static bool parse_when(Expectation *expectation, char *text, Tick first_tick, Error *error) {
    expectation->from = expectation->to = TICK_END;
    if (text == NULL) {
        return true;
    }
    expectation->needs_one = take_any(&text);
    if (expectation->needs_one && text[0] == '\0') {
        expectation->from = first_tick;
        return true;
    }
    const char *last = cut_at(text, "..");
    if (!parse_tick(trim(text), first_tick, &expectation->from, error)) {
        return error_set(error, "%s; write @120, @60..120, @end, @any or @any 60..120",
                         error->text);
    }
    return parse_tick(last != NULL ? last : text, expectation->from, &expectation->to, error);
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

static const double NUMBER_LIMIT = UINT32_MAX;

static bool parse_tolerance(Expectation *expectation, const char *text, Error *error) {
    if (text == NULL) {
        return true;
    }
    if (expectation->left.type != VALUE_NUMBER) {
        return error_set(error, "this is no number, so it takes no tolerance");
    }
    if (expectation->comparison > COMPARE_UNEQUAL) {
        return error_set(error, "a tolerance goes only with = or !=");
    }
    return value_parse_decimal(text, 0, NUMBER_LIMIT, &expectation->tolerance, error);
}

static bool parse_constant(Expectation *expectation, const char *text, const MatchScript *def,
                           Error *error) {
    Reading *constant = &expectation->constant;
    if (expectation->left.type == VALUE_NUMBER) {
        return value_parse_decimal(text, -NUMBER_LIMIT, NUMBER_LIMIT, &constant->number, error);
    }
    if (expectation->left.type == VALUE_WORD) {
        text_copy(constant->word, sizeof constant->word, text);
        return check_word(&expectation->left, text, def, error);
    }
    bool flag = false;
    bool parsed = value_parse_bool(text, &flag, error);
    constant->number = flag;
    return parsed || error_set(error, "expected true or false, not \"%.60s\"", text);
}

/* No word holds a dot or an @, and a number's dot comes before a digit or its exponent. */
static bool is_quantity(const char *text, ValueType type) {
    const char *dot = strrchr(text, '.');
    bool is_numeral = text[strspn(text, "0123456789+-.eE")] == '\0';
    return strchr(text, '@') != NULL ||
           (dot != NULL && dot[1] != '\0' && !is_numeral && !isdigit((unsigned char)dot[1])) ||
           (type == VALUE_NUMBER && text_equal_folded(text, "tick"));
}

static bool same_quantity(const Quantity *a, const Quantity *b) {
    return a->probe == b->probe && a->subject.list == b->subject.list && a->event == b->event &&
           a->ordinal == b->ordinal && text_equal_folded(a->subject.name, b->subject.name) &&
           text_equal_folded(a->other.name, b->other.name) && strcmp(a->field, b->field) == 0;
}

static bool check_sides(const Expectation *expectation, Error *error) {
    static const char *const TYPES[] = {"a number", "true or false", "a word"};
    const Quantity *left = &expectation->left;
    const Quantity *right = &expectation->right;
    if (right->probe == PROBE_EVERY) {
        return error_set(error, "a whole list goes on the left; here take its .min or .max");
    }
    if (left->type != right->type) {
        return error_set(error, "the left side is %s, and the right is %s", TYPES[left->type],
                         TYPES[right->type]);
    }
    if (expectation->operand == OPERAND_SAME_TICK) {
        return !same_quantity(left, right) ||
               error_set(error, "this compares a field with itself at the same tick; give the "
                                "right side its own, such as @0 or @end");
    }
    return expectation->from == expectation->to || expectation->right_tick <= expectation->from ||
           error_set(error, "the tick on the right must not come after the first on the left");
}

static bool parse_right(Expectation *expectation, char *text, const Scenario *scenario,
                        Error *error) {
    char *when = cut_at(text, "@");
    expectation->operand = when != NULL ? OPERAND_OWN_TICK : OPERAND_SAME_TICK;
    if (when != NULL && (take_any(&when) || strstr(when, "..") != NULL)) {
        return error_set(error, "a range or `any` goes on the left, and the right takes one tick");
    }
    return (when == NULL ||
            parse_tick(when, scenario->first_tick, &expectation->right_tick, error)) &&
           parse_quantity(&expectation->right, text, &scenario->match, error) &&
           check_sides(expectation, error);
}

static bool parse_operand(Expectation *expectation, char *text, const Scenario *scenario,
                          Error *error) {
    if (expectation->left.type != VALUE_NUMBER && expectation->comparison > COMPARE_UNEQUAL) {
        return error_set(error, "this is no number, so compare it with = or !=");
    }
    if (!parse_tolerance(expectation, cut_at(text, "~"), error)) {
        return false;
    }
    text = trim(text);
    return is_quantity(text, expectation->left.type)
               ? parse_right(expectation, text, scenario, error)
               : parse_constant(expectation, text, &scenario->match, error);
}

bool expectation_parse(Expectation *expectation, const Scenario *scenario, Error *error) {
    char text[EXPECTATION_TEXT_SIZE];
    text_copy(text, sizeof text, expectation->text);
    char *operand = cut_comparison(text, &expectation->comparison);
    if (operand == NULL) {
        return error_set(error, "expected a comparison such as `ada.x >= 100`");
    }
    return parse_when(expectation, cut_at(text, "@"), scenario->first_tick, error) &&
           parse_quantity(&expectation->left, text, &scenario->match, error) &&
           parse_operand(expectation, operand, scenario, error);
}
