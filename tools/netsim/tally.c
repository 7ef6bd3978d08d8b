#include "tools/netsim/tally.h"

#include <stdlib.h>

#include "base/memory.h"

void tally_free(Tally *tally) {
    free(tally->corrections);
}

void tally_add_correction(Tally *tally, float units) {
    if (units == 0) {
        tally->corrections_of_zero++;
        return;
    }
    tally->corrections = memory_reserve(tally->corrections, &tally->correction_capacity,
                                        tally->correction_count + 1, sizeof(float));
    tally->corrections[tally->correction_count++] = units;
}

/* How many samples lie above the 99th percentile. */
static uint64_t top_percent(uint64_t samples) {
    return samples / 100;
}

static int by_falling_size(const void *first, const void *second) {
    float a = *(const float *)first;
    float b = *(const float *)second;
    return (a < b) - (a > b);
}

double tally_correction_p99(Tally *tally) {
    uint64_t index = top_percent(tally->corrections_of_zero + tally->correction_count);
    if (index >= tally->correction_count) {
        return 0;
    }
    qsort(tally->corrections, tally->correction_count, sizeof(float), by_falling_size);
    return tally->corrections[index];
}

double tally_stale_p99_ms(const Tally *tally) {
    uint64_t samples = 0;
    for (uint32_t ticks = 0; ticks <= STALE_TICKS_MAX; ticks++) {
        samples += tally->stale[ticks];
    }
    uint32_t ticks = STALE_TICKS_MAX;
    for (uint64_t above = 0; ticks > 0; ticks--) {
        above += tally->stale[ticks];
        if (above > top_percent(samples)) {
            break;
        }
    }
    return ticks * 1000.0 / TICKS_PER_SECOND;
}
