/* The game's values as JSON, in the units and terms that traces and bots' views share. Numbers are
   raw items, which print several times faster than cJSON's own. A key is not copied. */
#pragma once

#include <cJSON.h>

#include "sim/view.h"

void put(cJSON *object, const char *key, cJSON *item);
void put_whole(cJSON *object, const char *key, uint32_t value);
void put_decimal(cJSON *object, const char *key, Fixed value);
void put_angle(cJSON *object, const char *key, Angle angle);
void put_flag(cJSON *object, const char *key, bool value);

/* NULL leaves the key out. */
void put_text(cJSON *object, const char *key, const char *text);

/* These know their keys. */
void put_hunger(cJSON *object, Fixed hunger);
void put_position(cJSON *object, Vec position);
void put_round(cJSON *parent, const ViewRound *round, bool with_waves);

/* The list in which things of a kind appear. */
const char *trace_list_of_creature(CreatureKind kind);
const char *trace_list_of_prop(PropKind kind);

/* Whether that list is "obstacles". */
bool prop_is_obstacle(PropKind kind);
