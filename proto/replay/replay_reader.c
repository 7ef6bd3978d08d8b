/* Reads a replay: its chunks, and the messages inside them, trusting none of it. */
#include "proto/replay/replay.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "proto/control/control.h"
#include "proto/replay/replay.pb-c.h"
#include "proto/replay/replay_chunk.h"

/* What frames have said since the last key frame. */
typedef struct ReplayParser ReplayParser;

enum { PLAYERS_MAX = 16 * SEATS_MAX, UNPACKING_SLACK_BYTES = 32 << 20 };

struct ReplayParser {
    Rs__ReplayFrame *message; /* the current frame's snapshot and world point into it */
    ReplayLabel *labels;
    Command *commands;
    Event *events;
    PlayerInfo *players; /* by rising id */
    uint32_t command_capacity, event_capacity, player_capacity, player_count;
    uint32_t seat_count;
    Standing standings[SEATS_MAX];
};

static ReplayParser *replay_parser_create(void) {
    return memory_new(1, sizeof(ReplayParser));
}

static void replay_parser_destroy(ReplayParser *parser) {
    protobuf_c_message_free_unpacked((ProtobufCMessage *)parser->message, NULL);
    free(parser->labels);
    free(parser->commands);
    free(parser->events);
    free(parser->players);
    free(parser);
}

static void *allocate_within(void *budget, size_t size) {
    size_t *left = budget;
    if (size > *left) {
        return NULL;
    }
    *left -= size;
    return malloc(size);
}

static void release(void *budget, void *memory) {
    (void)budget;
    free(memory);
}

/* Two bytes can stand for a whole struct, so a small file could otherwise ask for gigabytes. */
static void *unpack(const ProtobufCMessageDescriptor *descriptor, ReplayBytes bytes) {
    size_t budget = bytes.size + UNPACKING_SLACK_BYTES;
    ProtobufCAllocator allocator = {allocate_within, release, &budget};
    return protobuf_c_message_unpack(descriptor, &allocator, bytes.size, bytes.bytes);
}

/* These are shown to people, so they may hold nothing that a terminal would act on. */
static void copy_printable(char *destination, size_t size, const char *source) {
    text_copy(destination, size, source);
    for (char *at = destination; *at != '\0'; at++) {
        *at = (unsigned char)*at < ' ' || *at == '\x7F' ? '?' : *at;
    }
}

/* A later release may tighten the limits between rules, and must still show an older match. */
static bool take_rules(const Rs__RoundStart *start, ReplayInfo *info) {
    Rs__RoundStart arena_alone = *start;
    arena_alone.n_rules = 0;
    return control_to_rules(start, &info->rules, &info->arena) ||
           control_to_rules(&arena_alone, &info->rules, &info->arena);
}

static void take_labels(ReplayParser *parser, const Rs__ReplayHeader *header, ReplayInfo *info) {
    parser->labels = memory_new(header->n_labels, sizeof *parser->labels);
    for (size_t i = 0; i < header->n_labels; i++) {
        parser->labels[i].entity = header->labels[i]->entity;
        copy_printable(parser->labels[i].name, NAME_SIZE, header->labels[i]->name);
    }
    info->labels = parser->labels;
    info->label_count = (uint32_t)header->n_labels;
}

/* Call once, before any frame. The labels belong to the parser. */
static bool replay_parse_header(ReplayParser *parser, ReplayBytes bytes, ReplayInfo *info) {
    Rs__ReplayHeader *header = unpack(&rs__replay_header__descriptor, bytes);
    bool sound = header != NULL && header->start != NULL && take_rules(header->start, info);
    if (sound) {
        copy_printable(info->title, sizeof info->title, header->title);
        copy_printable(info->program_version, sizeof info->program_version,
                       header->program_version);
        info->rules_revision = header->rules_revision;
        info->seed = header->seed;
        info->first_tick = header->first_tick;
        take_labels(parser, header, info);
        parser->seat_count = rules_seats(&info->rules);
    }
    protobuf_c_message_free_unpacked((ProtobufCMessage *)header, NULL);
    return sound;
}

static bool take_commands(ReplayParser *parser, ReplayFrame *frame) {
    uint32_t count = (uint32_t)(parser->message->n_commands / 3);
    parser->commands =
        memory_reserve(parser->commands, &parser->command_capacity, count, sizeof(Command));
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *numbers = &parser->message->commands[3 * i];
        bool steers = numbers[0] == COMMAND_STEER;
        parser->commands[i] = (Command){.type = (CommandType)numbers[0],
                                        .seat = (Seat)min_u32(numbers[1], SEAT_NONE),
                                        .target = steers ? (Angle)numbers[2] : 0,
                                        .player = steers ? 0 : numbers[2]};
    }
    frame->commands = parser->commands;
    frame->command_count = count;
    return parser->message->n_commands % 3 == 0;
}

/* Afterwards any seat below that count can be looked up in the standings. */
static bool admit_seats(ReplayParser *parser, uint32_t count) {
    if (count > SEATS_MAX) {
        return false;
    }
    parser->seat_count = max_u32(parser->seat_count, count);
    return true;
}

static bool take_events(ReplayParser *parser, ReplayFrame *frame) {
    uint32_t count = (uint32_t)parser->message->n_events;
    parser->events = memory_reserve(parser->events, &parser->event_capacity, count, sizeof(Event));
    for (uint32_t i = 0; i < count; i++) {
        const Rs__ReplayEvent *event = parser->message->events[i];
        if (!admit_seats(parser, max_u32(event->seat, event->other_seat))) {
            return false;
        }
        parser->events[i] = (Event){.type = (EventType)event->type,
                                    .seat = (Seat)(event->seat - 1),
                                    .other_seat = (Seat)(event->other_seat - 1),
                                    .entity = event->entity,
                                    .cause = (DeathCause)event->cause,
                                    .position = {event->x, event->y},
                                    .amount = event->amount,
                                    .style = (CatchStyle)event->style};
    }
    frame->events = (Events){parser->events, count};
    return true;
}

static bool take_standings(ReplayParser *parser, ReplayFrame *frame) {
    for (size_t i = 0; i < parser->message->n_standings; i++) {
        const Rs__ReplayStanding *standing = parser->message->standings[i];
        if (standing->seat >= SEATS_MAX || !admit_seats(parser, standing->seat + 1)) {
            return false;
        }
        parser->standings[standing->seat] =
            (Standing){.player = standing->player,
                       .alive = standing->alive != 0,
                       .position = {standing->x, standing->y},
                       .length = standing->length,
                       .best_length = standing->best_length,
                       .score = standing->score,
                       .meals = standing->meals,
                       .deaths = standing->deaths,
                       .alive_ticks = standing->alive_ticks,
                       .last_cause = (DeathCause)standing->last_cause,
                       .feats = control_to_feats(standing->feats)};
    }
    frame->standings = parser->standings;
    frame->seat_count = parser->seat_count;
    return true;
}

static int compare_players(const void *a, const void *b) {
    PlayerId first = ((const PlayerInfo *)a)->id;
    PlayerId second = ((const PlayerInfo *)b)->id;
    return (first > second) - (first < second);
}

static bool take_players(ReplayParser *parser) {
    size_t count = parser->message->n_players;
    if (count == 0 || count > PLAYERS_MAX - parser->player_count) {
        return count == 0;
    }
    parser->players = memory_reserve(parser->players, &parser->player_capacity,
                                     parser->player_count + (uint32_t)count, sizeof(PlayerInfo));
    for (size_t i = 0; i < count; i++) {
        parser->players[parser->player_count++] = control_to_player(parser->message->players[i]);
    }
    qsort(parser->players, parser->player_count, sizeof(PlayerInfo), compare_players);
    return true;
}

/* Takes `is_key` from the frame, and fills in the rest but for `index` and `tick`. */
static bool replay_parse_frame(ReplayParser *parser, ReplayBytes bytes, ReplayFrame *frame) {
    protobuf_c_message_free_unpacked((ProtobufCMessage *)parser->message, NULL);
    parser->message = unpack(&rs__replay_frame__descriptor, bytes);
    if (parser->message == NULL) {
        return false;
    }
    if (frame->is_key) {
        parser->player_count = 0;
        memset(parser->standings, 0, parser->seat_count * sizeof(Standing));
    }
    frame->hash = parser->message->hash;
    frame->snapshot = (ReplayBytes){parser->message->snapshot.data, parser->message->snapshot.len};
    frame->world = (ReplayBytes){parser->message->world.data, parser->message->world.len};
    return take_commands(parser, frame) && take_events(parser, frame) &&
           take_standings(parser, frame) && take_players(parser);
}

static const PlayerInfo *replay_parser_player(const ReplayParser *parser, PlayerId player) {
    if (parser->player_count == 0) {
        return NULL;
    }
    PlayerInfo key = {.id = player};
    return bsearch(&key, parser->players, parser->player_count, sizeof key, compare_players);
}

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
