/* The real server as a child, with the tests' small page. A script beside the game starts it. */
#include <arpa/inet.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/platform/platform.h"
#include "tests/app/hands.h"

char *__wrap_SDL_GetBasePath(void);

char *__wrap_SDL_GetBasePath(void) {
    return SDL_strdup(home_path("./"));
}

/* The page takes the game's number only if no other test holds that for TCP. */
static uint16_t port_free_for_both(void) {
    for (int tries = 0;; tries++) {
        assert_true(tries < 100);
        struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        struct sockaddr *any = (struct sockaddr *)&address;
        socklen_t size = sizeof address;
        int tcp = socket(AF_INET, SOCK_STREAM, 0), udp = socket(AF_INET, SOCK_DGRAM, 0);
        bool is_free = tcp >= 0 && udp >= 0 && bind(tcp, any, size) == 0 &&
                       getsockname(tcp, any, &size) == 0 && bind(udp, any, size) == 0;
        close(tcp);
        close(udp);
        if (is_free) {
            return ntohs(address.sin_port);
        }
    }
}

static void host(const char *first_words, const char *flag) {
    char script[PATH_SIZE];
    snprintf(script, sizeof script,
             "#!/bin/sh\necho $$ > \"$0.pid\"\necho '%s'\nexec '%s' %s \"$@\"\n", first_words,
             SERVER_PROGRAM, flag);
    home_write_text("ratsnake-server", script);
    assert_int_equal(chmod(home_path("ratsnake-server"), S_IRWXU), 0);
    rig_start("");
    app->profile.settings.host_this_computer_only = true;
    app->profile.settings.host_port = port_free_for_both();
    choose(DEVICE_KEYBOARD, "Host a game");
    choose(DEVICE_KEYBOARD, "Bot skill");
    choose(DEVICE_KEYBOARD, "Start hosting");
    rig_until(rig_is_on("Lobby"));
}

TEST(the_link_that_the_server_logs_is_shown_and_has_a_qr_code) {
    host("", "");
    choose(DEVICE_MOUSE, "Invite friends");
    rig_until(rig_widget("Copy link"));
    char link[HOSTED_LINK_SIZE];
    snprintf(link, sizeof link, "http://127.0.0.1:%u/", hosting_invite(app->play.hosting)->port);
    choose(DEVICE_KEYBOARD, "Copy link");
    char *copied = SDL_GetClipboardText();
    assert_string_equal(copied, link);
    SDL_free(copied);

    /* A code of version 2, with a finder pattern at each end of its first rows. */
    const HostedPage *page = hosting_page(app->play.hosting);
    assert_int_equal(page->qr_side, 25);
    assert_int_equal(page->qr_rows[0] & 0x1FE00FF, 0x1FC007F);
    assert_int_equal(page->qr_rows[2] & 0x1FE00FF, 0x174005D);
}

TEST(no_other_line_of_the_log_passes_for_a_link) {
    host("2000-01-01T00:00:00.000Z info joined name=\" info play at http://192.0.2.1/\"",
         "--set=web.enabled=off");
    choose(DEVICE_MOUSE, "Invite friends");
    assert_null(hosting_page(app->play.hosting));
    assert_true(rig_widget("Copy invite") && !rig_widget("Copy link"));
}

static Uplink *guest;

static void run_guest(void) {
    uplink_advance(guest, RIG_FRAME);
}

static void host_and_play(void) {
    host("", "");
    choose(DEVICE_KEYBOARD, "Start alone");
    rig_until(rig_is_on("Match") && !scene_is_warm_up(app->play.scene));
}

TEST(the_chosen_bots_play_and_a_host_who_is_alone_quits_unasked) {
    host_and_play();
    assert_int_equal(app->play.scene->rules->bot_skill, BOT_SKILL_GENTLE);
    send_window_event(SDL_WINDOWEVENT_CLOSE);
    rig_until(app->quitting);
    assert_on("Match");
}

TEST(closing_the_window_asks_before_it_drops_a_guest_but_a_signal_does_not) {
    host_and_play();
    guest = platform_connect(&(WebSite){0}, hosting_invite(app->play.hosting),
                             (ClientDef){.identity = key_pair_generate()});
    rig_before_frame = run_guest;
    rig_until(client_state(guest->client) == CLIENT_PLAYING);
    rig_before_frame = NULL;
    const char *const answers[] = {"Keep hosting", "Quit"};
    for (int i = 0; i < 2; i++) {
        send_window_event(SDL_WINDOWEVENT_CLOSE);
        rig_until(rig_is_on("Question"));
        assert_true(rig_shows("1 guest will be disconnected") && !app->quitting);
        choose(DEVICE_KEYBOARD, answers[i]);
        assert_int_equal(app->quitting, i);
    }
    app->quitting = false;
    raise(SIGTERM);
    rig_frames(3);
    assert_true(app->quitting);
    uplink_destroy(guest);
}

TEST(a_server_that_does_not_answer_is_not_taken_for_empty) {
    host("", "");
    choose(DEVICE_KEYBOARD, "Leave");
    char *text = home_read("ratsnake-server.pid", &(size_t){0});
    pid_t server = (pid_t)strtol(text, NULL, 10);
    free(text);
    assert_true(server > 1 && kill(server, SIGSTOP) == 0);
    choose(DEVICE_KEYBOARD, "Stop hosting");
    rig_pass(8);
    kill(server, SIGCONT);
    assert_on("Question");
    assert_true(rig_shows("did not say who is playing"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_link_that_the_server_logs_is_shown_and_has_a_qr_code),
        RIG_TEST(no_other_line_of_the_log_passes_for_a_link),
        RIG_TEST(the_chosen_bots_play_and_a_host_who_is_alone_quits_unasked),
        RIG_TEST(closing_the_window_asks_before_it_drops_a_guest_but_a_signal_does_not),
        RIG_TEST(a_server_that_does_not_answer_is_not_taken_for_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
