#include "server/host/http/json.h"

#include <sodium.h>
#include <stdint.h>
#include <string.h>
#include <utf8proc.h>

#include "base/check.h"
#include "config/value.h"
#include "proto/control/words.h"

cJSON *json_text(const char *text) {
    cJSON *string = cJSON_CreateString(text);
    CHECK(string != NULL);
    for (char *at = string->valuestring; *at != '\0';) {
        utf8proc_int32_t character;
        utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)at, -1, &character);
        if (size > 0) {
            at += size;
        } else {
            *at++ = '?';
        }
    }
    return string;
}

void json_add_text(cJSON *object, const char *key, const char *text) {
    cJSON_AddItemToObjectCS(object, key, json_text(text));
}

void json_add_number(cJSON *object, const char *key, double number) {
    cJSON_AddItemToObjectCS(object, key, cJSON_CreateNumber(number));
}

void json_add_bool(cJSON *object, const char *key, bool value) {
    cJSON_AddItemToObjectCS(object, key, cJSON_CreateBool(value));
}

cJSON *json_append_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    CHECK(cJSON_AddItemToArray(array, object));
    return object;
}

const char *json_get_text(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

bool json_is_whole(const cJSON *item, double max) {
    return cJSON_IsNumber(item) && item->valuedouble >= 0 && item->valuedouble <= max &&
           item->valuedouble == (double)(int64_t)item->valuedouble;
}

uint32_t json_get_count(const cJSON *object, const char *key) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, key);
    return json_is_whole(item, UINT32_MAX) ? (uint32_t)item->valuedouble : 0;
}

char *json_finish(cJSON *json) {
    char *text = cJSON_PrintUnformatted(json);
    CHECK(text != NULL);
    cJSON_Delete(json);
    return text;
}

HttpReply json_reply(cJSON *json) {
    return (HttpReply){HTTP_OK, "application/json", .body = json_finish(json)};
}

HttpReply json_refusal(unsigned status, const char *text) {
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "error", text);
    HttpReply reply = json_reply(json);
    reply.status = status;
    return reply;
}

HttpReply json_reply_count(const char *key, uint32_t count) {
    cJSON *json = cJSON_CreateObject();
    json_add_number(json, key, count);
    return json_reply(json);
}

HttpReply json_reply_true(const char *key) {
    cJSON *json = cJSON_CreateObject();
    json_add_bool(json, key, true);
    return json_reply(json);
}

HttpReply json_refuse_method(const char *path, const char *allowed) {
    Error error;
    error_set(&error, "%s takes %s", path, allowed);
    HttpReply reply = json_refusal(HTTP_WRONG_METHOD, error.text);
    reply.headers[0] = (HttpHeader){"Allow", allowed};
    return reply;
}

static cJSON *write_field(const JsonField *field, const void *value) {
    char hex[2 * JSON_HEX_MAX + 1];
    switch (field->type) {
    case JSON_LINE:
        return json_text(value);
    case JSON_COUNT:
        return cJSON_CreateNumber(*(const uint32_t *)value);
    case JSON_LONG:
        return cJSON_CreateNumber((double)*(const int64_t *)value);
    case JSON_FLAG:
        return cJSON_CreateTrue();
    case JSON_HEX:
        return json_text(sodium_bin2hex(hex, sizeof hex, value, field->size));
    case JSON_CHOICE:
        break;
    }
    return json_text(field->choices[*(const uint32_t *)value]);
}

cJSON *json_write_fields(cJSON *object, const JsonField *fields, const void *values) {
    for (const JsonField *field = fields; field->key != NULL; field++) {
        const uint8_t *value = (const uint8_t *)values + field->offset;
        if (field->type == JSON_CHOICE ||
            !sodium_is_zero(value, field->type == JSON_LINE ? 1 : field->size)) {
            cJSON_AddItemToObjectCS(object, field->key, write_field(field, value));
        }
    }
    return object;
}

static bool read_number(const JsonField *field, const cJSON *item, void *value, Error *error) {
    if (!json_is_whole(item, field->type == JSON_COUNT ? UINT32_MAX : JSON_LONG_MAX)) {
        return error_set(error, "expected a whole number");
    }
    if (field->type == JSON_COUNT) {
        *(uint32_t *)value = (uint32_t)item->valuedouble;
    } else {
        *(int64_t *)value = (int64_t)item->valuedouble;
    }
    return true;
}

static bool read_field(const JsonField *field, const cJSON *item, void *value, Error *error) {
    if (field->type == JSON_COUNT || field->type == JSON_LONG) {
        return read_number(field, item, value, error);
    }
    if (field->type == JSON_FLAG) {
        *(bool *)value = cJSON_IsTrue(item);
        return cJSON_IsBool(item) || error_set(error, "expected true or false");
    }
    const char *text = cJSON_GetStringValue(item);
    if (text == NULL) {
        return error_set(error, "expected a string");
    }
    if (field->type == JSON_CHOICE) {
        return value_parse_choice(text, field->choices, value, error);
    }
    if (field->type == JSON_HEX) {
        return (strlen(text) == 2 * field->size &&
                sodium_hex2bin(value, field->size, text, strlen(text), NULL, NULL, NULL) == 0) ||
               error_set(error, "expected %zu hex digits", 2 * field->size);
    }
    words_clean_line(value, field->size, text);
    return true;
}

bool json_read_fields(const cJSON *object, const JsonField *fields, void *values, Error *error) {
    if (!cJSON_IsObject(object)) {
        return error_set(error, "expected a JSON object");
    }
    for (const JsonField *field = fields; field->key != NULL; field++) {
        const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, field->key);
        if (item != NULL && !cJSON_IsNull(item) &&
            !read_field(field, item, (uint8_t *)values + field->offset, error)) {
            return error_prefix(error, "%s: ", field->key);
        }
    }
    return true;
}
