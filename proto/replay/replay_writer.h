/* Lays out the frames of a replay, and gathers them into chunks for a sink. */
#pragma once

#include "proto/replay/replay.h"

typedef struct ReplayWriter ReplayWriter;

/* Writes the header at once. The info's `frame_count` and `finished` play no part. */
ReplayWriter *replay_writer_create(ReplaySink sink, const ReplayInfo *info);

/* True for a key frame, which must get every player and standing, and a snapshot that needs no
   earlier one. The calls below add to the frame last begun. */
bool replay_writer_begin_frame(ReplayWriter *writer, uint64_t hash);

void replay_writer_put_commands(ReplayWriter *writer, const Command *commands, uint32_t count);
void replay_writer_put_event(ReplayWriter *writer, const Event *event);
void replay_writer_put_player(ReplayWriter *writer, const PlayerInfo *player);
void replay_writer_put_standing(ReplayWriter *writer, Seat seat, const Standing *standing);
void replay_writer_put_snapshot(ReplayWriter *writer, ReplayBytes snapshot);

/* A save of more than half of REPLAY_CHUNK_MAX is left out. */
void replay_writer_put_world(ReplayWriter *writer, ReplayBytes save);

/* Marks the replay as whole, closes the sink and frees the writer. */
void replay_writer_finish(ReplayWriter *writer);
