/* cmocka, with the headers that it needs before it. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* A test that takes no fixture. */
#define TEST(name) static void name(__attribute__((unused)) void **state)

/* cmocka's own range check is unsigned. */
#define assert_near(value, expected, tolerance)                                                    \
    check_near((double)(value), (double)(expected), (double)(tolerance), __FILE__, __LINE__)

static inline void check_near(double value, double expected, double tolerance, const char *file,
                              int line) {
    if (!(value >= expected - tolerance && value <= expected + tolerance)) {
        print_error("%g is not within %g of %g\n", value, tolerance, expected);
        _fail(file, line);
    }
}
