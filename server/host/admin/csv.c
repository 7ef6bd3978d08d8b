#include "server/host/admin/csv.h"

#include <stdbool.h>
#include <string.h>

/* A spreadsheet may drop the blanks and quotes that a cell begins with. */
static bool starts_formula(const char *text) {
    text += strspn(text, " \"");
    return text[0] != '\0' && strchr("=+-@\t\r", text[0]) != NULL;
}

/* In some countries a spreadsheet splits at semicolons, and a cell begins after each. */
static void write_text(FILE *out, const char *text) {
    const char *quote = strpbrk(text, ",;\"\r\n") != NULL ? "\"" : "";
    fputs(quote, out);
    for (const char *at = text; *at != '\0'; at++) {
        if ((at == text || at[-1] == ';') && starts_formula(at)) {
            fputc('\'', out);
        }
        fputs(*at == '"' ? "\"\"" : (char[]){*at, '\0'}, out);
    }
    fputs(quote, out);
}

static void write_value(FILE *out, const cJSON *value) {
    if (cJSON_IsString(value)) {
        write_text(out, value->valuestring);
    } else if (cJSON_IsNumber(value)) {
        fprintf(out, "%.15g", value->valuedouble);
    } else if (cJSON_IsBool(value)) {
        fputs(cJSON_IsTrue(value) ? "true" : "false", out);
    }
}

void csv_write(FILE *out, const cJSON *list, const char *const *columns) {
    for (size_t i = 0; columns[i] != NULL; i++) {
        fprintf(out, "%s%s", columns[i], columns[i + 1] != NULL ? "," : "\r\n");
    }
    for (const cJSON *row = list->child; row != NULL; row = row->next) {
        for (size_t i = 0; columns[i] != NULL; i++) {
            write_value(out, cJSON_GetObjectItemCaseSensitive(row, columns[i]));
            fputs(columns[i + 1] != NULL ? "," : "\r\n", out);
        }
    }
}
