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

/* NULL if the key is missing, or `object` is none. */
static inline const cJSON *json_get(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* NULL also if the key holds something else. */
const char *json_get_text(const cJSON *object, const char *key);

/* 0 likewise. It has to be a whole number that fits. */
uint32_t json_get_count(const cJSON *object, const char *key);

#define NO_SUCH_ROUTE "there is no such route"

/* The answer of a route. The first takes over `json`. */
HttpReply json_reply(cJSON *json);
HttpReply json_refusal(unsigned status, const char *text);
HttpReply json_reply_count(const char *key, uint32_t count);
HttpReply json_reply_true(const char *key);
HttpReply json_refuse_method(const char *path, const char *allowed);

/* A table of a struct's fields writes it as an object, and reads it back. */
typedef enum JsonType {
    JSON_LINE,   /* an array of char, which reading cleans and shortens */
    JSON_COUNT,  /* uint32_t */
    JSON_LONG,   /* int64_t, from 0 to JSON_LONG_MAX */
    JSON_FLAG,   /* bool */
    JSON_HEX,    /* any bytes, at most JSON_HEX_MAX */
    JSON_CHOICE, /* uint32_t or an enum: an index into `choices` */
} JsonType;

enum { JSON_HEX_MAX = 32 };
#define JSON_LONG_MAX 999999999999999 /* cJSON prints 15 digits */

typedef struct JsonField {
    const char *key; /* NULL ends the table */
    JsonType type;
    size_t offset, size;
    const char *const *choices;
} JsonField;

#define JSON_FIELD(Struct, field)                                                                  \
    .offset = offsetof(Struct, field), .size = sizeof(((Struct *)0)->field)

/* Leaves out what is zero or empty. Returns `object`. */
cJSON *json_write_fields(cJSON *object, const JsonField *fields, const void *values);

/* Passes over unknown keys, so that a newer program may add some, and leaves a missing one's field
   alone. */
bool json_read_fields(const cJSON *object, const JsonField *fields, void *values, Error *error);

/* False unless it is a whole number from 0 to `max`. */
bool json_is_whole(const cJSON *item, double max);

/* The text of `json`, which it deletes, for the caller to free(). */
char *json_finish(cJSON *json);
