#include "client/core/input_pace.h"

#include "client/core/point.h"

enum {
    /* A target that holds is sent this often, which keeps the clock and the baselines fresh, and
       mends a change that was lost unnoticed. */
    HELD_TICKS = 4,

    /* One that keeps changing, as under a moving pointer, is sent with a guess at the next, so that
       one input serves for two ticks and no target waits for its packet. */
    PAIR_TICKS = 2,
    CHANGES_BEFORE_GUESSING = 2,

    /* An input also acknowledges a snapshot, and so shortens the next. From this size on, that
       saves about as many bytes as the input costs. */
    SNAPSHOT_WORTH_ACKNOWLEDGING = 200,
};

/* One lost snapshot keeps the clock's estimate above this for about ten seconds. */
#define LOSS_WORTH_REPEATING 0.001

void input_pace_note_snapshot(InputPace *pace, size_t size) {
    pace->has_fresh_snapshot = true;
    pace->owes_acknowledgement |= size >= SNAPSHOT_WORTH_ACKNOWLEDGING;
}

/* The targets that are on their way may then steer the next life. A new snake holds none, so it can
   be predicted only if every tick has its own. */
static bool may_respawn_unseen(const Clock *clock, const Rules *rules) {
    float respawn_ticks = fixed_to_float(rules->respawn_seconds) * TICKS_PER_SECOND;
    return respawn_ticks < clock->round_trip + 2 * HELD_TICKS;
}

static int32_t quiet_interval(const InputPace *pace, const Clock *clock) {
    bool repeats = pace->changes_in_a_row > 0 && clock->loss > LOSS_WORTH_REPEATING;
    if (repeats || pace->owes_acknowledgement) {
        return PAIR_TICKS;
    }
    /* Going a tick early to follow a snapshot at once makes the baselines younger. */
    return HELD_TICKS - pace->has_fresh_snapshot;
}

static bool has_news(const InputPace *pace, const Prediction *prediction, const Clock *clock,
                     const Rules *rules) {
    bool has_unsent_target = tick_since(prediction->decided, prediction->newest_sent) > 0;
    return prediction->steered > 0 && (tick_since(prediction->changed, pace->last_sent) > 0 ||
                                       (has_unsent_target && may_respawn_unseen(clock, rules)));
}

bool input_pace_take_turn(InputPace *pace, const Prediction *prediction, const Clock *clock,
                          const Rules *rules) {
    int32_t unsent = tick_since(prediction->decided, pace->last_sent);
    bool has_change = has_news(pace, prediction, clock, rules);
    int32_t interval = has_change ? 1 : quiet_interval(pace, clock);
    pace->has_fresh_snapshot = false;
    if (pace->has_sent && unsent >= 0 && unsent < interval) {
        return false;
    }
    pace->has_sent = true;
    pace->last_sent = prediction->decided;
    pace->changes_in_a_row =
        has_change && unsent <= PAIR_TICKS ? pace->changes_in_a_row + 1 : has_change;
    pace->owes_acknowledgement = false;
    return true;
}

bool input_pace_wants_guess(const InputPace *pace) {
    return pace->changes_in_a_row >= CHANGES_BEFORE_GUESSING;
}
