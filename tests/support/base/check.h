// cmocka, with the headers that it needs first and the assertions that it lacks.

#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

// How long a test waits for something that should happen at once. Only a failing test waits so long.
enum { PATIENCE_MS = 30000 };

// An assertion that static analysis can see the end of: cmocka's do not say that they never return.
#define require(condition, ...)                                                                              \
    do {                                                                                                     \
        if (!(condition)) {                                                                                  \
            fail_msg(__VA_ARGS__);                                                                           \
            abort();                                                                                         \
        }                                                                                                    \
    } while (0)

#define assert_near(actual, expected, tolerance)                                                             \
    require(fabs((double)(actual) - (expected)) <= (tolerance), "%s is %.9g, not within %g of %.9g",         \
            #actual, (double)(actual), (double)(tolerance), (double)(expected))

#define assert_contains(text, part) require(strstr(text, part), "no \"%s\" in:\n%s", part, text)
