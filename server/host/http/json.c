#include "server/host/http/json.h"

#include <stdint.h>
#include <utf8proc.h>

#include "base/check.h"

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

uint32_t json_get_count(const cJSON *object, const char *key) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsNumber(item) ? (uint32_t)item->valuedouble : 0;
}

HttpReply json_reply(cJSON *json) {
    HttpReply reply = {HTTP_OK, "application/json", .body = cJSON_PrintUnformatted(json)};
    CHECK(reply.body != NULL);
    cJSON_Delete(json);
    return reply;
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
