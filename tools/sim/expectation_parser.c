#include "tools/sim/expectation_parser.h"

#include <ctype.h>
#include <string.h>

#include "base/check.h"
#include "base/text.h"
#include "config/value.h"
#include "tools/sim/quantity_parser.h"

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
    *text = found ? phrase_trim(*text + strlen(word)) : *text;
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
    const char *last = phrase_cut(text, "..");
    if (!parse_tick(phrase_trim(text), first_tick, &expectation->from, error)) {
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
        char *value = phrase_cut(text, OPERATORS[i].mark);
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
        return quantity_check_word(&expectation->left, text, def, error);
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
    char *when = phrase_cut(text, "@");
    expectation->operand = when != NULL ? OPERAND_OWN_TICK : OPERAND_SAME_TICK;
    if (when != NULL && (take_any(&when) || strstr(when, "..") != NULL)) {
        return error_set(error, "a range or `any` goes on the left, and the right takes one tick");
    }
    return (when == NULL ||
            parse_tick(when, scenario->first_tick, &expectation->right_tick, error)) &&
           quantity_parse(&expectation->right, text, &scenario->match, error) &&
           check_sides(expectation, error);
}

static bool parse_operand(Expectation *expectation, char *text, const Scenario *scenario,
                          Error *error) {
    if (expectation->left.type != VALUE_NUMBER && expectation->comparison > COMPARE_UNEQUAL) {
        return error_set(error, "this is no number, so compare it with = or !=");
    }
    if (!parse_tolerance(expectation, phrase_cut(text, "~"), error)) {
        return false;
    }
    text = phrase_trim(text);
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
    return parse_when(expectation, phrase_cut(text, "@"), scenario->first_tick, error) &&
           quantity_parse(&expectation->left, text, &scenario->match, error) &&
           parse_operand(expectation, operand, scenario, error);
}
