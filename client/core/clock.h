/* The two times that a client lives in. Its own snake runs ahead of the server, so that each input
   arrives just before it is needed. The rest of the field runs behind, between two snapshots. */
#pragma once

#include "client/core/instant.h"
#include "proto/snapshot/snapshot.h"

/* How late packets arrive in one direction, in ticks. It includes the clocks' unknown offset. */
typedef struct Delay {
    double mean, deviation;
    uint32_t samples;
    bool straying; /* the samples since `straying_since` have all been far too late */
    double straying_since;
} Delay;

typedef struct SentInput {
    bool unreported;
    Tick newest_tick;
    double time;
} SentInput;

enum { SENT_INPUTS_MAX = 128 };

/* Local times are in ticks too, and the server's are counted from `origin`. */
typedef struct Clock {
    bool running;
    Tick origin;
    double now;
    double frame_ticks; /* the usual time between two updates */
    double round_trip;
    Delay down, up;
    double own_lead, field_lead; /* each time, less `now` */

    Tick newest_snapshot;
    double snapshot_interval;
    double loss;
    SentInput sent[SENT_INPUTS_MAX];
} Clock;

/* Stops the clock until the next snapshot. The round trip is a first guess. */
void clock_reset(Clock *clock, double round_trip_seconds);

void clock_advance(Clock *clock, double seconds);
void clock_note_input_sent(Clock *clock, Tick newest_tick);
void clock_note_snapshot(Clock *clock, const Snapshot *snapshot, double seconds);

Instant clock_own_time(const Clock *clock);
Instant clock_field_time(const Clock *clock);

/* How far the field is drawn behind a snapshot that has just arrived, in ticks. */
double clock_interpolation_delay(const Clock *clock);
