/* What a Scene says beside the field: the feed, the scoreboard, the results and one's own death. */
#pragma once

#include "client/core/roster.h"
#include "client/core/scene.h"
#include "proto/control/control.h"

enum { CUES_MAX = 48 };

/* The cues that wait for the next frame. */
typedef struct Cues {
    Cue items[CUES_MAX];
    uint32_t count;
} Cues;

/* More than this in one frame would only be noise, so the rest are dropped. */
static inline void cues_add(Cues *cues, Cue cue) {
    if (cues->count < CUES_MAX) {
        cues->items[cues->count++] = cue;
    }
}

typedef struct DeathReport {
    PlayerId player, rival;
    DeathCause cause;
    Tick tick;
    Vec contact;
    uint32_t length, score, bounty;
} DeathReport;

typedef struct NewsRanking {
    PlayerId players[TOP_PLAYERS_MAX];
    uint32_t scores[TOP_PLAYERS_MAX];
    uint32_t top_count, rank, seated;
    Point dots[OVERVIEW_DOTS_MAX];
    Point burrow_dots[OVERVIEW_BURROWS_MAX];
    uint32_t dot_count, burrow_dot_count;
    uint64_t people_dots;
} NewsRanking;

/* All zero is a valid start. */
typedef struct News {
    Roster roster;
    PlayerId own;
    double now;  /* in seconds; the owner keeps it up */
    bool in_use; /* scenes are being made: until then, only the last few lines are kept */

    FeedLine *feed;
    double *feed_times;
    uint32_t feed_count, feed_capacity, feed_times_capacity;
    Cues cues;

    NewsRanking ranking;
    SceneResults results;
    double results_time;
    DeathReport own_death; /* its cause is DEATH_NONE while alive */
    double own_death_time;
    SceneKill kill;
    double kill_time;
    SceneBallot ballot;
    SceneLobby *lobby; /* once made it stays, since a scene may point to it */
    bool has_lobby;
    double countdown_ends;

    bool has_view;
    ViewRound round;
    ViewSelf self;
} News;

void news_free(News *news);

void news_begin_round(News *news);
void news_clear_feed(News *news);
void news_forget_lobby(News *news);
void news_note_view(News *news, const View *view);
void news_note_death(News *news, const DeathReport *death);

/* Takes those that tell of the room and its people, and ignores the rest. */
void news_note_message(News *news, const Rs__ServerMessage *message);

/* Everything but the cues, and the death's point of contact, which depend on the camera. */
void news_fill_scene(News *news, Scene *scene);

/* A cause of a later release is still a death, so it is never DEATH_NONE. */
DeathCause death_cause_from_wire(uint32_t cause);
