/* Short forms for building and reading cJSON objects. */
#pragma once

#include <cJSON.h>

#include "server/host/http/http_server.h"

/* A string in which each byte that is not UTF-8 has become a question mark. */
cJSON *json_text(const char *text);

void json_add_text(cJSON *object, const char *key, const char *text);
void json_add_number(cJSON *object, const char *key, double number);
void json_add_bool(cJSON *object, const char *key, bool value);

/* Appends an empty object, and returns it. */
cJSON *json_append_object(cJSON *array);

/* NULL if the key is missing or holds something else. */
const char *json_get_text(const cJSON *object, const char *key);

/* 0 likewise. It has to be a whole number that fits. */
uint32_t json_get_count(const cJSON *object, const char *key);

/* The answer of a route. The first takes over `json`. */
HttpReply json_reply(cJSON *json);
HttpReply json_refusal(unsigned status, const char *text);
HttpReply json_reply_count(const char *key, uint32_t count);
