#include "proto/replay/replay_outcome.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "sim/rank.h"

/* Somebody who leaves has no seat in the last frames, so reading starts at least this early. */
enum { LEAVING_FRAMES = TICKS_PER_SECOND };

static uint32_t rank_seats(const ReplayReader *reader, const ReplayFrame *frame,
                           RankedSeat *seats) {
    uint32_t count = 0;
    for (uint32_t seat = 0; seat < frame->seat_count; seat++) {
        if (frame->standings[seat].player != 0) {
            seats[count++] = (RankedSeat){.seat = (Seat)seat, .standing = frame->standings[seat]};
        }
    }
    rank_sort(seats, count, rules_mode(&replay_info(reader)->rules)->ranks_by);
    return count;
}

static ReplayOutcome outcome_at(const ReplayReader *reader, const ReplayFrame *frame,
                                const char *name) {
    ReplayOutcome outcome = {0};
    RankedSeat *seats = memory_new(frame->seat_count, sizeof *seats);
    uint32_t count = rank_seats(reader, frame, seats);
    for (uint32_t i = 0; i < count; i++) {
        const PlayerInfo *player = replay_player(reader, seats[i].standing.player);
        if (player != NULL && !player->is_bot &&
            (outcome.rank == 0 || strcmp(player->name, name) == 0)) {
            outcome = (ReplayOutcome){"", seats[i].standing.score, seats[i].rank, count};
            text_copy(outcome.name, sizeof outcome.name, player->name);
        }
    }
    free(seats);
    return outcome;
}

ReplayOutcome replay_outcome(ReplayReader *reader, const char *name) {
    uint32_t frames = replay_info(reader)->frame_count;
    replay_seek(reader, frames - min_u32(frames, LEAVING_FRAMES));
    ReplayOutcome outcome = {0};
    const ReplayFrame *frame;
    Error error;
    while (replay_next(reader, &frame, &error) == REPLAY_OK) {
        ReplayOutcome now = outcome_at(reader, frame, name);
        bool loses_named = strcmp(outcome.name, name) == 0 && strcmp(now.name, name) != 0;
        if (now.rank > 0 && (outcome.rank == 0 || !loses_named)) {
            outcome = now;
        }
    }
    return outcome;
}
