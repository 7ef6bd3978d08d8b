/* The game's values as JSON, in the units and terms that traces, bots' views and reports share.
   Numbers are raw items, which keep every digit and print several times faster than cJSON's own.
   A key is not copied. */
#pragma once

#include <cJSON.h>

#include "sim/view.h"

void json_put(cJSON *object, const char *key, cJSON *item);
void json_put_whole(cJSON *object, const char *key, uint64_t value);
void json_put_decimal(cJSON *object, const char *key, Fixed value);
void json_put_angle(cJSON *object, const char *key, Angle angle);
void json_put_flag(cJSON *object, const char *key, bool value);

/* NULL leaves the key out. Paths and messages may hold any bytes: bad UTF-8 becomes U+FFFD. */
void json_put_text(cJSON *object, const char *key, const char *text);

/* Each adds an empty object, and returns it. */
cJSON *json_put_object(cJSON *parent, const char *key);
cJSON *json_push_object(cJSON *array);

/* Writes one line to standard output. False, with errno set, if that fails. */
bool json_print_line(const cJSON *value);

/* These know their keys. */
void json_put_hash(cJSON *object, uint64_t hash);
void json_put_rules(cJSON *parent, const Rules *rules);
void json_put_hunger(cJSON *object, Fixed hunger);
void json_put_position(cJSON *object, Vec position);
void json_put_round(cJSON *parent, const ViewRound *round);

/* The list in which things of a kind appear. */
const char *trace_list_of_creature(CreatureKind kind);
const char *trace_list_of_prop(PropKind kind);

/* Whether that list is "obstacles". */
bool prop_is_obstacle(PropKind kind);
