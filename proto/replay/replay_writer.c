#include "proto/replay/replay_writer.h"

#include <stdlib.h>

#include "base/memory.h"
#include "proto/control/control.h"
#include "proto/replay/replay.pb-c.h"
#include "proto/replay/replay_chunk.h"

enum {
    /* A chunk is what a crash can lose, and the most that a seek must read through. */
    CHUNK_FRAMES = 2 * TICKS_PER_SECOND,
    CHUNK_FULL_BYTES = 4 << 20,

    COMMANDS_AT_ONCE = 64,
};

struct ReplayWriter {
    ReplaySink sink;
    uint8_t *bytes;
    uint32_t size, capacity;
    uint32_t frame_start; /* where the size of the frame last begun is kept */
    uint32_t first_frame, frame_count;
};

static uint8_t *extend(ReplayWriter *writer, size_t size) {
    uint32_t start = writer->size;
    writer->size += (uint32_t)size;
    writer->bytes = memory_reserve(writer->bytes, &writer->capacity, writer->size, 1);
    return writer->bytes + start;
}

static void append(ReplayWriter *writer, const ProtobufCMessage *message) {
    protobuf_c_message_pack(message, extend(writer, protobuf_c_message_get_packed_size(message)));
}

static void flush(ReplayWriter *writer, ReplayChunkType type) {
    ReplayChunk chunk = {type, writer->first_frame, writer->frame_count, writer->bytes,
                         writer->size};
    writer->sink.write(writer->sink.context, &chunk);
    writer->first_frame += writer->frame_count;
    writer->frame_count = 0;
    writer->size = 0;
}

/* Messages laid end to end read as one, so a frame or a header can be written part by part. */
static void append_to_frame(ReplayWriter *writer, const Rs__ReplayFrame *part) {
    append(writer, &part->base);
    replay_store_u32(writer->bytes + writer->frame_start,
                     writer->size - writer->frame_start - (uint32_t)sizeof(uint32_t));
}

static void append_label(ReplayWriter *writer, const ReplayLabel *label) {
    Rs__ReplayLabel message = RS__REPLAY_LABEL__INIT;
    message.entity = label->entity;
    message.name = (char *)label->name;
    Rs__ReplayHeader part = RS__REPLAY_HEADER__INIT;
    part.n_labels = 1;
    part.labels = &(Rs__ReplayLabel *){&message};
    append(writer, &part.base);
}

static void append_rules(ReplayWriter *writer, const ReplayInfo *info) {
    StatedRules stated;
    control_from_rules(&stated, &info->rules, info->arena);
    Rs__ReplayHeader part = RS__REPLAY_HEADER__INIT;
    part.start = &stated.start;
    append(writer, &part.base);
}

ReplayWriter *replay_writer_create(ReplaySink sink, const ReplayInfo *info) {
    ReplayWriter *writer = memory_new(1, sizeof *writer);
    writer->sink = sink;
    Rs__ReplayHeader header = RS__REPLAY_HEADER__INIT;
    header.title = (char *)info->title;
    header.program_version = (char *)info->program_version;
    header.rules_revision = info->rules_revision;
    header.seed = info->seed;
    header.first_tick = info->first_tick;
    append(writer, &header.base);
    append_rules(writer, info);
    for (uint32_t i = 0; i < info->label_count; i++) {
        append_label(writer, &info->labels[i]);
    }
    flush(writer, REPLAY_CHUNK_HEADER);
    return writer;
}

bool replay_writer_begin_frame(ReplayWriter *writer, uint64_t hash) {
    if (writer->frame_count == CHUNK_FRAMES || writer->size >= CHUNK_FULL_BYTES) {
        flush(writer, REPLAY_CHUNK_FRAMES);
    }
    writer->frame_start = writer->size;
    extend(writer, sizeof(uint32_t));
    Rs__ReplayFrame part = RS__REPLAY_FRAME__INIT;
    part.hash = hash;
    append_to_frame(writer, &part);
    return writer->frame_count++ == 0;
}

void replay_writer_put_commands(ReplayWriter *writer, const Command *commands, uint32_t count) {
    uint32_t numbers[3 * COMMANDS_AT_ONCE];
    Rs__ReplayFrame part = RS__REPLAY_FRAME__INIT;
    part.commands = numbers;
    for (uint32_t i = 0; i < count; i++) {
        const Command *command = &commands[i];
        numbers[part.n_commands++] = command->type;
        numbers[part.n_commands++] = command->seat;
        numbers[part.n_commands++] =
            command->type == COMMAND_STEER ? command->target : command->player;
        if (i + 1 == count || (i + 1) % COMMANDS_AT_ONCE == 0) {
            append_to_frame(writer, &part);
            part.n_commands = 0;
        }
    }
}

void replay_writer_put_event(ReplayWriter *writer, const Event *event) {
    Rs__ReplayEvent message = RS__REPLAY_EVENT__INIT;
    message.type = event->type;
    message.seat = (Seat)(event->seat + 1);
    message.other_seat = (Seat)(event->other_seat + 1);
    message.entity = event->entity;
    message.cause = event->cause;
    message.x = event->position.x;
    message.y = event->position.y;
    message.amount = event->amount;
    message.style = event->style;
    Rs__ReplayFrame part = RS__REPLAY_FRAME__INIT;
    part.n_events = 1;
    part.events = &(Rs__ReplayEvent *){&message};
    append_to_frame(writer, &part);
}

void replay_writer_put_player(ReplayWriter *writer, const PlayerInfo *player) {
    Rs__Player message = control_from_player(player);
    Rs__ReplayFrame part = RS__REPLAY_FRAME__INIT;
    part.n_players = 1;
    part.players = &(Rs__Player *){&message};
    append_to_frame(writer, &part);
}

void replay_writer_put_standing(ReplayWriter *writer, Seat seat, const Standing *standing) {
    Rs__ReplayStanding message = RS__REPLAY_STANDING__INIT;
    message.seat = seat;
    message.player = standing->player;
    message.alive = standing->alive;
    message.x = standing->position.x;
    message.y = standing->position.y;
    message.length = standing->length;
    message.best_length = standing->best_length;
    message.score = standing->score;
    message.meals = standing->meals;
    message.deaths = standing->deaths;
    message.alive_ticks = standing->alive_ticks;
    message.last_cause = standing->last_cause;
    Rs__Feats feats;
    message.feats = control_from_feats(&standing->feats, &feats);
    Rs__ReplayFrame part = RS__REPLAY_FRAME__INIT;
    part.n_standings = 1;
    part.standings = &(Rs__ReplayStanding *){&message};
    append_to_frame(writer, &part);
}

void replay_writer_put_snapshot(ReplayWriter *writer, ReplayBytes snapshot) {
    Rs__ReplayFrame part = RS__REPLAY_FRAME__INIT;
    part.snapshot = (ProtobufCBinaryData){snapshot.size, (uint8_t *)snapshot.bytes};
    append_to_frame(writer, &part);
}

void replay_writer_put_world(ReplayWriter *writer, ReplayBytes save) {
    if (save.size <= REPLAY_CHUNK_MAX / 2) {
        Rs__ReplayFrame part = RS__REPLAY_FRAME__INIT;
        part.world = (ProtobufCBinaryData){save.size, (uint8_t *)save.bytes};
        append_to_frame(writer, &part);
    }
}

void replay_writer_finish(ReplayWriter *writer) {
    if (writer->frame_count > 0) {
        flush(writer, REPLAY_CHUNK_FRAMES);
    }
    flush(writer, REPLAY_CHUNK_END);
    writer->sink.close(writer->sink.context);
    free(writer->bytes);
    free(writer);
}
