#include "client/app/play/play.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/check.h"
#include "base/memory.h"
#include "client/app/store/communities.h"
#include "client/app/store/replays.h"
#include "client/app/store/saves.h"
#include "client/app/store/servers.h"
#include "client/platform/platform.h"

#define REPLAY_DISK_BYTES (UINT64_C(256) << 20)
#define COUNTDOWN_STEP_MAX 0.25F

enum { BACKDROP_SNAKES = 16, BACKDROP_LENGTH = 520 };

void play_release(Play *play) {
    closing_links_drop(&play->closing);
    uplink_destroy(play->backdrop);
    lesson_book_close(&play->book);
    recordings_close(play->recordings);
    if (play->hosting) {
        hosting_destroy(play->hosting);
    }
}

static void enter_match(Play *play, Uplink *link) {
    CHECK(!play->link);
    play->link = link;
    play->feats = (FeatTally){0};
    play->scene = NULL;
    if (play->has_autopilot) {
        client_set_autopilot(link->client, &play->autopilot);
    }
}

static ReplaySink begin_replay(void *recordings) {
    return recordings_begin(recordings, "solo");
}

static SoloDef define_solo(Play *play, const RunSummary *run, char name[NAME_SIZE]) {
    if (!play->recordings && !play->unattended) {
        Error error;
        play->recordings = recordings_open(FOLDER_OF_REPLAYS, REPLAY_DISK_BYTES, &error);
        if (!play->recordings) {
            error_prefix(&error, "This run is not recorded: ");
            notices_add(play->notices, &error);
        }
    }
    SoloDef def = {
        .rules = solo_rules(run->mode, run->difficulty, min_u32(run->bots, SOLO_BOTS_MAX)),
        .client = profile_client_def(play->profile, name),
        .begin_replay = play->recordings ? begin_replay : NULL,
        .replay_context = play->recordings,
    };
    randombytes_buf(&def.seed, sizeof def.seed);
    return def;
}

bool play_start_solo_from(Play *play, const SoloDef *def, RunSummary summary, Error *error) {
    Uplink *link = memory_uplink_create(def, error);
    if (!link) {
        return false;
    }
    play->solo = memory_new(1, sizeof *play->solo);
    *play->solo =
        (SoloRun){.summary = summary,
                  .counts = !play->unattended,
                  .has_own_level = def->client.level == play->profile->settings.level,
                  .resumed = def->saved != NULL,
                  .resumed_from = def->saved ? save_hash(def->saved, def->saved_size) : 0,
                  .countdown = play->unattended ? 0 : COUNTDOWN_BEATS * COUNTDOWN_BEAT_SECONDS};
    enter_match(play, link);
    return true;
}

void play_start_solo(Play *play, const SoloPlan *plan) {
    char name[NAME_SIZE];
    RunSummary run = {.mode = plan->mode, .difficulty = plan->difficulty, .bots = plan->bots};
    SoloDef def = define_solo(play, &run, name);
    def.seed = plan->seeded ? plan->seed : def.seed;
    def.client.level = plan->seeded ? 0 : def.client.level; /* a seed means one match for all */
    def.rules.bot_skill = (int32_t)skill_of_choice(plan->skill_choice);
    bool started = play_start_solo_from(play, &def, run, &(Error){0});
    CHECK(started);
}

void play_start_daily(Play *play, uint32_t day) {
    char name[NAME_SIZE];
    RunSummary run = {.mode = MODE_HUNT, .difficulty = DIFFICULTY_NORMAL, .bots = DAILY_BOTS};
    SoloDef def = define_solo(play, &run, name);
    def.seed = random_mix(day);
    def.client.level = 0;
    def.rules.round_seconds = DAILY_SECONDS;
    def.rules.bot_skill = BOT_SKILL_FAIR;
    bool started = play_start_solo_from(play, &def, run, &(Error){0});
    CHECK(started);
    const Achievements *achievements = &play->profile->achievements;
    play->solo->counts = play->solo->has_own_level = false;
    play->solo->day = day;
    play->solo->day_best_before = achievements->daily_day == day ? achievements->daily_score : 0;
}

void play_start_lesson(Play *play, uint32_t index) {
    char name[NAME_SIZE];
    const Scenario *scenario = &lesson_book_open(&play->book)->lessons[index];
    SoloDef def = {.rules = scenario->match.world.rules,
                   .client = profile_client_def(play->profile, name),
                   .lesson = scenario};
    bool started = play_start_solo_from(play, &def, (RunSummary){0}, &(Error){0});
    CHECK(started);
    play->solo->counts = play->solo->has_own_level = false;
    play->solo->lesson = (LessonRun){
        &scenario->lesson, index,
        .before = achievements_lesson(&play->profile->achievements, scenario->lesson.name)};
}

bool play_resume(Play *play, Mode mode) {
    Save save = save_read(play->notices, mode);
    if (!save.bytes) {
        return false;
    }
    char name[NAME_SIZE];
    SoloDef def = define_solo(play, &save.summary, name);
    def.saved = save.bytes;
    def.saved_size = save.size;
    Error error;
    bool started = play_start_solo_from(play, &def, save.summary, &error);
    if (!started) {
        save_set_aside(play->notices, mode, &error);
    }
    free(save.bytes);
    return started;
}

void play_join(Play *play, const JoinPlan *plan) {
    char name[NAME_SIZE];
    ClientDef def = profile_client_def(play->profile, name);
    def.room = plan->room;
    def.password = plan->password;
    def.is_impatient = play->unattended;
    def.party = plan->party;
    def.opens_party = plan->opens_party;
    def.plan = plan->series.rounds > 0 ? &plan->series : NULL;
    def.spectate = plan->spectate;
    play->online = memory_new(1, sizeof *play->online);
    play->online->plan = *plan;
    enter_match(play, platform_connect(&plan->site, &plan->invite, def));
}

bool play_is_onlooker(const Play *play) {
    const Scene *scene = play->scene;
    return !scene || (play->solo && play->solo->finished) || scene->spectating ||
           (!scene->own && scene->watched && scene->death.respawn_seconds == 0);
}

bool play_is_between_servers(const Play *play) {
    ClientState state = play->online ? client_state(play->link->client) : CLIENT_ENDED;
    return state == CLIENT_SEEKING || state == CLIENT_CONNECTING;
}

bool play_can_save(const Play *play) {
    return play->solo && play->solo->counts && !play_is_onlooker(play);
}

bool play_has_run_to_keep(const Play *play) {
    return play_can_save(play) && (play->solo->resumed || play->solo->summary.score > 0);
}

bool play_save_run(Play *play) {
    SoloRun *run = play->solo;
    run->finished = solo_run_save(run, play->link, play->notices);
    run->save_failed = !run->finished;
    return run->finished;
}

static void end_solo_run(Play *play, bool save) {
    bool saves = save && play_can_save(play);
    /* If saving fails, the earlier save of this run is better than none. */
    if (!saves || !(play_save_run(play) || play->solo->resumed)) {
        solo_run_finish(play->solo, !play_is_onlooker(play), play->notices);
    }
}

/* A daily run that is left early counts for what it had. */
static void keep_daily_score(Play *play) {
    const SoloRun *run = play->solo;
    Achievements achievements = play->profile->achievements;
    if (run->day > 0 && run->summary.score > 0 && !play->unattended &&
        achievements_add_daily(&achievements, run->day, run->summary.score)) {
        profile_achieve(play->notices, play->profile, &achievements);
    }
}

void play_leave_match(Play *play, bool save) {
    if (play->solo && play->scene && !play->solo->finished) {
        end_solo_run(play, save);
        keep_daily_score(play);
    }
    closing_links_add(&play->closing, play->link);
    free(play->solo);
    free(play->online);
    play->link = NULL;
    play->solo = NULL;
    play->online = NULL;
    play->scene = NULL;
}

bool play_watch(Play *play, const char *place, Error *error) {
    ReplaySource source;
    if (!storage_open_replay(place, &source, error)) {
        return false;
    }
    Playback *replay = playback_open(source, error);
    if (!replay) {
        storage_close_replay(source);
        return error_prefix(error, "%s: ", place);
    }
    play_stop_watching(play);
    play->replay = replay;
    play->replay_source = source;
    play->replay_time = 0;
    return true;
}

void play_stop_watching(Play *play) {
    if (play->replay) {
        playback_close(play->replay);
        storage_close_replay(play->replay_source);
    }
    play->replay = NULL;
    play->scene = NULL;
}

/* Runs down whatever the run is waiting for. A frame that has stalled takes little off it. */
static bool holds_still(SoloRun *run, PlayStep step) {
    float seconds = fminf((float)step.elapsed / (float)SECONDS(1), COUNTDOWN_STEP_MAX);
    if (lesson_run_has_ended(&run->lesson)) {
        run->lesson.seconds_ended += seconds;
        return run->lesson.seconds_ended > LESSON_AFTERMATH_SECONDS;
    }
    bool counts_down = run->countdown > 0;
    run->countdown -= counts_down && !step.paused ? seconds : 0;
    return counts_down || step.paused || run->ready_seconds > 0;
}

static const Scene *advance_solo(Play *play, PlayStep step) {
    SoloRun *run = play->solo;
    uplink_advance(play->link, holds_still(run, step) ? 0 : step.elapsed);
    const Scene *scene = client_scene(play->link->client);
    if (run->lesson.def) {
        lesson_run_follow(&run->lesson, play->link, play->profile, play->notices);
        scene = lesson_run_present(&run->lesson, scene);
    } else if (scene && !run->finished) {
        solo_run_follow(run, scene, play->notices);
        if (run->finished) {
            keep_daily_score(play);
        }
    }
    return scene;
}

static void keep_feats(Play *play) {
    feats_follow(&play->feats, play->scene);
    for (Feat feat = 0; feat < FEAT_COUNT; feat++) {
        if (play->feats.amounts[feat] > play->profile->achievements.feats[feat]) {
            Achievements achievements = play->profile->achievements;
            achievements_add_feat(&achievements, feat, play->feats.amounts[feat]);
            profile_achieve(play->notices, play->profile, &achievements);
        }
    }
}

/* The level picks the bots of the player's next match, so only their own play moves it. A run from
   an earlier edition did not begin at their level. */
static void keep_level(Play *play) {
    if (!play->link || !play->scene || play->unattended || play->has_autopilot) {
        return;
    }
    const SoloRun *run = play->solo;
    uint32_t level = play->scene->results.level;
    if (level > 0 && (!run || (run->has_own_level && run->summary.edition == EDITION_NEWEST))) {
        play->profile->settings.level = min_u32(level, LEVEL_MAX + 1);
    }
}

/* A server that a hub has picked may be gone tomorrow, so it is the hub that is kept. */
static void remember_way_in(Play *play) {
    const SeatFinder *finder = &play->link->finder;
    if (!finder->site.is_hub) {
        servers_remember(play->notices, &finder->server, "");
    } else if (finder->hub_name[0] != '\0') {
        Community community;
        memcpy(community.url, finder->site.url, sizeof community.url);
        memcpy(community.name, finder->hub_name, sizeof community.name);
        communities_remember(play->notices, &community);
    }
}

static const Scene *advance_online(Play *play, PlayStep step) {
    OnlineMatch *online = play->online;
    uplink_advance(play->link, step.elapsed);
    bool reconnecting = client_state(play->link->client) == CLIENT_RECONNECTING;
    if (reconnecting && !online->reconnecting) {
        notices_add(play->notices,
                    &(Error){"The server has stopped answering. Trying again for 30 seconds."});
    }
    online->reconnecting = reconnecting;
    online->seconds_between_servers =
        play_is_between_servers(play)
            ? online->seconds_between_servers + (float)step.elapsed / (float)SECONDS(1)
            : 0;

    const Scene *scene = client_scene(play->link->client);
    const SceneLobby *lobby = client_lobby(play->link->client);
    if (online->prints_code && lobby) {
        fprintf(stderr, "party %s\n", lobby->code);
        online->prints_code = false;
    }
    bool has_just_joined = scene && !play->scene && !uplink_failure(play->link);
    bool is_own_server = play->hosting && hosting_invite(play->hosting);
    if (has_just_joined && !play->unattended && !is_own_server) {
        remember_way_in(play);
    }
    return scene;
}

static Uplink *create_backdrop(const Play *play, uint64_t seed) {
    SoloDef def = {
        .rules = solo_rules((Mode)rules_default().mode, DIFFICULTY_EASY, BACKDROP_SNAKES - 1),
        .seed = seed,
        .client = {.identity = play->profile->identity, .spectate = true},
        .endless = true,
    };
    def.rules.start_length = FIXED(BACKDROP_LENGTH);
    def.rules.shield_seconds = 0;
    Uplink *backdrop = memory_uplink_create(&def, &(Error){0});
    CHECK(backdrop);
    return backdrop;
}

static const Scene *advance_backdrop(Play *play, PlayStep step) {
    if (!play->backdrop) {
        play->backdrop = create_backdrop(play, step.now);
        step.elapsed = SECONDS(1);
    }
    bool still = play->profile->settings.reduced_motion && play->scene;
    uplink_advance(play->backdrop, still ? 0 : step.elapsed);
    const Scene *scene = client_scene(play->backdrop->client);
    if (!scene) {
        return NULL;
    }
    /* The snake that the camera follows belongs beside the title's menu, not under it. */
    play->backdrop_scene = *scene;
    play->backdrop_scene.camera.x -= play->backdrop_shift;
    return &play->backdrop_scene;
}

void play_advance(Play *play, PlayStep step) {
    closing_links_advance(&play->closing, step.elapsed);
    if (play->hosting) {
        hosting_update(play->hosting, step.now);
    }
    if (play->solo) {
        play->scene = advance_solo(play, step);
    } else if (play->online) {
        play->scene = advance_online(play, step);
    } else if (play->replay) {
        play->replay_time += step.hidden ? 0 : step.elapsed;
        play->scene = playback_scene(play->replay, play->replay_time);
    } else {
        play->scene = step.hidden ? NULL : advance_backdrop(play, step);
    }
    if (play->link && play->scene && !play->unattended && !play_is_lesson(play) &&
        !scene_is_warm_up(play->scene)) {
        keep_feats(play);
    }
    keep_level(play);
    Error problem;
    if (play->recordings && recordings_take_problem(play->recordings, &problem)) {
        notices_add(play->notices, &problem);
    }
}
