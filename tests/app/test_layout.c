/* Every screen, on phones and on a desktop. A new screen has to be added to one of these walks. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "client/app/store/replays.h"
#include "client/app/store/servers.h"
#include "client/app/ui/widgets.h"
#include "tests/app/audit.h"
#include "tests/app/mock_hub.h"

static uint32_t faults, exports, imports;
static bool in_browser, home_has_password;
static const HostedPage *hosted_page;
static const Invite *hosted_invite;
static const char *typed_in_browser; /* NULL until the system's field has been asked for */
static PlatformField system_field;

/* Changes each scene, to show what would take long to come about. */
static void (*doctor)(Scene *scene);

WRAP(void, play_advance, (Play * play, PlayStep step)) {
    static Scene doctored;
    __real_play_advance(play, step);
    if (doctor && play->scene) {
        doctored = *play->scene;
        doctor(&doctored);
        play->scene = &doctored;
    }
}

WRAP(bool, storage_is_hidden, (void)) {
    return in_browser;
}

WRAP(void, storage_export_player, (void)) {
    exports++;
}

WRAP(void, storage_import_player, (void)) {
    imports++;
}

WRAP(const ListedServer *, platform_home, (void)) {
    static ListedServer home = {.name = "The Den"};
    home.invite = invite;
    home.has_password = home_has_password;
    return in_browser ? &home : NULL;
}

WRAP(char *, platform_edit_text, (PlatformField field)) {
    system_field = field;
    typed_in_browser = "A name that is far too long to fit";
    return in_browser ? strdup(typed_in_browser) : NULL;
}

WRAP(void, hosting_start, (Hosting * hosting, const HostingDef *def)) {
    (void)hosting, (void)def;
}

WRAP(const Invite *, hosting_invite, (const Hosting *hosting)) {
    (void)hosting;
    return hosted_invite;
}

WRAP(const HostedPage *, hosting_page, (const Hosting *hosting)) {
    (void)hosting;
    return hosted_page;
}

static int set_up(void **state) {
    faults = 0;
    in_browser = home_has_password = false;
    doctor = NULL;
    hub = (MockHub){0};
    start_server();
    return home_set_up(state);
}

#define LAYOUT_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, den_tear_down)

static void look(const char *name) {
    faults += audit_screen(name);
}

static void tap(const char *widget) {
    choose(DEVICE_TOUCH, widget);
}

static void visit(const char *widget, const char *name) {
    tap(widget);
    look(name);
}

static void visit_tab(const char *tabs, float share, const char *name) {
    Rect row = rig_widget(tabs)->rect;
    point_at(DEVICE_TOUCH, left_of(row, share * row.w));
    look(name);
}

static void walk_help_and_settings(void) {
    visit("Help", "help");
    visit_tab("Hunting", 0.3F, "help-points");
    visit_tab("Hunting", 0.5F, "help-controls");
    visit_tab("Hunting", 0.7F, "help-waves");
    visit_tab("Hunting", 0.9F, "help-credits");
    tap("Back");
    tap("Settings");
    visit("Skin", "skins");
    tap("Skin 2.");
    visit_tab("Free", 0.9F, "skins-to-earn");
    visit("Back", "settings");
    visit("Key bindings", "keys");
    visit("Reset all", "question");
    tap("Keep them");
    tap("Back");
    tap("Back");
}

TEST(the_menus_fit) {
    static const Invite INVITE = {"192.0.2.7", 7287, "3f9a0c113f9a0c113f9a0c113f9a0c11"};
    static const HostedPage PAGE = {"http://192.0.2.7:7287/", 25, {0x1FC007F, 0x1040041}};
    audit_start("");
    app->profile.settings.learned[HINT_STEERING] = true;
    look("title");
    walk_help_and_settings();
    Runs runs;
    for (uint32_t i = 0; i < 12; i++) {
        runs_add(&app->notices, &runs,
                 &(RunSummary){.difficulty = DIFFICULTY_NORMAL,
                               .edition = i < 3 ? EDITION_FIRST : EDITION_NEWEST,
                               .score = 1234 * i,
                               .length = 999,
                               .seconds = 300,
                               .cause = i % DEATH_CAUSE_COUNT});
    }
    tap("Solo");
    visit("Scores and past runs", "scores");
    visit_tab("Best", 0.9F, "scores-older");
    assert_true(rig_shows("2468") && !rig_shows("3702"));
    tap("Back");
    tap("Back");
    visit("Host a game", "host");
    visit("Start hosting", "hosting-starts");
    hosted_invite = &invite;
    rig_until(rig_is_on("Match"));
    match_screen_leave(&app->screens, false);
    hosted_invite = &INVITE;
    look("hosting");
    hosted_page = &PAGE;
    look("hosting-page");
    assert_true(rig_shows(PAGE.link) && rig_shows("#######           #######"));
    hosted_invite = NULL;
    assert_int_equal(faults, 0);
}

static void fill_results(Scene *scene) {
    SceneResults *results = &scene->results;
    *results = (SceneResults){.top_count = TOP_PLAYERS_MAX, .next_round_seconds = 8};
    for (uint32_t i = 0; i < TOP_PLAYERS_MAX; i++) {
        results->top[i] = (SceneResult){.player = *scene->top[i % scene->top_count].player,
                                        .rank = i + 1,
                                        .is_own = i == 8,
                                        .score = 12345 / (i + 1),
                                        .best_length = 3000,
                                        .meals = 60,
                                        .seconds_alive = 290,
                                        .feats = {{0, 120, 45, 8, 13, 22}, .best_pen = 11}};
    }
    results->own = results->top[8];
    for (uint32_t i = 0; i < AWARD_COUNT; i++) {
        results->awards[i] = (SceneAward){results->top[i].player, i == 0, 12 + 6000 * i};
    }
}

static void lose_as_a_team(Scene *scene) {
    fill_results(scene);
    scene->results.wave = 12;
    scene->results.total_score = 123456;
    scene->death = (SceneDeath){DEATH_WALL, .length = 3000, .score = 12345, .seconds_ago = 1};
}

static void take_a_bounty(Scene *scene) {
    scene->kill = (SceneKill){*scene->top[0].player, 12345, 1};
}

static void starve_in_a_combo(Scene *scene) {
    scene->round.combo = 12;
    scene->round.quota = scene->round.quota_eaten = 48;
    scene->score = 123456;
    scene->hunger = 0.01F;
    scene->link.quality = LINK_WEAK;
}

static bool has_replay(void) {
    static ReplayList list;
    replays_list(&list);
    if (list.count > 0) {
        replays_examine(&list.items[0], "");
    }
    return list.count > 0 && list.items[0].seconds >= 2;
}

TEST(a_solo_run_and_its_replay_fit) {
    audit_start("--solo --mode waves --bots 3 --seed 1");
    tap("Event log");
    tap("Event log");
    rig_pass(1.5F);
    send_finger(SDL_FINGERDOWN, 1, (Point){300, 300});
    send_finger(SDL_FINGERMOTION, 1, (Point){340, 270});
    look("waves");
    send_finger(SDL_FINGERUP, 1, (Point){340, 270});
    rig_pass(1.5F);
    doctor = starve_in_a_combo;
    look("waves-combo");
    doctor = lose_as_a_team;
    look("waves-results");
    doctor = NULL;
    visit("Menu", "pause");
    tap("Save and leave");
    look("title-saved");
    tap("Solo");
    app->profile.settings.solo_mode = MODE_WAVES;
    look("solo");
    tap("Back");
    rig_until(has_replay());
    in_browser = true;
    visit("Replays", "replays");
    visit("Replay", "replay");
    assert_int_equal(faults, 0);
}

TEST(the_end_of_a_run_fits) {
    audit_start("--solo --mode survival --bots 0 --seed 1");
    while (!app->play.solo->finished) {
        rig_pass(0.25F);
    }
    app->play.solo->summary.score = 10;
    app->play.solo->high_score_rank = 10;
    rig_pass(1);
    look("run-over");
    assert_int_equal(faults, 0);
}

TEST(the_lessons_fit) {
    home_copy_sample("progress-v1.ini", "data/ratsnake/progress.ini");
    audit_start("");
    visit("Lessons", "lessons");
    visit("Coil", "briefing");
    visit("Start", "countdown");
    app->play.solo->lesson.attempt = (Attempt){2, 1300, .end = ATTEMPT_REACHED_TARGET};
    app->profile.skins_unannounced = 1;
    rig_pass(2);
    look("verdict");
    tap("Try again");
    app->play.solo->lesson.attempt = (Attempt){1, 400, ATTEMPT_DIED, DEATH_RIVAL};
    rig_pass(2);
    look("verdict-failed");
    assert_int_equal(faults, 0);
}

static void walk_match(void) {
    client_say(friend->client,
               "Has anybody seen a mouse? I have been hungry for a long while now.");
    rig_frames(90);
    look("match");
    visit("Event log", "log");
    tap("Event log");
    tap_key(SDL_SCANCODE_F3);
    look("stats");
    tap_key(SDL_SCANCODE_F3);
    visit("Chat", "chat");
    tap("Close");
    doctor = fill_results;
    look("results");
    doctor = take_a_bounty;
    look("bounty");
    doctor = NULL;
    rig_until(app->play.scene->death.seconds_ago > 0.6F);
    look("death");
    visit("Menu", "menu");
    visit("Players", "players");
    tap("Back");
    tap("Spectate");
    rig_until(app->play.scene->spectating && app->play.scene->watched && !app->play.scene->own);
    look("death-watching");
    rig_until(app->play.scene->death.cause == DEATH_NONE || app->play.scene->death.seconds_ago > 9);
    look("watching");
}

TEST(the_online_screens_fit) {
    char address[INVITE_TEXT_SIZE];
    audit_start("");
    bring_friend("", "");
    tap("Join a game");
    visit("Connect", "message");
    tap("OK");
    SDL_SetClipboardText(invite_format(&invite, address));
    tap("Paste");
    tap("Connect");
    rig_until(rig_widget("quick") && leaderboards_asked == EDITION_NEWEST * MODE_COUNT);
    look("lobby");
    visit_tab("Rooms", 0.4F, "leaderboard");
    tap("Back");
    rig_until(rig_shows(" ms"));
    look("join");
    tap("Server");
    rig_before_frame = NULL;
    visit("Quick play", "connecting");
    rig_before_frame = run_server;
    rig_until(rig_is_on("Match") && app->play.scene->own);
    walk_match();
    assert_int_equal(faults, 0);
}

TEST(a_community_fits) {
    hub = (MockHub){.extra_servers = 4, .sentence = "Every server is full just now."};
    hub_url = MOCK_HUB_URL;
    audit_start("");
    visit("Play online", "add-community");
    SDL_SetClipboardText(MOCK_HUB_URL);
    tap("Paste");
    hub.holds_answers = true;
    visit("Add", "asking");
    mock_hub_let_go();
    rig_until(rig_shows(" ms"));
    look("servers");
    tap("Back");
    visit("Join a game", "join-communities");
    tap("Back");
    hub.refusal = 503;
    visit("Play online", "waiting-for-a-seat");
    hub.refusal = 0;
    rig_until(rig_is_on("Match"));
    hub.refusal = 503;
    server_shut_down(server, NULL);
    rig_until(rig_is_on("Moving"));
    look("moving");
    assert_int_equal(faults, 0);
}

static void crowd_the_lobby(Scene *scene) {
    static SceneLobby lobby;
    lobby = *scene->lobby;
    scene->lobby = &lobby;
    for (uint32_t i = lobby.entrant_count; i < 7; i++) {
        lobby.entrants[lobby.entrant_count++] =
            (SceneEntrant){{900 + i, (uint8_t)i, .name = "Wilhelmina the Long"}, i % 2, i == 6};
    }
}

static void take_a_vote(Scene *scene) {
    fill_results(scene);
    scene->ballot = (SceneBallot){{MODE_SURVIVAL, MODE_WAVES, MODE_HUNT}, {12, 3}, 3, 1, 1};
}

static void assert_menu_needs_no_scrolling(void) {
    int width, height;
    SDL_GetWindowSize(app->window.handle, &width, &height);
    rig_resize(568, 360);
    assert_near(app->ui.list_frame.h, app->stack.top->page.body_height, 0.5);
    rig_resize(width, height);
}

static void walk_series(void) {
    tap("Start now");
    rig_until(rig_is_on("Match") && rig_shows("2"));
    look("party-countdown");
    rig_until(app->play.scene->results.top_count > 0);
    look("party-results");
    visit("Menu", "party-menu");
    assert_menu_needs_no_scrolling();
    tap("Players");
    rig_until(rig_widget("Moderate"));
    look("players-moderator");
    visit("Moderate", "moderate");
    tap("Back");
    tap("Back");
    tap("End the series");
    tap("End it");
    rig_until(rig_is_on("Podium"));
    look("party-podium");
    tap("To the lobby");
}

TEST(a_party_fits) {
    settings.rules.round_seconds = 1;
    settings.rules.bots = 6;
    text_copy(settings.motd, CHAT_SIZE, "Welcome to the den! The finals are on Friday at eight.");
    server_reconfigure(server, &settings);
    audit_start("");
    moderator = app->profile.identity.public_key;
    servers_remember(&app->notices, &invite, "");
    visit("Play with friends", "friends");
    tap("Start a party");
    rig_until(rig_is_on("Lobby"));
    look("party-alone");
    tap("Choose your name");
    look("party-name");
    tap("Back");
    bring_friend_to_party(app->play.scene->lobby->code);
    client_set_ready(friend->client, true);
    rig_until(rig_shows("1 of 2"));
    doctor = crowd_the_lobby;
    look("party");
    doctor = NULL;
    rig_frames(2);
    tap("Warm up");
    tap("Hello!");
    rig_frames(20);
    look("warm-up");
    rig_frames(150);
    tap("Back to the lobby");
    walk_series();

    server_shut_down(server, NULL);
    rig_until(rig_is_on("Waiting"));
    look("waiting");
    assert_int_equal(faults, 0);
}

TEST(a_guests_lobby_and_a_vote_fit) {
    static const Invite INVITE = {"192.0.2.7", 7287, "3f9a0c113f9a0c113f9a0c113f9a0c11"};
    settings.terms.start = START_LEADER;
    server_reconfigure(server, &settings);
    audit_start("");
    bring_friend("", "");
    hosted_invite = &INVITE;
    match_screen_join(&app->screens, &(JoinPlan){.invite = invite});
    rig_until(rig_is_on("Lobby"));
    look("party-guest");
    visit("Invite friends", "invite");
    hosted_invite = NULL;
    client_start_series(friend->client);
    rig_until(rig_is_on("Match") && !scene_is_warm_up(app->play.scene) &&
              app->play.scene->top_count);
    doctor = take_a_vote;
    look("vote");
    assert_int_equal(faults, 0);
}

TEST(a_browser_plays_at_home_and_can_move_its_player) {
    in_browser = true;
    audit_start("");
    look("title-browser");
    visit("Settings", "settings-browser");
    tap("Export player");
    assert_true(exports == 1 && imports == 0);
    tap("Import player");
    assert_true(exports == 1 && imports == 1);
    tap("Back");
    tap("Join a game");
    assert_on("Server");
    tap("Back");
    tap("Play");
    rig_until(rig_is_on("Match"));
    assert_int_equal(server_counters(server).players, 1);
    assert_int_equal(faults, 0);
}

TEST(play_asks_for_the_password_of_a_locked_home) {
    in_browser = home_has_password = true;
    audit_start("");
    tap("Play");
    assert_on("Server");
    assert_non_null(rig_widget("Password"));
    assert_null(app->play.link);
}

static uint32_t count_screens_in_source(void) {
    glob_t files;
    uint32_t count = 0;
    assert_int_equal(glob(SCREEN_SOURCES, 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        size_t size;
        char *text = file_read(files.gl_pathv[i], 1 << 20, &size, &(Error){0});
        for (const char *at = text; (at = strstr(at, "const Screen ")) != NULL; at++) {
            count += at[strlen("const Screen ")] != '*';
        }
        free(text);
    }
    globfree(&files);
    return count;
}

TEST(the_walks_have_seen_every_screen) {
    assert_int_equal(audit_screens_seen(), count_screens_in_source());
}

static void update_careless(ScreenContext *context, void *state) {
    (void)state;
    ui_button(context->ui, (Rect){100, 100, 200, 30}, "Low");
}

TEST(the_audit_finds_a_careless_screen) {
    static const Screen CARELESS = {.update = update_careless};
    audit_start("");
    stack_push(&app->stack, &CARELESS);
    assert_int_equal(audit_screen("meant-to-fail"), 9);
}

static void drag(Point from, Point by) {
    send_finger(SDL_FINGERDOWN, 1, from);
    send_finger(SDL_FINGERMOTION, 1, point_plus(from, by));
    rig_settle();
    send_finger(SDL_FINGERUP, 1, point_plus(from, by));
    rig_settle();
}

TEST(a_finger_scrolls_a_page_without_moving_the_slider_under_it) {
    audit_start("");
    rig_resize(844, 390);
    tap("Settings");
    Rect music = rig_widget("Music")->rect;
    drag(right_of(music, 110), (Point){2, -100});
    assert_near(rig_widget("Music")->rect.y, music.y - 100, 1);
    assert_int_equal(app->profile.settings.music_volume, 50);

    drag(right_of(rig_widget("Music")->rect, 200), (Point){150, 30});
    assert_near(rig_widget("Music")->rect.y, music.y - 100, 1);
    assert_int_equal(app->profile.settings.music_volume, 100);

    SDL_PushEvent(&(SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .preciseY = 5}});
    rig_settle();
    assert_near(rig_widget("Music")->rect.y, music.y, 1);
}

static void fill_feed(Scene *scene) {
    static FeedLine lines[30];
    scene->feed = lines;
    scene->feed_count = 30;
}

TEST(a_finger_drags_the_log_and_not_the_snake_under_it) {
    audit_start("--solo --seed 1");
    doctor = fill_feed;
    tap("Event log");
    drag(rect_center(rig_widget("Log lines")->rect), (Point){0, 90});
    assert_int_equal(app->hud_options.log_scroll, 3);
    assert_int_equal(app->input.steers, 0);
}

TEST(the_keyboard_comes_at_a_tap_and_leaves_its_field_in_sight) {
    in_browser = true;
    typed_in_browser = NULL;
    audit_start("");
    rig_resize(844, 390);
    tap("Settings");
    assert_null(typed_in_browser);
    tap("Name");
    assert_string_equal(app->profile.settings.name, "A name that is far t");
    tap("Back");
    tap("Play");
    rig_until(rig_is_on("Match"));
    typed_in_browser = NULL;
    audit_insets.bottom = 200;
    tap("Chat");
    assert_non_null(typed_in_browser);
    assert_true(rect_bottom(rig_widget("Message")->rect) < app->ui.bounds.h * 190 / 390);
}

TEST(the_systems_field_is_cut_off_where_its_row_scrolls_away) {
    in_browser = true;
    audit_start("");
    rig_resize(844, 390);
    tap("Settings");
    tap("Name");
    assert_near(system_field.cut_above + system_field.cut_below, 0, 0.001);
    SDL_PushEvent(&(SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .preciseY = -3}});
    rig_settle();
    assert_near(system_field.cut_above, 1, 0.001);
    assert_near(system_field.cut_below, 0, 0.001);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAYOUT_TEST(the_menus_fit),
        LAYOUT_TEST(a_solo_run_and_its_replay_fit),
        LAYOUT_TEST(the_end_of_a_run_fits),
        LAYOUT_TEST(the_lessons_fit),
        LAYOUT_TEST(the_online_screens_fit),
        LAYOUT_TEST(a_community_fits),
        LAYOUT_TEST(a_party_fits),
        LAYOUT_TEST(a_guests_lobby_and_a_vote_fit),
        LAYOUT_TEST(a_browser_plays_at_home_and_can_move_its_player),
        LAYOUT_TEST(play_asks_for_the_password_of_a_locked_home),
        cmocka_unit_test(the_walks_have_seen_every_screen),
        LAYOUT_TEST(the_audit_finds_a_careless_screen),
        LAYOUT_TEST(a_finger_scrolls_a_page_without_moving_the_slider_under_it),
        LAYOUT_TEST(a_finger_drags_the_log_and_not_the_snake_under_it),
        LAYOUT_TEST(the_keyboard_comes_at_a_tap_and_leaves_its_field_in_sight),
        LAYOUT_TEST(the_systems_field_is_cut_off_where_its_row_scrolls_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
