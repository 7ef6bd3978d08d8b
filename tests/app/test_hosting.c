/* The real server as a child, with the tests' small page. A script beside the game starts it. */
#include <sys/stat.h>

#include "tests/app/hands.h"

char *__wrap_SDL_GetBasePath(void);

char *__wrap_SDL_GetBasePath(void) {
    return SDL_strdup(home_path("./"));
}

static void host(const char *first_words, const char *flag) {
    char script[PATH_SIZE];
    snprintf(script, sizeof script, "#!/bin/sh\necho '%s'\nexec '%s' %s \"$@\"\n", first_words,
             SERVER_PROGRAM, flag);
    home_write_text("ratsnake-server", script);
    assert_int_equal(chmod(home_path("ratsnake-server"), S_IRWXU), 0);
    rig_start("");
    app->profile.settings.host_this_computer_only = true;
    app->profile.settings.host_port = 0;
    choose(DEVICE_KEYBOARD, "Host a game");
    choose(DEVICE_KEYBOARD, "Start hosting");
    rig_until(rig_widget("Copy invite"));
}

TEST(the_link_that_the_server_logs_is_shown_and_has_a_qr_code) {
    host("", "");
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
    assert_null(hosting_page(app->play.hosting));
    assert_null(rig_widget("Copy link"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_link_that_the_server_logs_is_shown_and_has_a_qr_code),
        RIG_TEST(no_other_line_of_the_log_passes_for_a_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
