#include "server/host/admin/ctl_print.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utf8proc.h>

#include "base/check.h"
#include "base/fixed.h"

enum { NUMBER_SIZE = 32, COLUMNS_MAX = 16, GAP = 2 };

static bool is_time(const cJSON *value) {
    const char *key = cJSON_IsNumber(value) && value->string != NULL ? value->string : "";
    return strcmp(key, "last_seen") == 0 || strcmp(key, "ended_at") == 0 ||
           strcmp(key, "expires_at") == 0;
}

static const char *value_text(const cJSON *value, char buffer[NUMBER_SIZE]) {
    if (is_time(value) && value->valuedouble == 0) {
        return "never";
    }
    if (is_time(value)) {
        time_t seconds = (time_t)value->valuedouble;
        struct tm date = {0};
        gmtime_r(&seconds, &date);
        return strftime(buffer, NUMBER_SIZE, "%Y-%m-%dT%H:%M:%SZ", &date) > 0 ? buffer : "-";
    }
    if (cJSON_IsNumber(value)) {
        snprintf(buffer, NUMBER_SIZE, "%.15g", value->valuedouble);
        return buffer;
    }
    if (cJSON_IsBool(value)) {
        return cJSON_IsTrue(value) ? "yes" : "no";
    }
    return cJSON_IsString(value) && value->valuestring[0] != '\0' ? value->valuestring : "-";
}

static int32_t text_width(const char *text) {
    int32_t width = 0;
    utf8proc_int32_t character;
    utf8proc_ssize_t size;
    while (*text != '\0' && (size = utf8proc_iterate((const uint8_t *)text, -1, &character)) > 0) {
        width += utf8proc_charwidth(character);
        text += size;
    }
    return width;
}

/* A NULL row is the heading. */
static const char *cell(const cJSON *row, const char *column, char buffer[NUMBER_SIZE]) {
    return row == NULL ? column : value_text(cJSON_GetObjectItemCaseSensitive(row, column), buffer);
}

static void print_row(const cJSON *row, const char *const *columns, const int32_t *widths) {
    for (size_t i = 0; columns[i] != NULL; i++) {
        char buffer[NUMBER_SIZE];
        const char *text = cell(row, columns[i], buffer);
        printf("%s%*s", text, columns[i + 1] != NULL ? widths[i] - text_width(text) + GAP : 0, "");
    }
    putchar('\n');
}

static void print_table(const cJSON *list, const char *const *columns) {
    int32_t widths[COLUMNS_MAX] = {0};
    for (size_t i = 0; columns[i] != NULL; i++) {
        CHECK(i < COLUMNS_MAX);
        widths[i] = text_width(columns[i]);
        for (const cJSON *row = list->child; row != NULL; row = row->next) {
            char buffer[NUMBER_SIZE];
            widths[i] = max_i32(widths[i], text_width(cell(row, columns[i], buffer)));
        }
    }
    print_row(NULL, columns, widths);
    for (const cJSON *row = list->child; row != NULL; row = row->next) {
        print_row(row, columns, widths);
    }
}

void ctl_print(const cJSON *answer, const char *const *columns, bool as_json) {
    if (as_json) {
        char *text = cJSON_PrintUnformatted(answer);
        puts(text);
        free(text);
    } else if (cJSON_IsArray(answer)) {
        print_table(answer, columns);
    } else {
        for (const cJSON *item = answer->child; item != NULL; item = item->next) {
            char buffer[NUMBER_SIZE];
            const cJSON *first = cJSON_IsArray(item) ? item->child : item;
            for (const cJSON *one = first; one != NULL; one = one != item ? one->next : NULL) {
                printf("%s: %s\n", item->string, value_text(one, buffer));
            }
        }
    }
}
