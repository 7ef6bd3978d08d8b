#include "tools/netsim/tally.h"

#include <cJSON.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/check.h"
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

static double per_client_second(const Tally *tally, uint64_t count) {
    return tally->client_seconds > 0 ? (double)count / tally->client_seconds : 0;
}

/* Up, so that a small error never reads as none. */
static double to_thousandths(double value) {
    return ceil(value * 1000) / 1000;
}

void tally_print_json(Tally *tally) {
    const struct {
        const char *key;
        double value;
    } figures[] = {
        {"bites_shown", (double)tally->bites_shown},
        {"bites_confirmed", (double)tally->bites_confirmed},
        {"bites_total", (double)tally->bites_total},
        {"bites_foreseen", (double)tally->bites_foreseen},
        {"bites_taken_back", (double)tally->bites_taken_back},
        {"seam_bites_shown", (double)tally->seam_bites_shown},
        {"seam_bites_confirmed", (double)tally->seam_bites_confirmed},
        {"pens_shown", (double)tally->pens_shown},
        {"pens_confirmed", (double)tally->pens_confirmed},
        {"pens_total", (double)tally->pens_total},
        {"crashes_total", (double)tally->crashes_total},
        {"crashes_unseen", (double)tally->crashes_unseen},
        {"rival_crashes_total", (double)tally->rival_crashes_total},
        {"rival_crashes_unseen", (double)tally->rival_crashes_unseen},
        {"phantom_crashes", (double)tally->phantom_crashes},
        {"correction_p99", tally_correction_p99(tally)},
        {"stale_p99_ms", tally_stale_p99_ms(tally)},
        {"views_mismatched", (double)tally->views_mismatched},
        {"decode_errors", (double)tally->decode_errors},
        {"reconnects", (double)tally->reconnects},
        {"outage_recovery_ms", tally->outage_recovery_ms},
        {"snapshots_per_client_second", per_client_second(tally, tally->snapshots)},
        {"down_bytes_per_client_second", per_client_second(tally, tally->bytes_down)},
        {"up_bytes_per_client_second", per_client_second(tally, tally->bytes_up)},
    };
    cJSON *object = cJSON_CreateObject();
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        cJSON_AddNumberToObject(object, figures[i].key, to_thousandths(figures[i].value));
    }
    char *text = cJSON_PrintUnformatted(object);
    CHECK(text != NULL);
    puts(text);
    free(text);
    cJSON_Delete(object);
}

static void print_share(const char *name, uint64_t part, uint64_t whole) {
    printf("%-26s %.0f of %.0f", name, (double)part, (double)whole);
    if (whole > 0) {
        printf(" (%.1f%%)", 100.0 * (double)part / (double)whole);
    }
    putchar('\n');
}

static void print_figure(const char *name, double value, int decimals, const char *unit) {
    printf("%-26s %.*f%s\n", name, decimals, value, unit);
}

void tally_print_table(Tally *tally) {
    print_share("Bites shown", tally->bites_shown, tally->bites_total);
    print_share("Shown bites confirmed", tally->bites_confirmed, tally->bites_shown);
    if (tally->seam_bites_shown > 0) {
        print_share("  at a seam", tally->seam_bites_confirmed, tally->seam_bites_shown);
    }
    print_share("Real bites foreseen", tally->bites_foreseen, tally->bites_total);
    print_share("Bites taken back", tally->bites_taken_back, tally->bites_shown);
    if (tally->pens_shown + tally->pens_total > 0) {
        print_share("Pens shown", tally->pens_shown, tally->pens_total);
        print_share("Shown pens confirmed", tally->pens_confirmed, tally->pens_shown);
    }
    print_share("Crashes unseen", tally->crashes_unseen, tally->crashes_total);
    print_share("Crashes on rivals unseen", tally->rival_crashes_unseen,
                tally->rival_crashes_total);
    print_figure("Phantom crashes", (double)tally->phantom_crashes, 0, "");
    print_share("Views mismatched", tally->views_mismatched, tally->snapshots);
    print_figure("Own-head correction, p99", to_thousandths(tally_correction_p99(tally)), 3,
                 " units");
    print_figure("Staleness, p99", tally_stale_p99_ms(tally), 0, " ms");
    print_figure("Down", per_client_second(tally, tally->bytes_down), 0, " bytes/s a client");
    print_figure("Up", per_client_second(tally, tally->bytes_up), 0, " bytes/s a client");
    print_figure("Reconnects", (double)tally->reconnects, 0, "");
    if (tally->outage_recovery_ms > 0) {
        print_figure("Fresh after the outage", tally->outage_recovery_ms, 0, " ms at worst");
    }
}
