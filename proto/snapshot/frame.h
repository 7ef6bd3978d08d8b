/* A snapshot that owns its lists: what both ends keep as a baseline. Private to the codec. */
#pragma once

#include "proto/snapshot/bits.h"
#include "proto/snapshot/snapshot.h"

/* In their order on the wire. */
typedef enum ListId { LIST_SNAKES, LIST_CREATURES, LIST_PROPS, LIST_COUNT } ListId;

enum { LIST_LENGTH_MAX = 1 << 17, BASELINE_AGE_MAX = 127 };

typedef struct EntityList {
    void *items;
    uint32_t count, capacity;
    uint32_t newcomers; /* at the end; only the encoder counts them */
} EntityList;

typedef struct SnapshotFrame {
    Snapshot snapshot;
    EntityList lists[LIST_COUNT];
    EntityList pens;
} SnapshotFrame;

/* A key frame is a delta from this. */
extern const SnapshotFrame EMPTY_FRAME;

void frame_free(SnapshotFrame *frame);

/* Starts to bring its lists into the cache. */
void frame_prefetch(const SnapshotFrame *frame);

/* Points the snapshot's view at the lists. */
void frame_publish(SnapshotFrame *frame);

/* What became of an entity of the baseline. */
typedef enum Fate { FATE_SAME, FATE_UPDATED, FATE_GONE, FATE_WAITING } Fate;

/* The bits are 1, 01, 001 and 000. Fates follow no pattern, so a writer does not branch. */
ALWAYS_INLINE Fate code_fate(BitStream *stream, Fate fate) {
    if (!stream_is_reading(stream)) {
        stream_write(stream, 1U << fate, min_u32(fate + 1, 3));
        return fate;
    }
    if (stream_read(stream, 1) != 0) {
        return FATE_SAME;
    }
    if (stream_read(stream, 1) != 0) {
        return FATE_UPDATED;
    }
    return stream_read(stream, 1) != 0 ? FATE_GONE : FATE_WAITING;
}

/* What comes first: which tick this is, and which baseline it builds on. */
typedef struct Preamble {
    bool key_frame;
    Tick tick;             /* of a key frame */
    uint32_t round;        /* of a key frame */
    uint32_t baseline_low; /* otherwise: the low byte of the baseline's tick, */
    uint32_t baseline_age; /* and the ticks since */
} Preamble;

void code_preamble(BitStream *stream, Preamble *preamble);

/* What follows the lists: the round, and the receiver's own state. */
void code_status(BitStream *stream, Snapshot *snapshot, const Snapshot *baseline);

/* What comes last: sections, which a receiver that does not know them skips. Each is sent only when
   it differs from the baseline's. Marks that do not fit are left as the baseline has them. */
void sections_write(BitStream *stream, SnapshotFrame *frame, const SnapshotFrame *baseline,
                    bool has_marks);
void sections_read(BitStream *stream, SnapshotFrame *frame);

/* Gives the frame a copy of these. */
void frame_set_pens(SnapshotFrame *frame, const ViewPen *pens, uint32_t count);
