/* Everything that is laid over the field during a match. It takes no input. */
#pragma once

#include "client/app/draw/canvas.h"
#include "client/app/draw/death_words.h"
#include "client/app/draw/hud_layout.h"

enum { STATS_SAMPLES = 90, STATS_GRAPHS = 4 };

/* What outlives a frame: the graphs of the statistics. Starts zeroed. */
typedef struct Hud {
    float samples[STATS_GRAPHS][STATS_SAMPLES];
    uint32_t newest;
    float newest_age_ms;
} Hud;

typedef struct HudOptions {
    bool reduced_motion;
    bool show_log;       /* the whole feed in a panel, instead of its latest lines */
    uint32_t log_scroll; /* in lines back from the newest */
    bool show_stats;
    bool in_replay; /* the viewer cannot join, and there is no link to judge */

    /* What the last frame cost, for the statistics. */
    float frame_ms, build_ms;
    CanvasStats canvas;
    const char *carrier; /* such as "WebRTC", or NULL */

    /* Chat of a player for whom this returns true is left out. May be NULL. */
    bool (*is_muted)(void *context, const PlayerInfo *player);
    void *context;

    /* While the player is dead: client_death_scene(client, hud_replay_seconds(scene)), or NULL. */
    const Scene *death_scene;
} HudOptions;

/* Adds this frame to the statistics. */
void hud_update(Hud *hud, const Scene *scene, const HudOptions *options);

/* Draws the death card too while the player is dead, and the results once the round is over. */
void hud_draw(const Hud *hud, Canvas *canvas, const Scene *scene, const HudOptions *options);

/* How long before the death the card's replay now stands. */
float hud_replay_seconds(const Scene *scene);
