#include "tools/json/put.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/check.h"

void put(cJSON *object, const char *key, cJSON *item) {
    CHECK(cJSON_AddItemToObjectCS(object, key, item));
}

void put_whole(cJSON *object, const char *key, uint32_t value) {
    char text[FIXED_TEXT_MAX];
    snprintf(text, sizeof text, "%" PRIu32, value);
    put(object, key, cJSON_CreateRaw(text));
}

void put_decimal(cJSON *object, const char *key, Fixed value) {
    char text[FIXED_TEXT_MAX];
    put(object, key, cJSON_CreateRaw(fixed_format(value, text)));
}

/* An angle's step is over 0.005 degrees, so with two decimals it reads back as it was typed. */
void put_angle(cJSON *object, const char *key, Angle angle) {
    int64_t hundredths = divide_rounded((int64_t)angle_to_degrees(angle) * 100, FIXED_ONE);
    put_decimal(object, key, (Fixed)divide_rounded(hundredths * FIXED_ONE, 100));
}

/* One tick drains less than a thousandth of the bar. */
void put_hunger(cJSON *object, Fixed hunger) {
    char text[FIXED_TEXT_MAX];
    snprintf(text, sizeof text, "%g", round(hunger * 1e4 / FIXED_ONE) / 1e4);
    put(object, "hunger", cJSON_CreateRaw(text));
}

void put_flag(cJSON *object, const char *key, bool value) {
    put(object, key, cJSON_CreateBool(value));
}

void put_text(cJSON *object, const char *key, const char *text) {
    if (text != NULL) {
        put(object, key, cJSON_CreateString(text));
    }
}

void put_position(cJSON *object, Vec position) {
    put_decimal(object, "x", position.x);
    put_decimal(object, "y", position.y);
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

void put_round(cJSON *parent, const ViewRound *round, bool with_waves) {
    cJSON *object = cJSON_CreateObject();
    put(parent, "round", object);
    put_text(object, "phase", round->phase == ROUND_PLAYING ? "playing" : "over");
    put_whole(object, "elapsed_ticks", round->elapsed_ticks);
    put_whole(object, "limit_ticks", round->limit_ticks);
    if (with_waves) {
        put_whole(object, "wave", round->wave);
        put_whole(object, "quota", round->quota);
        put_whole(object, "quota_eaten", round->quota_eaten);
        put_whole(object, "lives", round->lives);
        put_whole(object, "combo", round->combo);
        put_flag(object, "night", round->night != 0);
    }
}
