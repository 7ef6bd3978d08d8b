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

/* These numbers go on the wire: append, never renumber. */
typedef enum AwardKind {
    AWARD_BIGGEST_PEN,
    AWARD_MOST_BOUNTIES,
    AWARD_LONGEST,
    AWARD_COUNT
} AwardKind;

typedef struct Award {
    PlayerId player; /* 0 if nobody has earned it */
    uint32_t amount; /* prey, bounties, or whole units of length */
} Award;

/* What a round's results say beside the places. All zero is a valid start. */
typedef struct Honours {
    Award awards[AWARD_COUNT];
    uint32_t total_score;
} Honours;

/* Show it the standings best first: of those who tie for an award, the better placed gets it. */
void honours_consider(Honours *honours, const Standing *standing);
