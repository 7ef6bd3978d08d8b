/* The replay file: a signature, then compressed, checksummed chunks. See docs/lockstep.md.
   Nothing here touches a file: chunks go to a ReplaySink, and bytes come from a ReplaySource. */
#pragma once

#include "proto/wire.h"
#include "sim/command.h"

enum {
    REPLAY_FORMAT = 1,
    REPLAY_TITLE_SIZE = 128,
    REPLAY_VERSION_SIZE = 32,
    REPLAY_CHUNK_MAX = 64 << 20,                    /* bytes, uncompressed */
    REPLAY_FRAMES_PER_SAVE = 10 * TICKS_PER_SECOND, /* counted from the first frame */
};

/* The name that a scenario gave to something that it placed. */
typedef struct ReplayLabel {
    EntityId entity;
    char name[NAME_SIZE];
} ReplayLabel;

/* Writing. */

/* These numbers go into files: append, never renumber. A reader skips types that it lacks. */
typedef enum ReplayChunkType {
    REPLAY_CHUNK_HEADER, /* the first of a file */
    REPLAY_CHUNK_FRAMES, /* a run of ticks that can be watched without any before it */
    REPLAY_CHUNK_END,    /* the last of a file that was finished */
} ReplayChunkType;

typedef struct ReplayChunk {
    uint32_t type;
    uint32_t first_frame; /* how many frames came before this chunk */
    uint32_t frame_count;
    const uint8_t *bytes;
    size_t size;
} ReplayChunk;

/* Where a recorder's chunks go. They arrive uncompressed, so that the tick never pays for that,
   and last only for the call. */
typedef struct ReplaySink {
    void *context;
    void (*write)(void *context, const ReplayChunk *chunk);
    void (*close)(void *context);
} ReplaySink;

/* The bytes to append to the file, for the caller to free(). A header's start with the file's
   signature, so a sink need not tell chunks apart. */
uint8_t *replay_chunk_pack(const ReplayChunk *chunk, size_t *size);

/* Reading, which holds one chunk in memory however long the replay is. */

typedef struct ReplaySource {
    void *context;

    /* Returns how many bytes it read: fewer than `size` only at the end of the file. */
    size_t (*read_at)(void *context, uint64_t offset, uint8_t *bytes, size_t size);
} ReplaySource;

typedef struct ReplayBytes {
    const uint8_t *bytes;
    size_t size;
} ReplayBytes;

/* `memory` must outlast the reader. */
ReplaySource replay_source_from_memory(ReplayBytes *memory);

typedef enum ReplayStatus {
    REPLAY_OK,
    REPLAY_END,     /* every frame has been read, and the file is whole */
    REPLAY_CUT,     /* the file stops early, as after a crash */
    REPLAY_DAMAGED, /* a checksum is wrong, or a chunk makes no sense */
    REPLAY_FOREIGN, /* it is no replay */
    REPLAY_NEWER,   /* its format is a later release's */
} ReplayStatus;

typedef struct ReplayInfo {
    char title[REPLAY_TITLE_SIZE];
    char program_version[REPLAY_VERSION_SIZE];
    uint32_t rules_revision; /* the commands and saved worlds are of use only under the same one */
    uint64_t seed;
    Tick first_tick; /* of frame 0, the world before its first step */
    Rules rules;
    Arena arena;
    const ReplayLabel *labels;
    uint32_t label_count;

    uint32_t frame_count; /* in whole chunks */
    bool finished;        /* false if it was cut short, or is still being written */
} ReplayInfo;

/* One tick. It and all that it points to last until the next call of replay_next or _seek. */
typedef struct ReplayFrame {
    uint32_t index;
    Tick tick;
    uint64_t hash;
    const Command *commands; /* that led to this tick */
    uint32_t command_count;
    Events events; /* types and causes may be those of a later release */

    /* For a SnapshotDecoder, as round 0: the whole field, on every other tick, on every key frame
       and on the last. A key frame's needs no earlier one. Otherwise its size is 0. */
    ReplayBytes snapshot;
    bool is_key;

    /* For world_load: on the first and the last tick, and every ten seconds or oftener. */
    ReplayBytes world;

    /* By seat. Their `position` and `alive_ticks` are as of the last change to another field, the
       last key frame or the end of the round. */
    const Standing *standings;
    uint32_t seat_count;
} ReplayFrame;

typedef struct ReplayReader ReplayReader;

/* On REPLAY_OK, `*reader` is the caller's to close. Else the error says what is wrong, in words
   that follow a file's name and a colon. */
ReplayStatus replay_open(ReplaySource source, ReplayReader **reader, Error *error);
void replay_close(ReplayReader *reader);

const ReplayInfo *replay_info(const ReplayReader *reader);

/* Sets `*frame` on REPLAY_OK. Anything else repeats until a seek, and for a cut or damaged file
   the error names the byte and the tick. */
ReplayStatus replay_next(ReplayReader *reader, const ReplayFrame **frame, Error *error);

/* The next frame will be the last key frame at or before that index: at most two seconds before,
   unless the file ends sooner. Reset the SnapshotDecoder, then read on to the frame wanted. */
void replay_seek(ReplayReader *reader, uint32_t frame_index);

/* Anybody with a seat or a headstone in the current frame, else perhaps NULL. The name is clean,
   and lasts as long as the frame. */
const PlayerInfo *replay_player(const ReplayReader *reader, PlayerId player);
