#include "client/core/clock.h"

#include "proto/wire.h"

/* All in ticks. */
#define FIRST_DEVIATION 0.3
#define INPUT_MARGIN 0.25
#define FIELD_MARGIN 0.25
#define LEAD_MAX 45.0
#define DELAY_MAX 24.0
#define FRAME_MAX 6.0       /* a longer frame is a hitch, which the lead does not cover */
#define STRAY 12.0          /* a sample this far out is no jitter */
#define STRAY_PATIENCE 20.0 /* and after this long it is no stall either: the route has changed */
#define JUMP 12.0           /* a time that is this wrong is set, not steered */

/* A margin of this many mean deviations covers nearly all jitter. */
#define DEVIATIONS_COVERED 2.2

/* Every tick of lead is one more that rivals must be guessed for, while an input that is a tick
   late costs only a small correction. So past the first of these, jitter up to the second is left
   uncovered. */
#define INPUT_JITTER_COVERED 0.2
#define INPUT_LATENESS_TOLERATED 1.2

#define SAMPLES_REMEMBERED 32
#define LOSS_SAMPLES_REMEMBERED 150.0

/* At these losses, a packet's successor must be in time to stand in for it. */
#define SNAPSHOT_LOSS_COVERED 0.08
#define INPUT_LOSS_COVERED 0.36

/* A time closes this share of its error each tick, but never changes pace enough to be seen. */
#define STEERING_GAIN 0.04
#define SLOWEST (-0.04)
#define FASTEST 0.08

static double clamp_double(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

static Delay delay_from(double sample) {
    return (Delay){.mean = sample, .deviation = FIRST_DEVIATION, .samples = 1};
}

/* Packets can be held up, but cannot come early: so only lateness needs time to be believed. */
static bool delay_has_shifted(Delay *delay, double sample, double now) {
    double error = sample - delay->mean;
    if (error <= STRAY) {
        delay->straying = false;
        return error < -STRAY;
    }
    if (!delay->straying) {
        delay->straying = true;
        delay->straying_since = now;
    }
    return now - delay->straying_since > STRAY_PATIENCE;
}

/* A running mean and mean deviation, as TCP keeps of its round trip. A sample counts for at most a
   few deviations, so that one hiccup does not move the clock. */
static void delay_add(Delay *delay, double sample) {
    if (delay->straying) {
        return;
    }
    double limit = 4 * delay->deviation + 1;
    double error = clamp_double(sample - delay->mean, -limit, limit);
    delay->samples = min_u32(delay->samples + 1, SAMPLES_REMEMBERED);
    delay->mean += error / delay->samples;
    delay->deviation += (fabs(error) - delay->deviation) / fmax(delay->samples, 8);
}

/* The margin that lets a packet stand in for a lost one. It fades in from half of `covered`. */
static double loss_cover(const Clock *clock, double covered) {
    return TICKS_PER_SNAPSHOT * clamp_double(clock->loss / covered * 2 - 1, 0, 1);
}

/* A packet leaves up to a frame after its newest input. */
static double wanted_own_lead(const Clock *clock) {
    double jitter = DEVIATIONS_COVERED * clock->up.deviation;
    double covered = fmax(fmin(jitter, INPUT_JITTER_COVERED), jitter - INPUT_LATENESS_TOLERATED);
    double margin = covered + INPUT_MARGIN + loss_cover(clock, INPUT_LOSS_COVERED);
    double ahead_of_snapshots = clock->down.mean + clock->up.mean + clock->frame_ticks + margin;
    return clamp_double(ahead_of_snapshots, 1, LEAD_MAX) - clock->down.mean;
}

double clock_interpolation_delay(const Clock *clock) {
    double margin = DEVIATIONS_COVERED * clock->down.deviation + FIELD_MARGIN +
                    loss_cover(clock, SNAPSHOT_LOSS_COVERED);
    return fmin(clock->snapshot_interval + margin, DELAY_MAX);
}

static double wanted_field_lead(const Clock *clock) {
    return -clock->down.mean - clock_interpolation_delay(clock);
}

static double steer(double lead, double wanted, double elapsed) {
    double error = wanted - lead;
    if (fabs(error) > JUMP) {
        return wanted;
    }
    double change = error * fmin(STEERING_GAIN * elapsed, 1);
    return lead + clamp_double(change, SLOWEST * elapsed, FASTEST * elapsed);
}

void clock_reset(Clock *clock, double round_trip_seconds) {
    *clock = (Clock){
        .now = clock->now,
        .frame_ticks = 1,
        .round_trip = round_trip_seconds * TICKS_PER_SECOND,
        .snapshot_interval = TICKS_PER_SNAPSHOT,
    };
}

void clock_advance(Clock *clock, double seconds) {
    double elapsed = seconds * TICKS_PER_SECOND - clock->now;
    if (elapsed <= 0) {
        return;
    }
    clock->now += elapsed;

    /* Slow frames are few, so each counts for more. */
    double weight = fmax(floor(clock->frame_ticks), 1) / SAMPLES_REMEMBERED;
    clock->frame_ticks += (fmin(elapsed, FRAME_MAX) - clock->frame_ticks) * weight;
    if (clock->running) {
        clock->own_lead = steer(clock->own_lead, wanted_own_lead(clock), elapsed);
        clock->field_lead = steer(clock->field_lead, wanted_field_lead(clock), elapsed);
    }
}

static SentInput *sent_input(Clock *clock, Tick newest_tick) {
    return &clock->sent[newest_tick % SENT_INPUTS_MAX];
}

void clock_note_input_sent(Clock *clock, Tick newest_tick) {
    *sent_input(clock, newest_tick) = (SentInput){true, newest_tick, clock->now};
}

static void start(Clock *clock, Tick tick, double arrival) {
    clock->running = true;
    clock->origin = tick;
    clock->down = delay_from(arrival);
    clock->up = delay_from(clock->round_trip - arrival);
    clock->own_lead = wanted_own_lead(clock);
    clock->field_lead = wanted_field_lead(clock);
    for (uint32_t i = 0; i < SENT_INPUTS_MAX; i++) {
        clock->sent[i].unreported = false;
    }
}

/* The interval falls at once and rises slowly, which tells a slower server from a lossy link. */
static void note_gap(Clock *clock, double gap) {
    clock->snapshot_interval =
        fmax(fmin(gap, clock->snapshot_interval + 0.125), TICKS_PER_SNAPSHOT);
    double missing = clamp_double(round(gap / clock->snapshot_interval) - 1, 0, 4);
    clock->loss += (missing - clock->loss * (missing + 1)) / LOSS_SAMPLES_REMEMBERED;
}

/* The sample does not depend on how the clock was steered, so the steering cannot oscillate. */
static void note_report(Clock *clock, const Snapshot *snapshot) {
    SentInput *sent = sent_input(clock, snapshot->input.newest_tick);
    if (!snapshot->input.present || !sent->unreported ||
        sent->newest_tick != snapshot->input.newest_tick) {
        return;
    }
    sent->unreported = false;
    double waited = snapshot->input.waited_ms * (TICKS_PER_SECOND / 1000.0);
    double sample = tick_since(snapshot->view.tick, clock->origin) - waited - sent->time;
    if (delay_has_shifted(&clock->up, sample, clock->now)) {
        clock->up = delay_from(sample);
    } else {
        delay_add(&clock->up, sample);
    }
    clock->round_trip = clamp_double(clock->down.mean + clock->up.mean, 0, 2 * LEAD_MAX);
}

void clock_note_snapshot(Clock *clock, const Snapshot *snapshot, double seconds) {
    Tick tick = snapshot->view.tick;
    double arrival = seconds * TICKS_PER_SECOND;
    double sample = arrival - tick_since(tick, clock->origin);
    if (!clock->running || delay_has_shifted(&clock->down, sample, arrival)) {
        start(clock, tick, arrival);
    } else {
        delay_add(&clock->down, sample);
        note_gap(clock, tick_since(tick, clock->newest_snapshot));
        note_report(clock, snapshot);
    }
    clock->newest_snapshot = tick;
}

Instant clock_own_time(const Clock *clock) {
    return instant_add(instant_at(clock->origin), clock->now + clock->own_lead);
}

Instant clock_field_time(const Clock *clock) {
    return instant_add(instant_at(clock->origin), clock->now + clock->field_lead);
}
