/* The one rule for who is ahead. A server ranks its rooms by it, and a client its replays. */
#pragma once

#include "sim/command.h"
#include "sim/mode_table.h"

typedef struct RankedSeat {
    Seat seat;
    Standing standing;
    uint32_t rank; /* from 1; those who tie share a rank, and the ranks after it are skipped */
} RankedSeat;

/* The caller fills in each `seat` and `standing`. This sorts them best first, with ties in the
   order of their seats, and sets each `rank`. */
void rank_sort(RankedSeat *seats, uint32_t count, RankBy by);
