/* Snapshots: a view, bit-packed as a delta from the last one that the receiver acknowledged. */
#pragma once

#include "sim/view.h"

/* How the receiver's inputs are arriving. With its own send times, it steers its clock by this. */
typedef struct InputReport {
    bool present;
    Tick newest_tick;   /* of the newest input packet so far */
    uint32_t waited_ms; /* how long before this snapshot's step that packet arrived */
} InputReport;

/* Snakes and props are rounded to 1/2 unit, creatures to 1/4; only view.self.head is exact. */
typedef struct Snapshot {
    View view;
    uint8_t round; /* the low bits of the round's number */
    InputReport input;

    /* For a receiver with no snake: whom its camera follows, or 0, and where that camera is. */
    PlayerId watched;
    Vec centre;
} Snapshot;

/* Equal for a snapshot as encoded and as decoded. */
uint64_t snapshot_digest(const Snapshot *snapshot);

/* What the sender would like the receiver to know. */
typedef struct SnapshotOffer {
    Snapshot snapshot;
    Arena arena;

    /* The last so many of each list are on the fringe: kept if known, but not introduced. */
    uint32_t fringe_snakes, fringe_creatures, fringe_props;

    /* For each snake, how much of its trail matters. NULL for all of every trail. */
    const uint32_t *points_needed;

    /* Whether, in a crowd, what is far from the centre may be up to four ticks behind. */
    bool thin_crowds;

    /* Whether the rules give creatures marks. If not, the encoder need not look for them. */
    bool has_marks;

    /* Whether its entities are from snapshot_round, for its tick. */
    bool is_rounded;
} SnapshotOffer;

/* A copy of a view, with its entities as they will be sent. Starts as zero; free `entities`. */
typedef struct RoundedView {
    View view;
    void *entities;
    uint32_t capacity;
} RoundedView;

/* Does once what the encoder would otherwise do for each receiver. */
void snapshot_round(RoundedView *rounded, const View *view, Tick tick);

/* One for each receiver. It remembers what it sent until something newer is acknowledged. */
typedef struct SnapshotEncoder SnapshotEncoder;

SnapshotEncoder *snapshot_encoder_create(void);
void snapshot_encoder_destroy(SnapshotEncoder *encoder);

/* Makes the next snapshot a key frame, which decodes with no earlier one. */
void snapshot_encoder_forget(SnapshotEncoder *encoder);

void snapshot_encoder_acknowledge(SnapshotEncoder *encoder, Tick tick);

/* A hint that snapshot_encode will follow soon. With many receivers, each baseline is cold. */
void snapshot_encoder_prefetch(const SnapshotEncoder *encoder);

/* Never fails if `capacity` is at least SNAPSHOT_MAX: what does not fit waits, the farthest from
   the centre first. Ticks must rise from call to call. Returns the size. */
size_t snapshot_encode(SnapshotEncoder *encoder, const SnapshotOffer *offer, uint8_t *bytes,
                       size_t capacity);

/* What the receiver will decode from the last snapshot_encode. Valid until the world steps. */
const Snapshot *snapshot_encoder_last(const SnapshotEncoder *encoder);

/* The entities that the last snapshot_encode introduced. */
View snapshot_encoder_newcomers(const SnapshotEncoder *encoder);

/* Keeps the last SNAPSHOT_HISTORY snapshots, as baselines and for interpolation. */
typedef struct SnapshotDecoder SnapshotDecoder;

enum { SNAPSHOT_HISTORY = 32 };

typedef enum SnapshotResult {
    SNAPSHOT_OK,
    SNAPSHOT_UNUSABLE, /* of another round, or not the newest, or its baseline is gone */
    SNAPSHOT_MALFORMED,
} SnapshotResult;

SnapshotDecoder *snapshot_decoder_create(void);
void snapshot_decoder_destroy(SnapshotDecoder *decoder);

/* Drops all history, and accepts only that round from now on. A new decoder accepts round 0. */
void snapshot_decoder_reset(SnapshotDecoder *decoder, uint32_t round);

/* For a receiver that draws nothing: drops what is older than the last baseline, since a sender
   never goes back. The few frames that remain then stay in the cache. */
void snapshot_decoder_keep_only_baselines(SnapshotDecoder *decoder);

/* Changes nothing unless the result is SNAPSHOT_OK. */
SnapshotResult snapshot_decode(SnapshotDecoder *decoder, const uint8_t *bytes, size_t size);

/* 0 is the newest; NULL past the oldest. Valid until the next decode or reset. Entities keep their
   order from one snapshot to the next, with newcomers at the end. */
const Snapshot *snapshot_decoder_at(const SnapshotDecoder *decoder, uint32_t back);
