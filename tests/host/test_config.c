#include <string.h>

#include "base/check.h"
#include "server/host/settings/config.h"
#include "tests/config/scratch.h"

#define ENVIRONMENT(...) ((char *const[]){__VA_ARGS__, NULL})

static Error error;

/* The result lasts until the next call. `set` is one --set, or NULL. */
static const HostConfig *load(const char *text, char *const *environment, const char *set) {
    static HostConfig kept;
    ConfigSources sources = {.path = "a.ini",
                             .text = text,
                             .text_size = strlen(text),
                             .environment = environment,
                             .overrides = &(ConfigOverride){"--set", NULL, set},
                             .override_count = set != NULL};
    HostConfig *config = config_load(&sources, &error);
    if (config == NULL) {
        return NULL;
    }
    kept = *config;
    free(config);
    return &kept;
}

static void assert_refused(const char *text, const char *message) {
    assert_null(load(text, NULL, NULL));
    assert_string_equal(error.text, message);
}

TEST(flags_beat_the_environment_which_beats_the_file) {
    const HostConfig *config = load(
        "[server]\nname = file\nport = 1\nmax_players = 1\n",
        ENVIRONMENT("RATSNAKE_SERVER_PORT=2", "RATSNAKE_SERVER_MAX_PLAYERS=2"), "server.port=3");
    assert_string_equal(config->game.name, "file");
    assert_int_equal(config->game.max_players, 2);
    assert_int_equal(config->port, 3);
}

TEST(a_file_reads_as_meant_however_it_was_typed) {
    const HostConfig *config =
        load("\xEF\xBB\xBF[Server]\r\n  NAME = \"A ; B\"\r\n\tRecord = Yes\r\n"
             "chat = FALSE ; quiet\r\n[RULES]\r\n Mode = 'Waves'\r\n",
             NULL, NULL);
    assert_string_equal(config->game.name, "A ; B");
    assert_true(config->game.terms.record && !config->game.terms.chat);
    assert_int_equal(config->game.rules.mode, MODE_WAVES);
}

TEST(a_misspelling_names_its_line_and_the_nearest_word) {
    assert_refused("[server]\n\nprot = 1",
                   "a.ini:3: unknown key prot in [server]; did you mean port?");
    assert_refused("[sever]", "a.ini:1: unknown section [sever]; did you mean [server]?");
    assert_refused("[rooms.a]", "a.ini:1: unknown section [rooms.a]; did you mean [room.NAME]?");
    assert_refused("[room.a]\npasword = x",
                   "a.ini:2: unknown key pasword in [room.a]; did you mean password?");
    assert_refused("[server]\nseats = 4",
                   "a.ini:2: unknown key seats in [server]; it belongs under [rules]");
    assert_refused("[server]\ntoken = 4",
                   "a.ini:2: unknown key token in [server]; it belongs under [admin]");
    assert_refused("[rules]\nrotation = hunt",
                   "a.ini:2: unknown key rotation in [rules]; it belongs under [server]");
    assert_refused("[room.a]\nmotd = x",
                   "a.ini:2: unknown key motd in [room.a]; it belongs under [server]");
    assert_refused("[server]\nranked = off",
                   "a.ini:2: unknown key ranked in [server]; it belongs under [room.NAME]");
    assert_refused("[hub]\nopen = on",
                   "a.ini:2: unknown key open in [hub]; it is a setting of ratsnake-hub");
    assert_refused("[room]",
                   "a.ini:1: a room needs a plain name of 1 to 31 bytes, as in [room.den]");
}

TEST(a_room_takes_the_rules_that_it_leaves_unset_wherever_they_stand) {
    const HostConfig *config =
        load("[room.My_Den]\nseats = 16\n[room.empty]\n[rules]\nseats = 4\nbots = 2\n",
             ENVIRONMENT("RATSNAKE_ROOM_MY_DEN_ROUND_SECONDS=9"), "room.v1.2.password=a=b");
    const RoomSettings *rooms = config->game.rooms;
    assert_int_equal(config->game.room_count, 3);
    assert_string_equal(rooms[0].name, "My_Den");
    assert_int_equal(rooms[0].rules.seats, 16);
    assert_int_equal(rooms[0].rules.bots, 2);
    assert_int_equal(rooms[0].rules.round_seconds, 9);
    assert_int_equal(rooms[1].rules.seats, 4);
    assert_string_equal(rooms[2].name, "v1.2");
    assert_string_equal(rooms[2].password, "a=b");
}

TEST(kubernetes_service_links_and_empty_variables_are_not_settings) {
    const HostConfig *config = load(
        "[server]\npassword = kept",
        ENVIRONMENT("RATSNAKE_SERVER_PORT=udp://192.0.2.1:9", "RATSNAKE_SERVER_SERVICE_HOST=a",
                    "RATSNAKE_SERVER_SERVICE_PORT_GAME=9", "RATSNAKE_ADMIN_PORT_9_TCP_PROTO=tcp",
                    "RATSNAKE_SERVER_PASSWORD=", "RATSNAKE_OTHER=1"),
        NULL);
    assert_int_equal(config->port, DEFAULT_PORT);
    assert_string_equal(config->game.password, "kept");
}

static void a_secret_comes_from_its_file_unless_a_later_source_gives_it(void **state) {
    const char *path = scratch_path(state, "secret");
    char text[200];
    snprintf(text, sizeof text, "[server]\npassword_file = %.50s\n[room.a]\npassword_file = %.50s",
             path, path);
    assert_true(file_write(path, "hush\r\n", 6, FILE_MODE_PRIVATE, &error));
    assert_string_equal(load(text, NULL, NULL)->game.password, "hush");
    const HostConfig *config = load(text, NULL, "server.password=loud");
    assert_string_equal(config->game.password, "loud");
    assert_string_equal(config->game.rooms[0].password, "hush");

    assert_true(file_write(path, "\n", 1, FILE_MODE_PRIVATE, &error));
    assert_null(load(text, NULL, NULL));
    assert_non_null(strstr(error.text, "is empty"));
}

static void assert_warned(const HostConfig *config, const char *message, const char *names) {
    assert_non_null(config);
    assert_int_equal(config->warning_count, 1);
    assert_non_null(strstr(config->warnings[0].message, message));
    assert_string_equal(config->warnings[0].names, names);
}

TEST(a_secret_that_reads_as_a_comment_is_refused) {
    static const char *const texts[] = {"[server]\npassword = ;k3Vq9x",
                                        "[room.a]\nPassword =\t;k3Vq9x", "[admin]\ntoken = ;k3Vq9x",
                                        "[server]\npassword_file = ;k3Vq9x"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_null(load(texts[i], NULL, NULL));
        assert_non_null(strstr(error.text, "a.ini:2: "));
        assert_non_null(strstr(error.text, "in quotes"));
        assert_null(strstr(error.text, "k3Vq9x"));
    }
    assert_string_equal(load("[server]\npassword = ; none", NULL, NULL)->game.password, "");
    assert_string_equal(load("[server]\npassword = \";k3\"", NULL, NULL)->game.password, ";k3");
    assert_int_equal(load("[server]\nport = 1 ;note", NULL, NULL)->warning_count, 0);
}

TEST(a_value_that_may_not_mean_what_it_seems_to_is_warned_of) {
    assert_warned(load("[server]\npassword = k3 ;Vq", NULL, NULL), "comment", "password (line 2)");
    assert_warned(load("[server]\nname = ;-)", NULL, NULL), "comment", "name (line 2)");
    assert_warned(
        load("", ENVIRONMENT("RATSNAKE_ADMIN_TOKEN=\"a\"", "RATSNAKE_ROOM_A_PASSWORD='b'"), NULL),
        "quotes are part", "admin.token room.a.password");
    assert_warned(load("[server]\npassword = “a”", NULL, NULL), "quotes", "server.password");
    assert_warned(load("", ENVIRONMENT("RATSNAKE_SERVER_PASSWORD=a\r"), NULL), "line end",
                  "server.password");
    assert_warned(load("[server]\ndata_dir = $HOME/a", NULL, NULL), "expanded", "server.data_dir");
    assert_warned(load("[server]\ndata_dir = $STATE_DIRECTORY", NULL, NULL), "expanded",
                  "server.data_dir");
    assert_int_equal(load("[server]\npassword = $K3Vq9x", NULL, NULL)->warning_count, 0);
    assert_warned(load("[server]\npassword = ********", NULL, NULL), "stars", "server.password");
}

TEST(seats_that_were_asked_for_and_cannot_be_had_are_warned_of) {
    assert_warned(load("[rules]\nmode = waves\nseats = 16", NULL, NULL), "fewer seats",
                  "rules.seats (8 in waves)");
    assert_warned(load("[rules]\nseats = 9\n[room.a]\nmode = waves", NULL, NULL), "fewer seats",
                  "room.a.seats (8 in waves)");
    assert_int_equal(load("[rules]\nmode = waves", NULL, NULL)->warning_count, 0);
}

static void every_path_may_start_at_the_home_folder(void **state) {
    char home[64];
    snprintf(home, sizeof home, "HOME=%s", ((Scratch *)*state)->folder);
    assert_true(file_write(scratch_path(state, "secret"), "hush", 4, FILE_MODE_PRIVATE, &error));
    const char *text = "[server]\ndata_dir = ~/snakes\npassword_file = ~/secret\n"
                       "[admin]\ntoken_file = ~/secret\n[room.a]\npassword_file = ~/secret";
    assert_true(
        file_write(scratch_path(state, "a.ini"), text, strlen(text), FILE_MODE_PRIVATE, &error));
    HostConfig *config = config_load(
        &(ConfigSources){.environment = ENVIRONMENT(home, "RATSNAKE_CONFIG=~/a.ini")}, &error);
    assert_non_null(config);
    assert_string_equal(config->data_dir, scratch_path(state, "snakes"));
    assert_string_equal(config->game.password, "hush");
    assert_string_equal(config->admin_token, "hush");
    assert_string_equal(config->game.rooms[0].password, "hush");
    free(config);
    assert_null(load("[server]\ndata_dir = ~/snakes", NULL, NULL));
}

TEST(the_web_port_follows_the_games_unless_it_is_set) {
    const HostConfig *config = load("[server]\nbind = localhost\nport = 9", NULL, NULL);
    assert_true(config->web_enabled && !config->web_port_chosen);
    assert_string_equal(config->web_bind, "127.0.0.1");
    assert_int_equal(config->web_port, 9);
    config = load("[web]\nbind = ::1\nport = 0\n[server]\nport = 9",
                  ENVIRONMENT("RATSNAKE_WEB_ENABLED=off"), NULL);
    assert_true(!config->web_enabled && config->web_port_chosen);
    assert_string_equal(config->web_bind, "::1");
    assert_int_equal(config->web_port, 0);
}

TEST(the_web_keys_take_only_addresses) {
    const HostConfig *config = load("[web]\npublic_url = https://example.org/snakes\n"
                                    "trusted_proxies = 10.0.0.0/8, ::1",
                                    NULL, NULL);
    assert_string_equal(config->public_url, "https://example.org/snakes/");
    static const char *const bad[] = {
        "web.public_url=example.org",      "web.public_url=https://",  "web.public_url=http://a/?b",
        "web.public_url=http://a/\"",      "web.bind=nowhere",         "web.port=65536",
        "web.trusted_proxies=10.0.0.0/33", "web.trusted_proxies=proxy"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_null(load("", NULL, bad[i]));
        assert_memory_equal(error.text + strlen("--set: "), bad[i], strcspn(bad[i], "="));
    }
}

static char *print(const HostConfig *config) {
    static char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    if (config != NULL) {
        config_print(config, file);
    } else {
        config_print_example(PROGRAM_SERVER, file);
    }
    fclose(file);
    return text;
}

TEST(printed_settings_mask_secrets_and_read_back_the_same) {
    char *first = print(load("[server]\nname = \"a ; b\"\npassword = hush\n[admin]\ntoken = hush\n"
                             "[room.a]\npassword = hush\nsnake_speed = 123.456",
                             NULL, NULL));
    assert_null(strstr(first, "hush"));
    assert_non_null(strstr(first, "\nsnake_speed = 123.456\n"));
    char *second = print(load(first, NULL, NULL));
    assert_string_equal(first, second);
    free(first);
    free(second);
}

TEST(the_example_is_valid_with_every_line_switched_on) {
    char *example = print(NULL);
    for (char *mark = strstr(example, "\n;"); mark != NULL; mark = strstr(mark, "\n;")) {
        mark[1] = ' ';
    }
    const HostConfig *config = load(example, NULL, NULL);
    Rules defaults = rules_of_edition(EDITION_NEWEST, MODE_HUNT);
    assert_non_null(config);
    assert_memory_equal(&config->game.rules, &defaults, sizeof defaults);
    assert_int_equal(config->game.room_count, 1);
    free(example);
}

TEST(each_room_takes_the_defaults_of_its_own_edition_and_mode) {
    const HostConfig *config = load("[rules]\nmeal_length = 55\n[room.old]\nedition = 1\n"
                                    "[room.team]\nmode = waves\n",
                                    NULL, NULL);
    const Rules *old = &config->game.rooms[0].rules;
    const Rules *team = &config->game.rooms[1].rules;
    assert_int_equal(config->game.rules.edition, EDITION_NEWEST);
    assert_int_equal(config->game.rules.rivals, RIVALS_DEADLY);
    assert_int_equal(rules_revision(old), 1);
    assert_int_equal(old->hunger_seconds, rules_default().hunger_seconds);
    assert_true(rules_have_pens(team) && team->rivals == RIVALS_GHOST);
    assert_true(old->meal_length == FIXED(55) && team->meal_length == FIXED(55));
}

static void refuse_web_key(const Option *option) {
    assert_string_equal(option->section, "server");
}

static HostConfig *load_apart(const char *text) {
    return config_load(&(ConfigSources){.text = text, .text_size = strlen(text)}, &(Error){0});
}

TEST(a_reload_keeps_the_ports_and_tells_only_of_the_keys_that_were_changed) {
    HostConfig *running = load_apart("");
    HostConfig *fresh = load_apart("[server]\nbind = 127.0.0.1\nport = 7000");
    config_keep_fixed(fresh, running, refuse_web_key);
    assert_true(fresh->port == running->port && fresh->web_port == running->web_port);
    assert_string_equal(fresh->web_bind, running->web_bind);
    free(running);
    free(fresh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reload_keeps_the_ports_and_tells_only_of_the_keys_that_were_changed),
        cmocka_unit_test(flags_beat_the_environment_which_beats_the_file),
        cmocka_unit_test(a_file_reads_as_meant_however_it_was_typed),
        cmocka_unit_test(a_misspelling_names_its_line_and_the_nearest_word),
        cmocka_unit_test(a_room_takes_the_rules_that_it_leaves_unset_wherever_they_stand),
        cmocka_unit_test(kubernetes_service_links_and_empty_variables_are_not_settings),
        FIXTURE_TEST(a_secret_comes_from_its_file_unless_a_later_source_gives_it),
        cmocka_unit_test(a_secret_that_reads_as_a_comment_is_refused),
        cmocka_unit_test(a_value_that_may_not_mean_what_it_seems_to_is_warned_of),
        cmocka_unit_test(seats_that_were_asked_for_and_cannot_be_had_are_warned_of),
        FIXTURE_TEST(every_path_may_start_at_the_home_folder),
        cmocka_unit_test(the_web_port_follows_the_games_unless_it_is_set),
        cmocka_unit_test(the_web_keys_take_only_addresses),
        cmocka_unit_test(printed_settings_mask_secrets_and_read_back_the_same),
        cmocka_unit_test(the_example_is_valid_with_every_line_switched_on),
        cmocka_unit_test(each_room_takes_the_defaults_of_its_own_edition_and_mode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
