/* The browser's main loop is the page's, which calls these. There is one game on a page. */
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "client/app/app.h"
#include "client/app/screens/screens.h"
#include "client/app/store/saves.h"
#include "client/platform/platform.h"
#include "client/platform/web/browser.h"
#include "os/clock.h"
#include "proto/control/words.h"

#define SYNTHESIS_EACH_FRAME MILLISECONDS(4)

static App *app;

static bool query_is_on(const char *key) {
    char *value = browser_query(key);
    bool on = value && strcmp(value, "1") == 0;
    free(value);
    return on;
}

/* Only the page itself writes these two, on its way back to a match. */
static void read_way_back(JoinPlan *join) {
    char *member = browser_query("member");
    char *plan = browser_query("plan");
    Invite invite;
    SeriesPlan series;
    if (member && join->site.is_hub && invite_parse(member, &invite, &(Error){0})) {
        join->invite = invite;
    }
    if (plan && series_plan_parse(plan, &series)) {
        join->series = series;
    }
    free(member);
    free(plan);
}

static bool plan_join(Launch *launch, Error *error) {
    static char name[NAME_SIZE];
    char *given_name = browser_query("name");
    char *room = browser_query("room");
    if (given_name && given_name[0] != '\0') {
        words_clean_name(name, given_name);
        launch->name = name;
    }
    JoinPlan *join = &launch->join;
    *join = home_plan();
    read_way_back(join);
    char *party = browser_query("party");
    bool fits = text_copy(join->room, sizeof join->room, room ? room : "");
    bool is_valid = party_take_flag(party && party[0] != '\0' ? party : NULL, room, join->party,
                                    &join->opens_party, error);
    join->opens_party |= join->party[0] != '\0' && query_is_on("reopen");
    free(given_name);
    free(room);
    free(party);
    if (!is_valid) {
        return error_prefix(error, "The link is wrong: ");
    }
    if (!fits) {
        return error_set(error, "The link is wrong: a room's name has at most %zu bytes.",
                         sizeof join->room - 1);
    }
    launch->kind = join->needs_password ? LAUNCH_MENU : LAUNCH_JOIN;
    launch->autopilot = query_is_on("autopilot");
    join->spectate = query_is_on("spectate");
    return true;
}

bool web_start(void) {
    CHECK(sodium_init() >= 0); /* here it has no random numbers until then */
    Launch launch = {.kind = LAUNCH_MENU};
    Error error;
    bool planned = !browser_goes_straight_in() || plan_join(&launch, &error);
    int status;
    app = app_create(&launch, &status);
    if (app && !planned) {
        notices_add(&app->notices, &error);
    } else if (app && browser_goes_straight_in() && launch.kind == LAUNCH_MENU) {
        /* A password is never in a link, so the player has to type it. */
        password_screen_show(&app->stack, &launch.join, platform_home()->name);
    }
    return app != NULL;
}

static void take_news_of_the_page(void) {
    char *sentence = browser_take_notice();
    if (sentence) {
        Error notice;
        words_clean_line(notice.text, sizeof notice.text, sentence);
        notices_add(&app->notices, &notice);
        free(sentence);
    }
    char *place = browser_take_replay();
    if (place) {
        SDL_PushEvent(&(SDL_Event){.drop = {.type = SDL_DROPFILE, .file = SDL_strdup(place)}});
        free(place);
    }
    /* A browser leaves full screen by itself, and refuses it without a press. */
    if (app->window.full_screen && !browser_is_full_screen()) {
        app->window.full_screen = app->profile.settings.full_screen = false;
    }
}

void web_frame(void) {
    take_news_of_the_page();
    app->quitting = false; /* a page cannot close itself, so it stays and shows why */
    app_frame(app, clock_now());
    Microseconds until = clock_now() + SYNTHESIS_EACH_FRAME;
    while (audio_synthesise_slice(app->audio) && clock_now() < until) {
    }
}

bool web_can_go_back(void) {
    return !stack_top_is(&app->stack, &TITLE_SCREEN);
}

/* It is not sent as a key, which would turn a phone's controls into a keyboard's. */
void web_go_back(void) {
    app->input.intent.command = MENU_COMMAND_BACK;
}

/* The run goes on as if it had been resumed from this save, so that its end removes the save. */
static void save_run_in_passing(Play *play) {
    SoloRun *run = play->solo;
    if (play_has_run_to_keep(play) && solo_run_save(run, play->link, play->notices)) {
        Save save = save_read(play->notices, run->summary.mode);
        run->resumed = true;
        run->resumed_from = save_hash(save.bytes, save.size);
        free(save.bytes);
    }
}

void web_save(void) {
    save_run_in_passing(&app->play);
    profile_save(&app->notices, &app->profile);
}

void web_leave(void) {
    app_leave(app);
}

static void describe_link(FILE *out, const Uplink *link) {
    if (link->carrier) {
        fprintf(out, "link\t%s\n", link->carrier);
    }
    const Snapshot *newest = client_newest_snapshot(link->client);
    if (newest) {
        fprintf(out, "snapshot\t%u\n", newest->view.tick);
    }
}

static int scroll_needed(const Ui *ui, const Widget *widget) {
    float middle = rect_center(widget->rect).y;
    Rect frame = ui->list_frame;
    return widget->in_list ? (middle > frame.y + frame.h) - (middle < frame.y) : 0;
}

const char *web_describe(void) {
    static char *text;
    free(text);
    size_t size;
    FILE *out = open_memstream(&text, &size);
    CHECK(out);
    if (app->play.link) {
        describe_link(out, app->play.link);
    }
    Rect page = canvas_bounds(app->window.canvas);
    for (uint32_t i = 0; i < app->ui.widget_count; i++) {
        const Widget *widget = &app->ui.widgets[i];
        fprintf(out, "widget\t%s\t%f\t%f\t%f\t%f\t%d\n", widget->name,
                (double)(widget->rect.x / page.w), (double)(widget->rect.y / page.h),
                (double)(widget->rect.w / page.w), (double)(widget->rect.h / page.h),
                scroll_needed(&app->ui, widget));
    }
    for (uint32_t i = 0; i < app->ui.sketch.count; i++) {
        if (app->ui.sketch.marks[i].text) {
            fprintf(out, "text\t%s\n", app->ui.sketch.marks[i].text);
        }
    }
    fclose(out);
    return text;
}
