/* When to send an input. Most of one's bytes are headers, and the server holds a target until it
   gets another, so they go promptly while the target changes and seldom while it holds. */
#pragma once

#include "client/core/clock.h"
#include "client/core/prediction.h"

/* Starts as zero. */
typedef struct InputPace {
    bool has_sent;
    Tick last_sent;
    uint32_t changes_in_a_row; /* the last so many inputs each had a new target, and came close */
    bool has_fresh_snapshot;   /* one came since the last update */
    bool owes_acknowledgement; /* for a large snapshot */
} InputPace;

void input_pace_note_snapshot(InputPace *pace, size_t size);

/* Call after each prediction_decide. If it is true, send an input. */
bool input_pace_take_turn(InputPace *pace, const Prediction *prediction, const Clock *clock,
                          const Rules *rules);

/* Whether that input should hold a guess at the next tick's target. */
bool input_pace_wants_guess(const InputPace *pace);
