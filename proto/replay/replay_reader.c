#include "proto/replay/replay.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "proto/replay/replay_chunk.h"
#include "proto/replay/replay_parser.h"

/* A place between chunks. */
typedef struct Mark {
    uint64_t offset;
    uint32_t frames_before;
} Mark;

struct ReplayReader {
    ReplaySource source;
    ReplayParser *parser;
    ReplayInfo info;
    Mark start; /* just after the header */
    Mark current, next;
    uint8_t *contents;
    ReplayBytes unread; /* of the current chunk's contents */
    uint32_t next_frame;
    ReplayStatus status;
    ReplayFrame frame;
};

/* Reads the envelope at the mark, and on REPLAY_OK moves the mark past its chunk. */
static ReplayStatus pass_chunk(const ReplayReader *reader, Mark *mark, ReplayEnvelope *envelope) {
    ReplayStatus status = replay_read_envelope(reader->source, mark->offset, envelope);
    if (status != REPLAY_OK) {
        return status;
    }
    bool has_frames = envelope->type == REPLAY_CHUNK_FRAMES;
    if (envelope->first_frame != mark->frames_before || has_frames != (envelope->frame_count > 0)) {
        return REPLAY_DAMAGED;
    }
    mark->offset += REPLAY_ENVELOPE_SIZE + (uint64_t)envelope->packed_size;
    mark->frames_before += envelope->frame_count;
    return REPLAY_OK;
}

static ReplayStatus load_chunk(ReplayReader *reader, ReplayEnvelope *envelope) {
    reader->current = reader->next;
    ReplayStatus status = pass_chunk(reader, &reader->next, envelope);
    if (status != REPLAY_OK) {
        return status;
    }
    free(reader->contents);
    reader->contents = replay_read_contents(reader->source, reader->current.offset, envelope);
    reader->unread = (ReplayBytes){reader->contents, envelope->size};
    return reader->contents != NULL ? REPLAY_OK : REPLAY_DAMAGED;
}

static ReplayStatus read_header(ReplayReader *reader) {
    ReplayEnvelope envelope;
    reader->next.offset = REPLAY_SIGNATURE_SIZE;
    ReplayStatus status = load_chunk(reader, &envelope);
    if (status != REPLAY_OK) {
        return status;
    }
    reader->start = reader->next;
    bool sound = envelope.type == REPLAY_CHUNK_HEADER &&
                 replay_parse_header(reader->parser, reader->unread, &reader->info);
    return sound ? REPLAY_OK : REPLAY_DAMAGED;
}

static void measure(ReplayReader *reader) {
    Mark mark = reader->start;
    ReplayEnvelope envelope;
    while (!reader->info.finished && pass_chunk(reader, &mark, &envelope) == REPLAY_OK) {
        reader->info.finished = envelope.type == REPLAY_CHUNK_END;
    }
    reader->info.frame_count = mark.frames_before;
}

static void explain(const ReplayReader *reader, ReplayStatus status, Error *error) {
    if (status != REPLAY_CUT && status != REPLAY_DAMAGED) {
        return;
    }
    const char *fault = status == REPLAY_CUT ? "cut short" : "damaged";
    if (reader->next_frame == 0) {
        error_set(error, "%s in the chunk at byte %" PRIu64 ", before its first tick", fault,
                  reader->current.offset);
    } else {
        error_set(error, "%s in the chunk at byte %" PRIu64 "; it is whole up to tick %u", fault,
                  reader->current.offset, reader->info.first_tick + reader->next_frame - 1);
    }
}

ReplayStatus replay_open(ReplaySource source, ReplayReader **reader, Error *error) {
    ReplayReader *opened = memory_new(1, sizeof *opened);
    opened->source = source;
    opened->parser = replay_parser_create();
    ReplayStatus status = replay_read_signature(source, error);
    if (status == REPLAY_OK) {
        status = read_header(opened);
    }
    if (status != REPLAY_OK) {
        explain(opened, status, error);
        replay_close(opened);
        *reader = NULL;
        return status;
    }
    measure(opened);
    *reader = opened;
    return REPLAY_OK;
}

void replay_close(ReplayReader *reader) {
    if (reader != NULL) {
        replay_parser_destroy(reader->parser);
        free(reader->contents);
        free(reader);
    }
}

const ReplayInfo *replay_info(const ReplayReader *reader) {
    return &reader->info;
}

static ReplayStatus check_nothing_follows(ReplayReader *reader) {
    uint8_t byte;
    reader->current = reader->next;
    size_t count = reader->source.read_at(reader->source.context, reader->next.offset, &byte, 1);
    return count == 0 ? REPLAY_END : REPLAY_DAMAGED;
}

static ReplayStatus load_frames(ReplayReader *reader) {
    while (reader->next_frame == reader->next.frames_before) {
        ReplayEnvelope envelope;
        ReplayStatus status = load_chunk(reader, &envelope);
        if (status != REPLAY_OK) {
            return status;
        }
        if (envelope.type == REPLAY_CHUNK_END) {
            return reader->next_frame > 0 ? check_nothing_follows(reader) : REPLAY_DAMAGED;
        }
    }
    return REPLAY_OK;
}

/* Each frame is its size and then its message. */
static bool split_frame(ReplayBytes *unread, ReplayBytes *frame) {
    if (unread->size < sizeof(uint32_t)) {
        return false;
    }
    *frame = (ReplayBytes){unread->bytes + sizeof(uint32_t), replay_load_u32(unread->bytes)};
    if (frame->size > unread->size - sizeof(uint32_t)) {
        return false;
    }
    unread->bytes = frame->bytes + frame->size;
    unread->size -= sizeof(uint32_t) + frame->size;
    return true;
}

static ReplayStatus read_frame(ReplayReader *reader) {
    ReplayStatus status = load_frames(reader);
    if (status != REPLAY_OK) {
        return status;
    }
    reader->frame.index = reader->next_frame;
    reader->frame.tick = reader->info.first_tick + reader->next_frame;
    reader->frame.is_key = reader->next_frame == reader->current.frames_before;
    ReplayBytes bytes;
    if (!split_frame(&reader->unread, &bytes) ||
        !replay_parse_frame(reader->parser, bytes, &reader->frame)) {
        return REPLAY_DAMAGED;
    }
    reader->next_frame++;
    return REPLAY_OK;
}

ReplayStatus replay_next(ReplayReader *reader, const ReplayFrame **frame, Error *error) {
    if (reader->status == REPLAY_OK) {
        reader->status = read_frame(reader);
    }
    if (reader->status == REPLAY_OK) {
        *frame = &reader->frame;
    }
    explain(reader, reader->status, error);
    return reader->status;
}

void replay_seek(ReplayReader *reader, uint32_t frame_index) {
    reader->next = reader->start;
    Mark mark = reader->start;
    while (mark.frames_before <= frame_index) {
        Mark before = mark;
        ReplayEnvelope envelope;
        if (pass_chunk(reader, &mark, &envelope) != REPLAY_OK ||
            envelope.type == REPLAY_CHUNK_END) {
            break;
        }
        if (envelope.type == REPLAY_CHUNK_FRAMES) {
            reader->next = before;
        }
    }
    reader->next_frame = reader->next.frames_before;
    reader->status = REPLAY_OK;
}

const PlayerInfo *replay_player(const ReplayReader *reader, PlayerId player) {
    return replay_parser_player(reader->parser, player);
}
