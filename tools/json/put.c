#include "tools/json/put.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/check.h"
#include "base/memory.h"

void json_put(cJSON *object, const char *key, cJSON *item) {
    CHECK(cJSON_AddItemToObjectCS(object, key, item));
}

void json_put_whole(cJSON *object, const char *key, uint64_t value) {
    char text[sizeof "18446744073709551615"];
    snprintf(text, sizeof text, "%" PRIu64, value);
    json_put(object, key, cJSON_CreateRaw(text));
}

void json_put_decimal(cJSON *object, const char *key, Fixed value) {
    char text[FIXED_TEXT_MAX];
    json_put(object, key, cJSON_CreateRaw(fixed_format(value, text)));
}

/* An angle's step is over 0.005 degrees, so with two decimals it reads back as it was typed. */
void json_put_angle(cJSON *object, const char *key, Angle angle) {
    int64_t hundredths = divide_rounded((int64_t)angle_to_degrees(angle) * 100, FIXED_ONE);
    json_put_decimal(object, key, (Fixed)divide_rounded(hundredths * FIXED_ONE, 100));
}

/* One tick drains less than a thousandth of the bar. */
void json_put_hunger(cJSON *object, Fixed hunger) {
    char text[FIXED_TEXT_MAX];
    snprintf(text, sizeof text, "%g", round(hunger * 1e4 / FIXED_ONE) / 1e4);
    json_put(object, "hunger", cJSON_CreateRaw(text));
}

void json_put_flag(cJSON *object, const char *key, bool value) {
    json_put(object, key, cJSON_CreateBool(value));
}

static cJSON *create_valid_string(const char *text) {
    static const char REPLACEMENT[] = "\xEF\xBF\xBD";
    char *valid = memory_new(strlen(text) + 1, sizeof REPLACEMENT);
    for (char *to = valid; *text != '\0';) {
        utf8proc_int32_t character;
        utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)text, -1, &character);
        size_t written = size > 0 ? (size_t)size : sizeof REPLACEMENT - 1;
        memcpy(to, size > 0 ? text : REPLACEMENT, written);
        to += written;
        text += size > 0 ? size : 1;
    }
    cJSON *string = cJSON_CreateString(valid);
    free(valid);
    return string;
}

static bool is_ascii(const char *text) {
    while (*text != '\0' && (uint8_t)*text < 0x80) {
        text++;
    }
    return *text == '\0';
}

void json_put_text(cJSON *object, const char *key, const char *text) {
    if (text != NULL) {
        json_put(object, key,
                 is_ascii(text) ? cJSON_CreateString(text) : create_valid_string(text));
    }
}

cJSON *json_put_object(cJSON *parent, const char *key) {
    cJSON *object = cJSON_CreateObject();
    json_put(parent, key, object);
    return object;
}

cJSON *json_push_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    CHECK(cJSON_AddItemToArray(array, object));
    return object;
}

bool json_print_line(const cJSON *value) {
    char *line = cJSON_PrintUnformatted(value);
    CHECK(line != NULL);
    bool written = puts(line) >= 0;
    cJSON_free(line);
    return written;
}

void json_put_hash(cJSON *object, uint64_t hash) {
    char digits[2 * sizeof hash + 1];
    snprintf(digits, sizeof digits, "%016" PRIx64, hash);
    json_put_text(object, "hash", digits);
}

void json_put_rules(cJSON *parent, const Rules *rules) {
    cJSON *object = json_put_object(parent, "rules");
    for (size_t i = 0; i < rule_count(); i++) {
        const RuleInfo *rule = rule_at(i);
        char text[RULE_TEXT_MAX];
        rule_format(rule, rule_get(rules, rule), text);
        json_put(object, rule->name,
                 rule->type == RULE_CHOICE ? cJSON_CreateString(text) : cJSON_CreateRaw(text));
    }
}

void json_put_position(cJSON *object, Vec position) {
    json_put_decimal(object, "x", position.x);
    json_put_decimal(object, "y", position.y);
}

const char *trace_list_of_creature(CreatureKind kind) {
    return kind == CREATURE_WEASEL ? "weasels" : "mice";
}

bool prop_is_obstacle(PropKind kind) {
    return kind == PROP_ROCK || kind == PROP_BUSH || kind == PROP_MUSHROOM;
}

const char *trace_list_of_prop(PropKind kind) {
    return prop_is_obstacle(kind) ? "obstacles" : "props";
}

void json_put_round(cJSON *parent, const ViewRound *round) {
    cJSON *object = json_put_object(parent, "round");
    json_put_text(object, "phase", round->phase == ROUND_PLAYING ? "playing" : "over");
    json_put_whole(object, "elapsed_ticks", round->elapsed_ticks);
    json_put_whole(object, "limit_ticks", round->limit_ticks);
    if (round->wave > 0) {
        json_put_whole(object, "wave", round->wave);
        json_put_whole(object, "quota", round->quota);
        json_put_whole(object, "quota_eaten", round->quota_eaten);
        json_put_whole(object, "lives", round->lives);
        json_put_whole(object, "combo", round->combo);
        json_put_flag(object, "night", round->night != 0);
    }
}
