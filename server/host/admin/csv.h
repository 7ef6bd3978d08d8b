/* A list of JSON objects as CSV, by RFC 4180. */
#pragma once

#include <cJSON.h>
#include <stdio.h>

/* `columns` ends with NULL. Text that a spreadsheet would run as a formula gets a ' before it. */
void csv_write(FILE *out, const cJSON *list, const char *const *columns);
