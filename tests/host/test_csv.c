#include <stdlib.h>

#include "server/host/admin/csv.h"
#include "tests/unit.h"

TEST(no_cell_starts_a_formula_whether_commas_or_semicolons_split_the_row) {
    static const char *const CASES[][2] = {{"Ada", "Ada"},          {"a-b", "a-b"},
                                           {"=1", "'=1"},           {" @x", "' @x"},
                                           {"a;+1", "\"a;'+1\""},   {"a;\"=1", "\"a;'\"\"=1\""},
                                           {"a;\"b", "\"a;\"\"b\""}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        cJSON *list = cJSON_CreateArray(), *row = cJSON_CreateObject();
        cJSON_AddStringToObject(row, "name", CASES[i][0]);
        cJSON_AddItemToArray(list, row);
        char *text, expected[64];
        size_t size;
        FILE *out = open_memstream(&text, &size);
        csv_write(out, list, (const char *[]){"name", NULL});
        fclose(out);
        snprintf(expected, sizeof expected, "name\r\n%s\r\n", CASES[i][1]);
        assert_string_equal(text, expected);
        free(text);
        cJSON_Delete(list);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_cell_starts_a_formula_whether_commas_or_semicolons_split_the_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
