/* What netsim counts, pooled over clients and over matches, and how it is printed. */
#pragma once

#include "base/tick.h"

enum { STALE_TICKS_MAX = 10 * TICKS_PER_SECOND };

/* All zero is a valid start. */
typedef struct Tally {
    uint64_t bites_total, bites_shown, bites_confirmed, bites_foreseen, bites_taken_back;
    uint64_t seam_bites_shown, seam_bites_confirmed;
    uint64_t pens_shown, pens_confirmed, pens_total;
    uint64_t crashes_total, crashes_unseen;
    uint64_t rival_crashes_total, rival_crashes_unseen, phantom_crashes;
    uint64_t snapshots, views_mismatched, decode_errors, reconnects;
    uint64_t bytes_down, bytes_up;
    double client_seconds;
    double outage_recovery_ms; /* the longest that any client took */

    uint64_t stale[STALE_TICKS_MAX + 1]; /* how often knowledge was so many ticks old */
    uint64_t corrections_of_zero;
    float *corrections; /* the others */
    uint32_t correction_count, correction_capacity;
} Tally;

void tally_free(Tally *tally);
void tally_add_correction(Tally *tally, float units);

double tally_correction_p99(Tally *tally);
double tally_stale_p99_ms(const Tally *tally);

void tally_print_json(Tally *tally);
void tally_print_table(Tally *tally);
