#include "server/room/recorder.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "proto/replay/replay_writer.h"
#include "proto/snapshot/snapshot.h"

/* A key frame of a thousand long snakes fits; a larger one streams in over the next few. */
enum { SNAPSHOT_CAPACITY = 1 << 20 };

struct Recorder {
    ReplayWriter *writer;
    SnapshotEncoder *encoder;
    bool save_every_tick;
    uint32_t frame_count;
    bool frame_has_snapshot, frame_has_save;

    Standing *standings; /* by seat, as last written */
    uint32_t seat_count;

    PlayerInfo *players; /* newcomers are last */
    uint32_t player_count, player_capacity, players_written;

    uint8_t *scratch;
    uint32_t scratch_capacity;
};

static void put_snapshot(Recorder *recorder, World *world) {
    SnapshotOffer offer = {.snapshot.view = *world_view_all(world),
                           .arena = rules_arena(world_rules(world)),
                           .has_marks = rules_have_marks(world_rules(world))};
    size_t size = snapshot_encode(recorder->encoder, &offer, recorder->scratch, SNAPSHOT_CAPACITY);
    snapshot_encoder_acknowledge(recorder->encoder, world_tick(world));
    replay_writer_put_snapshot(recorder->writer, (ReplayBytes){recorder->scratch, size});
}

static void put_save(Recorder *recorder, const World *world) {
    size_t size = world_save(world, recorder->scratch, recorder->scratch_capacity);
    if (size > REPLAY_CHUNK_MAX) {
        return;
    }
    if (size > recorder->scratch_capacity) {
        recorder->scratch =
            memory_reserve(recorder->scratch, &recorder->scratch_capacity, (uint32_t)size, 1);
        world_save(world, recorder->scratch, recorder->scratch_capacity);
    }
    replay_writer_put_world(recorder->writer, (ReplayBytes){recorder->scratch, size});
}

/* Position and time alive change on every tick, and are no news by themselves. */
static bool is_news(const Standing *before, const Standing *now) {
    return before->player != now->player || before->alive != now->alive ||
           before->length != now->length || before->best_length != now->best_length ||
           before->score != now->score || before->meals != now->meals ||
           before->deaths != now->deaths || before->last_cause != now->last_cause ||
           before->feats.pens != now->feats.pens;
}

static void put_standings(Recorder *recorder, const World *world, bool all) {
    for (Seat seat = 0; (uint32_t)seat < recorder->seat_count; seat++) {
        Standing now = world_standing(world, seat);
        if (is_news(&recorder->standings[seat], &now) || (all && now.player != 0)) {
            replay_writer_put_standing(recorder->writer, seat, &now);
            recorder->standings[seat] = now;
        }
    }
}

static int compare_ids(const void *a, const void *b) {
    PlayerId first = *(const PlayerId *)a;
    PlayerId second = *(const PlayerId *)b;
    return (first > second) - (first < second);
}

/* Without this an endless round would repeat everybody who ever played in each key frame. */
static void forget_absent_players(Recorder *recorder, World *world) {
    const View *view = world_view_all(world);
    PlayerId *present = memory_new(recorder->seat_count + view->prop_count, sizeof *present);
    size_t count = 0;
    for (uint32_t seat = 0; seat < recorder->seat_count; seat++) {
        present[count++] = recorder->standings[seat].player;
    }
    for (uint32_t i = 0; i < view->prop_count; i++) {
        present[count++] = view->props[i].player;
    }
    qsort(present, count, sizeof *present, compare_ids);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < recorder->player_count; i++) {
        if (i >= recorder->players_written ||
            bsearch(&recorder->players[i].id, present, count, sizeof *present, compare_ids)) {
            recorder->players[kept++] = recorder->players[i];
        }
    }
    recorder->player_count = kept;
    free(present);
}

static void put_players(Recorder *recorder, uint32_t first) {
    for (uint32_t i = first; i < recorder->player_count; i++) {
        replay_writer_put_player(recorder->writer, &recorder->players[i]);
    }
    recorder->players_written = recorder->player_count;
}

/* Returns whether the round ended. */
static bool put_events(Recorder *recorder, Events events) {
    bool round_over = false;
    for (uint32_t i = 0; i < events.count; i++) {
        replay_writer_put_event(recorder->writer, &events.items[i]);
        round_over |= events.items[i].type == EVENT_ROUND_OVER;
    }
    return round_over;
}

void recorder_add_tick(Recorder *recorder, World *world, const Command *commands,
                       uint32_t command_count, Events events) {
    uint32_t index = recorder->frame_count++;
    bool is_key = replay_writer_begin_frame(recorder->writer, world_hash(world));
    if (is_key) {
        snapshot_encoder_forget(recorder->encoder);
        forget_absent_players(recorder, world);
    }
    replay_writer_put_commands(recorder->writer, commands, command_count);
    bool round_over = put_events(recorder, events);
    put_players(recorder, is_key ? 0 : recorder->players_written);
    put_standings(recorder, world, is_key || round_over);

    recorder->frame_has_snapshot = is_key || index % TICKS_PER_SNAPSHOT == 0;
    if (recorder->frame_has_snapshot) {
        put_snapshot(recorder, world);
    }
    recorder->frame_has_save = recorder->save_every_tick || index % REPLAY_FRAMES_PER_SAVE == 0;
    if (recorder->frame_has_save) {
        put_save(recorder, world);
    }
}

void recorder_add_player(Recorder *recorder, const PlayerInfo *player) {
    recorder->players = memory_reserve(recorder->players, &recorder->player_capacity,
                                       recorder->player_count + 1, sizeof *player);
    recorder->players[recorder->player_count++] = *player;
}

static ReplayInfo describe(const RecorderDef *def, const World *world) {
    ReplayInfo info = {.program_version = RATSNAKE_VERSION,
                       .rules_revision = rules_revision(world_rules(world)),
                       .seed = def->seed,
                       .first_tick = world_tick(world),
                       .rules = *world_rules(world),
                       .arena = rules_arena(world_rules(world)),
                       .labels = def->labels,
                       .label_count = def->label_count};
    text_copy(info.title, sizeof info.title, def->title != NULL ? def->title : "");
    return info;
}

Recorder *recorder_create(const RecorderDef *def, World *world) {
    Recorder *recorder = memory_new(1, sizeof *recorder);
    ReplayInfo info = describe(def, world);
    recorder->writer = replay_writer_create(def->sink, &info);
    recorder->encoder = snapshot_encoder_create();
    recorder->save_every_tick = def->save_every_tick;
    recorder->seat_count = rules_seats(world_rules(world));
    recorder->standings = memory_new(recorder->seat_count, sizeof(Standing));
    recorder->scratch = memory_reserve(NULL, &recorder->scratch_capacity, SNAPSHOT_CAPACITY, 1);
    for (uint32_t i = 0; i < def->player_count; i++) {
        recorder_add_player(recorder, &def->players[i]);
    }
    recorder_add_tick(recorder, world, NULL, 0, (Events){0});
    return recorder;
}

void recorder_finish(Recorder *recorder, World *world) {
    put_standings(recorder, world, true);
    if (!recorder->frame_has_snapshot) {
        put_snapshot(recorder, world);
    }
    if (!recorder->frame_has_save) {
        put_save(recorder, world);
    }
    replay_writer_finish(recorder->writer);
    snapshot_encoder_destroy(recorder->encoder);
    free(recorder->standings);
    free(recorder->players);
    free(recorder->scratch);
    free(recorder);
}
