/* What is on the field: a match, a replay, or else bots playing among themselves. It also keeps
   what outlives those, such as a hosted server. It knows nothing of screens. */
#pragma once

#include "client/app/play/feats.h"
#include "client/app/play/mutes.h"
#include "client/app/play/plans.h"
#include "client/app/play/solo_run.h"
#include "client/app/store/profile.h"
#include "client/core/playback.h"
#include "client/platform/hosting.h"

/* What an online match has that a solo run has not. */
typedef struct OnlineMatch {
    JoinPlan plan; /* as it began; the link's finder has the server */
    float seconds_between_servers;
    Mutes mutes;
    bool from_command_line;
    bool reconnecting; /* and the player has been told */
    bool prints_code;  /* of its new party, once that is known */
    bool has_shown_lobby, has_seen_series;
    uint64_t joins;     /* the client's count when the screens last followed it */
    PlayerInfo removed; /* whom the leader is being asked about */
} OnlineMatch;

typedef struct Play {
    Profile *profile;
    Notices *notices;
    bool unattended; /* nothing is recorded, listed, saved or remembered */
    bool has_autopilot;
    Bot autopilot;

    /* In a match there is a link, and one of the other two. */
    Uplink *link;
    SoloRun *solo;
    OnlineMatch *online;
    FeatTally feats;

    Playback *replay;
    ReplaySource replay_source;
    Microseconds replay_time;

    Uplink *backdrop;
    Scene backdrop_scene;
    float backdrop_shift; /* how far right of the middle its followed snake is, in world units */
    const Scene *scene;   /* of this frame; NULL while there is nothing to show */

    LessonBook book;
    Hosting *hosting;       /* NULL where the platform offers none */
    Recordings *recordings; /* NULL until something is recorded */
    ClosingLinks closing;
} Play;

/* For the program's exit, once the match and the replay have been left. The platform may wait. */
void play_release(Play *play);

/* Each of these needs a field with no match on it. */
void play_start_solo(Play *play, const SoloPlan *plan);
bool play_start_solo_from(Play *play, const SoloDef *def, RunSummary summary, Error *error);
void play_start_daily(Play *play, uint32_t day);
void play_start_lesson(Play *play, uint32_t index);
bool play_resume(Play *play, Mode mode);
void play_join(Play *play, const JoinPlan *plan);

/* Needs play_can_save. The run is then over here, and only has to be left. If it cannot be saved,
   a notice says why and it stays as it was. */
bool play_save_run(Play *play);

/* A solo run under way is saved, or else listed. An online match says goodbye in the background. */
void play_leave_match(Play *play, bool save);

/* Takes the place of any replay that is being watched. The error names the file. */
bool play_watch(Play *play, const char *place, Error *error);
void play_stop_watching(Play *play);

typedef struct PlayStep {
    Microseconds now, elapsed;
    bool paused; /* a solo run holds still */
    bool hidden; /* nobody sees the field, so a replay and the bots rest */
} PlayStep;

/* Moves everything on, and sets the scene. */
void play_advance(Play *play, PlayStep step);

/* True unless the bots have the field. */
static inline bool play_has_audience(const Play *play) {
    return play->link || play->replay;
}

static inline bool play_is_lesson(const Play *play) {
    return play->solo && play->solo->lesson.def;
}

/* In a match: the player has no snake to steer, and none is coming by itself. */
bool play_is_onlooker(const Play *play);

/* In an online match: no server has taken the player in yet, or the last has sent them on. */
bool play_is_between_servers(const Play *play);

/* Whether there is a solo run that could be taken up again. */
bool play_can_save(const Play *play);

/* Whether to save it unasked. A run that has hardly begun is not worth an earlier save's place. */
bool play_has_run_to_keep(const Play *play);
