#include "client/core/playback.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "client/core/point.h"
#include "client/core/stage.h"
#include "sim/rank.h"

/* The scoreboard and the results, for a replay: it has the seats' records, and no server. */

static void add_dot(NewsRanking *ranking, const Arena *arena, const View *view,
                    const PlayerInfo *player) {
    for (uint32_t i = 0; i < view->snake_count && ranking->dot_count < OVERVIEW_DOTS_MAX; i++) {
        if (view->snakes[i].player == player->id) {
            ranking->people_dots |= (uint64_t)!player->is_bot << ranking->dot_count;
            ranking->dots[ranking->dot_count++] = arena_dot(arena, view->snakes[i].head.position);
        }
    }
}

static void add_burrow_dots(NewsRanking *ranking, const Arena *arena, const View *view) {
    for (uint32_t i = 0; i < view->prop_count && ranking->burrow_dot_count < OVERVIEW_BURROWS_MAX;
         i++) {
        if (view->props[i].kind == PROP_BURROW) {
            ranking->burrow_dots[ranking->burrow_dot_count++] =
                arena_dot(arena, view->props[i].position);
        }
    }
}

static void add_honours(News *news, const Honours *honours) {
    news->results.total_score = honours->total_score;
    for (AwardKind kind = 0; kind < AWARD_COUNT; kind++) {
        Award award = honours->awards[kind];
        news->results.awards[kind] =
            (SceneAward){*roster_find(&news->roster, award.player), false, award.amount};
    }
}

static SceneResult result_of(const News *news, const Standing *standing, uint32_t rank) {
    return (SceneResult){
        .player = *roster_find(&news->roster, standing->player),
        .rank = rank,
        .score = standing->score,
        .best_length = (uint32_t)fixed_round(standing->best_length),
        .meals = standing->meals,
        .deaths = standing->deaths,
        .seconds_alive = ticks_to_seconds((float)standing->alive_ticks),
        .last_cause = standing->last_cause != 0 ? death_cause_from_wire(standing->last_cause) : 0,
        .feats = standing->feats,
    };
}

static void add_to_top(News *news, const Standing *standing, uint32_t rank, bool round_over) {
    NewsRanking *ranking = &news->ranking;
    ranking->players[ranking->top_count] = standing->player;
    ranking->scores[ranking->top_count++] = standing->score;
    if (round_over) {
        news->results.top[news->results.top_count++] = result_of(news, standing, rank);
    }
}

/* Every seated player must be in the roster. The rank is that of `followed`. */
static void standings_publish(News *news, const ReplayInfo *info, const ReplayFrame *frame,
                              const View *view, PlayerId followed) {
    bool round_over = view->round.phase == ROUND_OVER;
    RankBy by = round_over ? rules_mode(&info->rules)->ranks_by : RANK_BY_SCORE;
    RankedSeat *entries = memory_new(frame->seat_count, sizeof *entries);
    uint32_t count = 0;
    for (uint32_t seat = 0; seat < frame->seat_count; seat++) {
        const Standing *standing = &frame->standings[seat];
        if (standing->player != 0) {
            entries[count++] = (RankedSeat){.seat = (Seat)seat, .standing = *standing};
        }
    }
    rank_sort(entries, count, by);
    news->ranking = (NewsRanking){.seated = count};
    news->results = (SceneResults){.wave = view->round.wave};
    Honours honours = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Standing *standing = &entries[i].standing;
        uint32_t rank = entries[i].rank;
        news->ranking.rank = standing->player == followed ? rank : news->ranking.rank;
        add_dot(&news->ranking, &info->arena, view, roster_find(&news->roster, standing->player));
        honours_consider(&honours, standing);
        if (i < TOP_PLAYERS_MAX) {
            add_to_top(news, standing, rank, round_over);
        }
    }
    add_burrow_dots(&news->ranking, &info->arena, view);
    if (round_over) {
        add_honours(news, &honours);
    }
    free(entries);
}

/* Playing. */

/* A longer wait between two frames is a hitch, and not time to be played. */
#define FRAME_SECONDS_MAX 0.25

enum { PROBLEM_SIZE = 160 };

/* The search for moments reads this many frames for each scene, so that no picture is late. */
enum { SCOUTED_AT_ONCE = 4 * TICKS_PER_SECOND, MOMENTS_MAX = 1 << 16 };

/* What is kept of a seat, since a reader's frame does not last. */
typedef struct Followed {
    PlayerId player;
    Vec position;
    uint32_t score;
} Followed;

/* Positions count frames, which are ticks, from the first. */
struct Playback {
    ReplayReader *reader;
    const ReplayInfo *info;
    SnapshotDecoder *decoder;
    News news;
    Stage *stage;
    Scene scene;

    double position;
    uint32_t last_frame; /* that can be shown */
    uint32_t observed;   /* the frame of the newest snapshot */
    bool exhausted;
    char problem[PROBLEM_SIZE];

    float speed;
    bool paused;
    bool has_time;
    Microseconds time;
    Followed followed;

    ReplayReader *scout; /* runs ahead to find the moments; NULL once it is done */
    Moment *moments;
    uint32_t moment_count, moment_capacity;
};

static void note_problem(Playback *playback, const char *what) {
    uint32_t seconds = playback->last_frame / TICKS_PER_SECOND;
    snprintf(playback->problem, sizeof playback->problem, "This replay %s. It plays up to %u:%02u.",
             what, seconds / 60, seconds % 60);
}

static void note_damage(Playback *playback) {
    playback->exhausted = true;
    playback->last_frame = min_u32(playback->last_frame, playback->observed);
    note_problem(playback, "is damaged");
}

static void learn_name(Playback *playback, PlayerId id) {
    if (roster_find(&playback->news.roster, id)->id != id) {
        const PlayerInfo *player = replay_player(playback->reader, id);
        if (player != NULL) {
            roster_put(&playback->news.roster, player);
        }
    }
}

static const Standing *standing_at(const ReplayFrame *frame, Seat seat) {
    static const Standing NOBODY = {0};
    return seat < frame->seat_count ? &frame->standings[seat] : &NOBODY;
}

static void read_death(Playback *playback, const ReplayFrame *frame, const Event *event) {
    DeathReport report = {
        .player = standing_at(frame, event->seat)->player,
        .rival = standing_at(frame, event->other_seat)->player,
        .cause = death_cause_from_wire(event->cause),
        .tick = frame->tick,
        .contact = point_to_vec(point_from_vec(event->position)),
        .bounty = events_bounty_on(frame->events, event->seat),
    };
    learn_name(playback, report.player);
    learn_name(playback, report.rival);
    news_note_death(&playback->news, &report);
    stage_note_death(playback->stage, &report);
}

static void note_moments(Playback *playback, const ReplayFrame *frame) {
    for (uint32_t i = 0; i < frame->events.count && playback->moment_count < MOMENTS_MAX; i++) {
        const Event *event = &frame->events.items[i];
        if (event->type == EVENT_DEATH || event->type == EVENT_PEN) {
            playback->moments = memory_reserve(playback->moments, &playback->moment_capacity,
                                               playback->moment_count + 1, sizeof(Moment));
            playback->moments[playback->moment_count++] = (Moment){
                event->type == EVENT_PEN ? MOMENT_PEN : MOMENT_DEATH,
                standing_at(frame, event->seat)->player, ticks_to_seconds((float)frame->index)};
        }
    }
}

static void scout_ahead(Playback *playback) {
    for (uint32_t i = 0; playback->scout != NULL && i < SCOUTED_AT_ONCE; i++) {
        const ReplayFrame *frame;
        Error error;
        if (replay_next(playback->scout, &frame, &error) == REPLAY_OK) {
            note_moments(playback, frame);
        } else {
            replay_close(playback->scout);
            playback->scout = NULL;
        }
    }
}

static PlayerId first_person(const Playback *playback, const ReplayFrame *frame) {
    for (uint32_t seat = 0; seat < frame->seat_count; seat++) {
        const PlayerInfo *player = replay_player(playback->reader, frame->standings[seat].player);
        if (player != NULL && !player->is_bot) {
            return player->id;
        }
    }
    return 0;
}

/* A player who has left is replaced by the first living snake's. */
static void update_followed(Playback *playback, const ReplayFrame *frame, const View *view) {
    Followed *followed = &playback->followed;
    if (followed->player == 0) {
        followed->player = first_person(playback, frame);
    }
    bool seated = false;
    for (uint32_t seat = 0; seat < frame->seat_count; seat++) {
        const Standing *standing = &frame->standings[seat];
        learn_name(playback, standing->player);
        if (standing->player == followed->player && standing->player != 0) {
            seated = true;
            followed->position = point_to_vec(point_from_vec(standing->position));
            followed->score = standing->score;
        }
    }
    for (uint32_t i = 0; i < view->snake_count; i++) {
        const ViewSnake *snake = &view->snakes[i];
        if (!seated || snake->player == followed->player) {
            seated = true;
            followed->player = snake->player;
            followed->position = snake->head.position;
        }
    }
}

static void read_snapshot(Playback *playback, const ReplayFrame *frame) {
    if (snapshot_decode(playback->decoder, frame->snapshot.bytes, frame->snapshot.size) !=
        SNAPSHOT_OK) {
        note_damage(playback);
        return;
    }
    Snapshot snapshot = *snapshot_decoder_at(playback->decoder, 0);
    const View *view = &snapshot.view;
    update_followed(playback, frame, view);
    for (uint32_t i = 0; i < view->prop_count; i++) {
        learn_name(playback, view->props[i].player);
    }
    if (frame->index + TICKS_PER_SNAPSHOT > playback->position) {
        standings_publish(&playback->news, playback->info, frame, view, playback->followed.player);
    }
    snapshot.centre = playback->followed.position;
    news_note_view(&playback->news, view);
    stage_observe(playback->stage, &snapshot);
    playback->observed = frame->index;
}

static void read_frame(Playback *playback) {
    const ReplayFrame *frame;
    Error error;
    ReplayStatus status = replay_next(playback->reader, &frame, &error);
    if (status != REPLAY_OK) {
        playback->exhausted = true;
        if (status != REPLAY_END && status != REPLAY_CUT) {
            note_damage(playback);
        }
        return;
    }
    playback->news.now = ticks_to_seconds((float)frame->index);
    for (uint32_t i = 0; i < frame->events.count; i++) {
        if (frame->events.items[i].type == EVENT_DEATH) {
            read_death(playback, frame, &frame->events.items[i]);
        }
    }
    if (frame->snapshot.size > 0) {
        read_snapshot(playback, frame);
    }
}

static bool has_snapshot(const Playback *playback) {
    return snapshot_decoder_at(playback->decoder, 0) != NULL;
}

static void read_to_position(Playback *playback) {
    while (!playback->exhausted &&
           (!has_snapshot(playback) || playback->observed < playback->position)) {
        read_frame(playback);
    }
    playback->position = fmin(playback->position, playback->last_frame);
}

/* False if there is no frame to show from there. */
static bool start_from(Playback *playback, double position) {
    Motion motion = motion_from_rules(&playback->info->rules);
    motion.arena = playback->info->arena;
    stage_destroy(playback->stage);
    playback->stage = stage_create(&playback->info->rules, &motion, &playback->news);
    news_begin_round(&playback->news);
    news_clear_feed(&playback->news);
    snapshot_decoder_reset(playback->decoder, 0);
    replay_seek(playback->reader, (uint32_t)position);
    playback->position = position;
    playback->observed = (uint32_t)fmax(position - 2 * TICKS_PER_SECOND, 0);
    playback->exhausted = false;
    read_to_position(playback);
    return has_snapshot(playback);
}

Playback *playback_open(ReplaySource source, Error *error) {
    ReplayReader *reader;
    if (replay_open(source, &reader, error) != REPLAY_OK) {
        return NULL;
    }
    Playback *playback = memory_new(1, sizeof(Playback));
    playback->reader = reader;
    playback->info = replay_info(reader);
    playback->decoder = snapshot_decoder_create();
    playback->last_frame = max_u32(playback->info->frame_count, 1) - 1;
    playback->speed = 1;
    replay_open(source, &playback->scout, error);
    if (!playback->info->finished) {
        note_problem(playback, "was cut short");
    }
    if (!start_from(playback, 0)) {
        error_set(error, "it is cut short or damaged before its first frame");
        playback_close(playback);
        return NULL;
    }
    return playback;
}

void playback_close(Playback *playback) {
    if (playback == NULL) {
        return;
    }
    stage_destroy(playback->stage);
    news_free(&playback->news);
    snapshot_decoder_destroy(playback->decoder);
    replay_close(playback->reader);
    replay_close(playback->scout);
    free(playback->moments);
    free(playback);
}

static void draw(Playback *playback) {
    Shot shot = {
        .seconds = playback->position / TICKS_PER_SECOND,
        .field_time = instant_add(instant_at(playback->info->first_tick), playback->position),
        .watched = playback->followed.player,
    };
    shot.own_time = shot.field_time;
    playback->news.now = fmax(shot.seconds, playback->news.now);
    stage_draw(playback->stage, &shot, &playback->scene);
    playback->scene.spectating = true;
    playback->scene.score = playback->followed.score;
}

const Scene *playback_scene(Playback *playback, Microseconds now) {
    double waited = playback->has_time ? (double)time_since(now, playback->time) / 1e6 : 0;
    playback->has_time = true;
    playback->time = now;
    scout_ahead(playback);
    if (!playback->paused) {
        playback->position += fmin(waited, FRAME_SECONDS_MAX) * playback->speed * TICKS_PER_SECOND;
        read_to_position(playback);
    }
    draw(playback);
    return &playback->scene;
}

void playback_set_paused(Playback *playback, bool paused) {
    playback->paused = paused;
}

void playback_set_speed(Playback *playback, float speed) {
    playback->speed = clamp_float(speed, PLAYBACK_SPEED_MIN, PLAYBACK_SPEED_MAX);
}

void playback_seek(Playback *playback, float seconds) {
    float frame = clamp_float(seconds * TICKS_PER_SECOND, 0, (float)playback->last_frame);
    /* Each failure finds damage, which moves the last frame back. */
    while (!start_from(playback, frame) && frame > 0) {
        frame = fminf((float)playback->last_frame, fmaxf(frame - TICKS_PER_SECOND, 0));
    }
    /* This frame takes the cues of what happened on the way there, and nobody sees it. */
    draw(playback);
}

/* By player, since that order does not change when somebody dies. */
void playback_follow_next(Playback *playback, int32_t step) {
    const Snapshot *newest = snapshot_decoder_at(playback->decoder, 0);
    PlayerId from = playback->followed.player;
    PlayerId next = from;
    uint32_t nearest = UINT32_MAX;
    for (uint32_t i = 0; newest != NULL && i < newest->view.snake_count; i++) {
        PlayerId player = newest->view.snakes[i].player;
        uint32_t distance = (step < 0 ? from - player : player - from) - 1;
        if (distance < nearest) {
            nearest = distance;
            next = player;
        }
    }
    playback->followed.player = next;
    if (playback->paused || playback->exhausted) {
        playback_seek(playback, ticks_to_seconds((float)playback->position));
    }
}

PlaybackStatus playback_status(const Playback *playback) {
    return (PlaybackStatus){
        .info = playback->info,
        .seconds = ticks_to_seconds((float)playback->position),
        .duration = ticks_to_seconds((float)playback->last_frame),
        .speed = playback->speed,
        .paused = playback->paused,
        .at_end = playback->position >= playback->last_frame,
        .problem = playback->problem[0] != '\0' ? playback->problem : NULL,
        .moments = playback->moments,
        .moment_count = playback->moment_count,
    };
}
