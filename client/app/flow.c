#include "client/app/flow.h"

#include <sodium.h>
#include <stdlib.h>
#include <time.h>

#include "base/check.h"
#include "client/app/play/viewer.h"
#include "client/app/screens/screens.h"
#include "client/app/store/replays.h"

#define REPLAY_DISK_BYTES (UINT64_C(256) << 20)
#define READY_SECONDS 3.0F

/* A bot's or a script's run leaves no trace among the player's own. */
static bool keeps_records(const App *app) {
    return !launch_is_unattended(&app->launch);
}

static ReplayFolder *replay_folder(App *app) {
    if (!app->replays && keeps_records(app)) {
        char path[PATH_SIZE];
        Error error;
        if (store_prepare(&app->store, FOLDER_OF_REPLAYS, path, &error)) {
            ReplayFolderDef def = {.path = path, .disk_bytes_max = REPLAY_DISK_BYTES};
            app->replays = replay_folder_create(&def, &error);
        }
        if (!app->replays) {
            error_prefix(&error, "This run is not recorded: ");
            notices_add(&app->notices, &error);
        }
    }
    return app->replays;
}

ClientDef flow_player(const App *app, char name[NAME_SIZE]) {
    app_player_name(app, name);
    return (ClientDef){.identity = app->identity, .name = name, .skin = app->settings.skin};
}

static void enter(App *app, Match *match) {
    app->match = match;
    app->scene = NULL;
    app->hud_options.show_log = false;
    if (app->launch.autopilot) {
        Bot bot = bot_make(BOT_TRAPPER, BOT_SKILL_MAX, app->launch.solo.seed);
        client_set_autopilot(match->client, &bot);
    }
    stack_push(&app->stack, &MATCH_SCREEN);
}

static SoloDef define_solo(App *app, const RunSummary *run, char name[NAME_SIZE]) {
    SoloDef def = {
        .rules = solo_rules(run->mode, run->difficulty, min_u32(run->bots, SOLO_BOTS_MAX)),
        .client = flow_player(app, name),
        .replays = replay_folder(app),
    };
    randombytes_buf(&def.seed, sizeof def.seed);
    return def;
}

void flow_play_solo(App *app, const SoloPlan *plan) {
    char name[NAME_SIZE];
    RunSummary run = {.mode = plan->mode, .difficulty = plan->difficulty, .bots = plan->bots};
    SoloDef def = define_solo(app, &run, name);
    def.seed = plan->seeded ? plan->seed : def.seed;
    Match *match = match_create_solo(&def, run, &(Error){0});
    CHECK(match);
    enter(app, match);
}

void flow_resume(App *app, Mode mode) {
    Save save = save_read(&app->store, mode);
    Match *match = NULL;
    if (save.bytes) {
        char name[NAME_SIZE];
        SoloDef def = define_solo(app, &save.summary, name);
        def.saved = save.bytes;
        def.saved_size = save.size;
        Error error;
        match = match_create_solo(&def, save.summary, &error);
        if (!match) {
            save_set_aside(&app->store, mode, &error);
        }
        free(save.bytes);
    }
    if (match) {
        match->ready_seconds = READY_SECONDS;
        enter(app, match);
    } else {
        message_show(app, "Cannot continue", "The saved run could not be read.");
    }
}

void flow_join(App *app, const JoinPlan *plan) {
    char name[NAME_SIZE];
    enter(app, match_create_online(plan, flow_player(app, name)));
    stack_push(&app->stack, &CONNECTING_SCREEN);
}

/* Returns its rank. */
static uint32_t list_run(App *app, const RunSummary *run) {
    Runs runs;
    runs_add(&app->store, &runs, run);
    return runs_rank(&runs, &runs.items[runs.count - 1]);
}

static void finish_run(App *app, bool given_up) {
    Match *match = app->match;
    match->finished = true;
    match->run.given_up = given_up;
    match->run.time = (uint32_t)time(NULL);
    if (!keeps_records(app)) {
        return;
    }
    if (!given_up || match->run.score > 0) {
        match->high_score_rank = list_run(app, &match->run);
    }
    if (match->resumed) {
        save_remove(&app->store, match->run.mode);
    }
}

bool flow_can_save(const App *app) {
    const Match *match = app->match;
    return match->solo && keeps_records(app) && !match_is_watching(match);
}

/* Another run's save has to make way, but its score stays in the list. */
static bool save_run(App *app) {
    Match *match = app->match;
    Save older = match->resumed ? (Save){0} : save_read(&app->store, match->run.mode);
    Save save = {.summary = match->run};
    save.summary.time = (uint32_t)time(NULL);
    save.bytes = solo_save(match->solo, &save.size);
    bool saved = save.bytes && save_write(&app->store, &save);
    if (saved && older.summary.score > 0) {
        older.summary.given_up = true;
        list_run(app, &older.summary);
    }
    free(save.bytes);
    free(older.bytes);
    return saved;
}

void flow_leave_match(App *app, bool save) {
    Match *match = app->match;
    if (match->solo && match->scene && !match->finished) {
        bool saved = save && flow_can_save(app) && save_run(app);
        /* If saving failed, the earlier save of this run is better than none. */
        if (!saved && !(save && match->resumed && flow_can_save(app))) {
            finish_run(app, !match_is_watching(match));
        }
    }
    match_destroy(match);
    app->match = NULL;
    app->scene = NULL;
    stack_pop_through(&app->stack, &MATCH_SCREEN);
}

static void break_off(App *app, const char *failure) {
    Error why;
    error_set(&why, "%s", failure);
    bool had_joined = app->match->scene != NULL;
    if (app->match->from_command_line) {
        Error line = why;
        const Invite *invite = &app->match->joined.invite;
        error_prefix(&line, "%s:%u: ", invite->host, invite->port);
        print_problem(line.text);
    }
    if (launch_is_unattended(&app->launch)) {
        app->exit_status = EXIT_FAILED;
        app->quitting = true;
    }
    flow_leave_match(app, true);
    message_show(app, had_joined ? "Disconnected" : "Could not join", why.text);
}

static void remember_server(App *app) {
    if (keeps_records(app) && !app->hosting) {
        servers_remember(&app->store, &app->match->joined.invite, "");
    }
}

static void tell_of_silence(App *app) {
    Match *match = app->match;
    bool reconnecting = client_state(match->client) == CLIENT_RECONNECTING;
    if (reconnecting && !match->reconnecting) {
        notices_add(&app->notices,
                    &(Error){"The server has stopped answering. Trying again for 30 seconds."});
    }
    match->reconnecting = reconnecting;
}

void flow_advance_match(App *app, Microseconds elapsed) {
    Match *match = app->match;
    bool was_shown = match->scene != NULL;
    bool paused = !stack_top_is(&app->stack, &MATCH_SCREEN) || match->ready_seconds > 0;
    match_advance(match, app->now, paused && was_shown ? 0 : elapsed);
    tell_of_silence(app);
    if (match_failure(match)) {
        break_off(app, match_failure(match));
    } else if (match->scene && match->online && !was_shown) {
        stack_pop_through(&app->stack, &CONNECTING_SCREEN);
        remember_server(app);
    } else if (match->scene && match->solo && !match->finished &&
               match->scene->results.top_count > 0) {
        finish_run(app, false);
    }
}

bool flow_watch(App *app, const char *path, Error *error) {
    Viewer *viewer = viewer_open(path, error);
    if (!viewer) {
        return false;
    }
    flow_stop_watching(app);
    app->viewer = viewer;
    app->hud_options.show_log = false;
    stack_push(&app->stack, &VIEWER_SCREEN);
    return true;
}

void flow_watch_dropped(App *app, const char *path) {
    Error error;
    if (app->match) {
        error_set(&error, "Leave the match first to watch a replay.");
        notices_add(&app->notices, &error);
    } else if (!flow_watch(app, path, &error)) {
        notices_add(&app->notices, &error);
    }
}

void flow_stop_watching(App *app) {
    if (app->viewer) {
        viewer_close(app->viewer);
        app->viewer = NULL;
        stack_pop_through(&app->stack, &VIEWER_SCREEN);
    }
    app->scene = NULL;
}

void flow_quit(App *app) {
    /* A run that has hardly begun is not worth the place of an earlier save. */
    if (app->match) {
        flow_leave_match(app, app->match->resumed || app->match->run.score > 0);
    }
    flow_stop_watching(app);
}
