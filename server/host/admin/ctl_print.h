/* An admin route's answer, for a terminal. */
#pragma once

#include <cJSON.h>
#include <stdbool.h>

/* A list becomes a table of `columns`, which ends with NULL, and an object becomes lines. */
void ctl_print(const cJSON *answer, const char *const *columns, bool as_json);
