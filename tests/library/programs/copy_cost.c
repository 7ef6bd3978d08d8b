/* The benchmark of docs/library.md: what a copy costs, beside a save and a load, in CPU time. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "tests/library/bot_match.h"

enum { WARM_UP_TICKS = 60 * RATSNAKE_TICKS_PER_SECOND, REPEATS = 5000 };

static double microseconds_each(clock_t start) {
    return (double)(clock() - start) * 1e6 / CLOCKS_PER_SEC / REPEATS;
}

static void measure(const char *rules) {
    BotMatch match = bot_match_begin(1, rules);
    bot_match_play(&match, WARM_UP_TICKS);
    size_t size = ratsnake_save(match.world, NULL, 0);
    void *bytes = malloc(size);

    clock_t start = clock();
    for (int i = 0; i < REPEATS; i++) {
        ratsnake_save(match.world, bytes, size);
        ratsnake_destroy(ratsnake_load(bytes, size, NULL));
    }
    double reload = microseconds_each(start);

    start = clock();
    for (int i = 0; i < REPEATS; i++) {
        ratsnake_destroy(ratsnake_copy(match.world, NULL));
    }
    double copy = microseconds_each(start);

    printf("%-32s copy %6.1f us, save and load %6.1f us, %.0f times as much\n", rules, copy, reload,
           reload / copy);
    free(bytes);
    ratsnake_destroy(match.world);
}

int main(void) {
    measure("edition=2 seats=2");
    measure("edition=2 seats=16");
    measure("edition=2 seats=64");
    measure("edition=2 seats=4 mode=waves");
}
