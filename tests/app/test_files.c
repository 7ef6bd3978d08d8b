/* The player's files. The samples of tests/formats are never written again. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/app/store/profile.h"
#include "client/app/store/saves.h"
#include "client/app/store/servers.h"
#include "client/app/store/settings.h"
#include "client/link/memory_uplink.h"
#include "proto/skin_numbers.h"
#include "tests/app/home.h"

#define SETTINGS "config/ratsnake/settings.ini"
#define SAVE "data/ratsnake/waves.save"

static Notices notices;

static int set_up(void **state) {
    home_set_up(state);
    notices = (Notices){0};
    return 0;
}

static void expect_notice(const char *words) {
    assert_int_equal(notices.count, 1);
    if (!strstr(notices.items[0].text, words)) {
        fail_msg("\"%s\" does not say \"%s\"", notices.items[0].text, words);
    }
}

static void expect_file(const char *name, const void *bytes, size_t size) {
    size_t found_size;
    char *found = home_read(name, &found_size);
    assert_int_equal(found_size, size);
    assert_memory_equal(found, bytes, size);
    free(found);
}

TEST(any_name_and_any_key_survive_saving) {
    const char *const names[] = {" spaced ", "a ; b # c", "\"quoted\"",      "it's \"x\" ;",
                                 "[蛇]=",    "",          "\"Ace\" 'Bo' #1", "\"Ace\" # 'Bo' ;"};
    PlayerSettings settings = settings_default();
    for (size_t i = 0; i < SDL_arraysize(names); i++) {
        strcpy(settings.name, names[i]);
        settings_save(&notices, &settings);
        assert_string_equal(settings_load(&notices).name, names[i]);
    }
    for (SDL_Scancode key = SDL_SCANCODE_Z; key <= SDL_SCANCODE_KP_PERIOD; key++) {
        if (key_can_be_bound(key)) {
            bindings_assign(&settings.bindings, key % ACTION_COUNT, key % 3 % 2, key);
            settings_save(&notices, &settings);
            PlayerSettings loaded = settings_load(&notices);
            assert_true(settings_equal(&loaded, &settings));
        }
    }
    assert_int_equal(notices.count, 0);
}

TEST(a_key_that_is_taken_swaps_with_the_old_one) {
    Bindings bindings = bindings_default();
    bindings_assign(&bindings, ACTION_UP, 0, SDL_SCANCODE_Q);
    assert_int_equal(bindings_action(&bindings, SDL_SCANCODE_Q), ACTION_UP);
    assert_int_equal(bindings_action(&bindings, SDL_SCANCODE_W), ACTION_TURN_LEFT);
}

TEST(settings_read_the_same_however_an_editor_saved_them) {
    home_write_text(SETTINGS, "\xEF\xBB\xBF[Player]\r\n  NAME = \"Ada\"\r\n[display]\r\n"
                              "\tfull_screen=Yes ; big\r\n[KEYS]\r\nUp = i");
    PlayerSettings settings = settings_load(&notices);
    assert_string_equal(settings.name, "Ada");
    assert_true(settings.full_screen);
    assert_int_equal(settings.bindings.keys[ACTION_UP][0], SDL_SCANCODE_I);
    assert_int_equal(notices.count, 0);
}

TEST(damaged_settings_are_set_aside_and_reported_and_their_good_lines_kept) {
    const char *text = "[sound]\neffects = loud\nmusic = 15\n";
    home_write_text(SETTINGS, text);
    PlayerSettings settings = settings_load(&notices);
    assert_int_equal(settings.music_volume, 15);
    assert_int_equal(settings.effects_volume, settings_default().effects_volume);
    expect_notice("settings.ini:2: sound.effects");
    expect_file(SETTINGS ".damaged-1", text, strlen(text));

    assert_int_equal(settings_load(&notices).music_volume, 15);
    assert_int_equal(notices.count, 1);
}

TEST(a_second_damaged_file_does_not_replace_the_first) {
    home_write(SETTINGS, "\0\xFF\1", 3);
    settings_load(&notices);
    home_write_text(SETTINGS, "[file]\nformat = 2\n");
    settings_load(&notices);
    expect_file(SETTINGS ".damaged-1", "\0\xFF\1", 3);
    assert_true(file_exists(home_path(SETTINGS ".damaged-2")));
    assert_non_null(strstr(notices.items[1].text, "newer release"));
}

TEST(a_folder_that_cannot_be_made_is_a_notice) {
    home_write_text("file", "");
    setenv("XDG_CONFIG_HOME", home_path("file"), 1);
    PlayerSettings settings = settings_load(&notices);
    settings_save(&notices, &settings);
    expect_notice("Could not save");
}

TEST(without_an_absolute_xdg_path_files_go_under_the_home_directory) {
    setenv("HOME", "/home/ada", 1);
    setenv("XDG_CONFIG_HOME", "relative", 1);
    unsetenv("XDG_DATA_HOME");
    char place[PLACE_SIZE];
    assert_true(storage_place((StoredFile){FOLDER_CONFIG, "a"}, place, &(Error){0}));
    assert_string_equal(place, "/home/ada/.config/ratsnake/a");
    assert_true(storage_place((StoredFile){FOLDER_DATA, "b"}, place, &(Error){0}));
    assert_string_equal(place, "/home/ada/.local/share/ratsnake/b");
}

TEST(the_identity_is_made_once_and_kept_private) {
    KeyPair first = identity_load(&notices);
    KeyPair second = identity_load(&notices);
    assert_memory_equal(first.secret, second.secret, KEY_SIZE);
    struct stat status;
    assert_int_equal(stat(home_path("data/ratsnake/identity.key"), &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
}

TEST(a_damaged_identity_is_set_aside) {
    home_write_text("data/ratsnake/identity.key", "12ab");
    identity_load(&notices);
    expect_notice("identity.key.damaged-1");
    expect_file("data/ratsnake/identity.key.damaged-1", "12ab", 4);
    assert_true(file_exists(home_path("data/ratsnake/identity.key")));
}

TEST(a_full_list_of_runs_drops_its_oldest_that_is_no_high_score) {
    static char text[RUNS_MAX * 48];
    size_t length = 0;
    for (int i = 0; i < RUNS_MAX; i++) {
        length += (size_t)sprintf(text + length, "[run]\nedition = 2\nscore = %d\n", 1000 - i);
    }
    home_write_text("data/ratsnake/runs.ini", text);
    Runs runs;
    runs_add(&notices, &runs, &(RunSummary){.edition = 2, .score = 5});
    runs_load(&notices, &runs);
    assert_int_equal(runs.count, RUNS_MAX);
    assert_int_equal(runs_ranked(&runs, 0, 0, 10)->score, 991);
    assert_int_equal(runs_ranked(&runs, 0, 0, 11)->score, 989);
    assert_int_equal(runs.items[RUNS_MAX - 1].score, 5);
    assert_null(runs_ranked(&runs, MODE_WAVES, 0, 1));
}

TEST(recent_servers_make_way_and_favourites_stay_with_their_key) {
    Invite favourite = {"den.example", 1, "0123456789abcdef0123456789abcdef"};
    servers_set_favourite(&notices, &favourite, true);
    servers_remember(&notices, &(Invite){"DEN.example", 1, ""}, "The Den");
    for (uint16_t port = 2; port < 15; port++) {
        servers_remember(&notices, &(Invite){"other.example", port, ""}, "");
    }
    KnownServers known;
    servers_load(&notices, &known);
    assert_int_equal(known.count, RECENT_SERVERS_MAX + 1);
    assert_string_equal(known.items[0].invite, "other.example:14");
    const KnownServer *last = &known.items[RECENT_SERVERS_MAX];
    assert_string_equal(last->invite, "den.example:1/0123456789abcdef0123456789abcdef");
    assert_string_equal(last->name, "The Den");
}

static void expect_save_set_aside(const char *bytes, size_t size) {
    notices = (Notices){0};
    home_write(SAVE, bytes, size);
    assert_null(save_read(&notices, MODE_WAVES).bytes);
    expect_notice("waves.save.damaged-1");
    expect_file(SAVE ".damaged-1", bytes, size);
    assert_false(file_exists(home_path(SAVE)));
    remove(home_path(SAVE ".damaged-1"));
}

TEST(a_save_that_is_cut_or_altered_anywhere_is_set_aside) {
    save_write(&notices, &(Save){{.mode = MODE_WAVES, .edition = 2}, (uint8_t[]){1, 2, 3}, 3});
    size_t size;
    char *bytes = home_read(SAVE, &size);
    for (size_t at = 0; at < size; at += 3) {
        expect_save_set_aside(bytes, at);
        bytes[at] ^= 1;
        expect_save_set_aside(bytes, size);
        bytes[at] ^= 1;
    }
    free(bytes);
}

TEST(the_stored_settings_of_format_1_still_read) {
    home_copy_sample("settings-v1.ini", SETTINGS);
    PlayerSettings settings = settings_load(&notices);
    assert_int_equal(notices.count, 0);
    assert_string_equal(settings.name, "Zoë ; 蛇");
    assert_int_equal(settings.skin, 12);
    assert_int_equal(settings.dead_zone, 35);
    assert_int_equal(settings.solo_mode, MODE_WAVES);
    assert_int_equal(settings.solo_bots[MODE_WAVES], 3);
    assert_true(settings.reduced_motion && settings.learned[HINT_STEERING]);
    assert_int_equal(settings.bindings.keys[ACTION_CHAT][0], SDL_SCANCODE_SEMICOLON);
    assert_int_equal(settings.bindings.keys[ACTION_MENU][1], SDL_SCANCODE_UNKNOWN);
}

TEST(the_stored_settings_of_release_1_1_still_read) {
    home_copy_sample("settings-v1-skills.ini", SETTINGS);
    PlayerSettings settings = settings_load(&notices);
    assert_int_equal(notices.count, 0);
    assert_true(settings.skin == EARNED_SKIN_FIRST + 1 && settings.level == 41);
    assert_true(!settings.follow_pointer && settings.solo_skill == 3 && settings.host_skill == 1);
    for (Hint hint = 0; hint <= HINT_BOUNTIES; hint++) {
        assert_int_equal(settings.learned[hint], hint >= HINT_FAST_MICE);
    }
}

TEST(the_stored_identity_of_format_1_still_reads) {
    home_copy_sample("identity-v1.key", "data/ratsnake/identity.key");
    KeyPair identity = identity_load(&notices);
    char fingerprint[FINGERPRINT_TEXT_SIZE];
    assert_string_equal(key_fingerprint(&identity.public_key, fingerprint),
                        "21cb386c5715f2357524d0604a2c39b2");
}

TEST(the_stored_lists_of_format_1_still_read) {
    home_copy_sample("runs-v1.ini", "data/ratsnake/runs.ini");
    home_copy_sample("servers-v1.ini", "config/ratsnake/servers.ini");
    Runs runs;
    KnownServers known;
    runs_load(&notices, &runs);
    servers_load(&notices, &known);
    assert_int_equal(notices.count, 0);
    assert_int_equal(runs.count, 2);
    const RunSummary *run = &runs.items[0];
    assert_true(run->mode == MODE_WAVES && run->difficulty == DIFFICULTY_HARD && run->wave == 6);
    assert_true(run->score == 1840 && run->length == 1260 && run->cause == DEATH_MUSHROOM);
    assert_true(runs.items[1].given_up && run->edition == 1 && runs.items[1].edition == 1);
    assert_true(known.count == 2 && known.items[1].favourite);
    assert_string_equal(known.items[1].name, "The Den");
}

TEST(the_stored_save_of_format_1_still_resumes) {
    home_copy_sample("solo-v1.save", SAVE);
    Save save = save_read(&notices, MODE_WAVES);
    assert_non_null(save.bytes);
    const RunSummary *run = &save.summary;
    assert_true(run->difficulty == DIFFICULTY_NORMAL && run->bots == 2 && run->wave == 3);
    assert_int_equal(run->edition, 1);
    assert_true(run->score == 2601 && run->length == 1290 && run->seconds == 75);

    SoloDef def = {.rules = rules_default(),
                   .client = {.identity = key_pair_generate()},
                   .saved = save.bytes,
                   .saved_size = save.size};
    Uplink *solo = memory_uplink_create(&def, &(Error){0});
    assert_non_null(solo);
    const View *view = &client_newest_snapshot(solo->client)->view;
    assert_true(view->round.wave == 3 && view->round.lives == 2 && view->self.score == 2601);
    assert_int_equal(view->round.elapsed_ticks / TICKS_PER_SECOND, 75);
    assert_int_equal(view->snake_count, 3);
    assert_near(fixed_round(view_find_snake(view, view->self.snake)->length), 1290, 1);
    uplink_destroy(solo);
    free(save.bytes);
}

TEST(a_best_score_counts_within_its_edition) {
    home_copy_sample("runs-v1.ini", "data/ratsnake/runs.ini");
    Runs runs;
    RunSummary run = {.mode = MODE_WAVES, .difficulty = DIFFICULTY_HARD, .edition = 2, .score = 7};
    assert_true(runs_add(&notices, &runs, &run));
    runs_load(&notices, &runs);
    assert_int_equal(runs.count, 3);
    assert_int_equal(runs_ranked(&runs, MODE_WAVES, DIFFICULTY_HARD, 1)->score, 7);
    assert_int_equal(runs_rank(&runs, &runs.items[0]), 1);
}

TEST(the_stored_files_of_edition_2_still_read) {
    home_copy_sample("runs-v1-editions.ini", "data/ratsnake/runs.ini");
    home_copy_sample("solo-v2.save", "data/ratsnake/hunt.save");
    Runs runs;
    runs_load(&notices, &runs);
    assert_true(runs.count == 3 && runs.items[1].edition == 1 && runs.items[2].edition == 2);
    Save save = save_read(&notices, MODE_HUNT);
    assert_int_equal(notices.count, 0);
    assert_true(save.summary.edition == 2 && save.summary.bots == 2 && save.summary.score > 0);
    SoloDef def = {.rules = rules_default(),
                   .client = {.identity = key_pair_generate()},
                   .saved = save.bytes,
                   .saved_size = save.size};
    Uplink *solo = memory_uplink_create(&def, &(Error){0});
    assert_non_null(solo);
    assert_int_equal(client_newest_snapshot(solo->client)->view.self.score, save.summary.score);
    uplink_destroy(solo);
    free(save.bytes);
}

TEST(two_windows_each_write_only_what_they_changed) {
    Profile first = profile_load(&notices, NULL), second = profile_load(&notices, NULL);
    strcpy(first.settings.name, "Ada");
    bindings_assign(&first.settings.bindings, ACTION_CHAT, 0, SDL_SCANCODE_C);
    bindings_assign(&first.settings.bindings, ACTION_LOG, 0, SDL_SCANCODE_X);
    profile_save(&notices, &first);
    second.settings.learned[HINT_HUNGER] = true;
    bindings_assign(&second.settings.bindings, ACTION_UP, 0, SDL_SCANCODE_X);
    profile_save(&notices, &second);

    PlayerSettings stored = settings_load(&notices);
    assert_string_equal(stored.name, "Ada");
    assert_true(stored.learned[HINT_HUNGER]);
    assert_int_equal(stored.bindings.keys[ACTION_CHAT][0], SDL_SCANCODE_C);
    assert_int_equal(stored.bindings.keys[ACTION_UP][0], SDL_SCANCODE_X);
    assert_int_not_equal(stored.bindings.keys[ACTION_LOG][0], SDL_SCANCODE_X);
}

TEST(what_could_not_be_written_is_not_taken_for_saved) {
    Profile profile = profile_load(&notices, NULL);
    strcpy(profile.settings.name, "Ada");
    home_fill_disk(true);
    profile_save(&notices, &profile);
    bool starred = servers_set_favourite(&notices, &(Invite){"den.example", 1, ""}, true);
    home_fill_disk(false);
    assert_false(starred);
    profile_save_at_last(&notices, &profile);
    assert_string_equal(settings_load(&notices).name, "Ada");
}

static void link_to(const char *target, const char *name) {
    char path[PATH_SIZE];
    strcpy(path, home_path(target));
    assert_int_equal(symlink(path, home_path(name)), 0);
}

static mode_t mode_of(const char *name) {
    struct stat status;
    assert_int_equal(lstat(home_path(name), &status), 0);
    return status.st_mode;
}

TEST(a_linked_file_is_written_through_its_link_even_after_damage) {
    const char *const texts[] = {"[sound]\nmusic = 15\n", "[sound]\nmusic = 15\neffects = loud\n"};
    home_write_text("dotfile", "");
    link_to("dotfile", SETTINGS);
    for (size_t i = 0; i < 2; i++) {
        home_write_text("dotfile", texts[i]);
        Profile profile = profile_load(&notices, NULL);
        strcpy(profile.settings.name, "Ada");
        profile_save(&notices, &profile);
        assert_true(S_ISLNK(mode_of(SETTINGS)));
        char *text = home_read("dotfile", &(size_t){0});
        assert_true(strstr(text, "name = Ada") && strstr(text, "music = 15"));
        free(text);
    }
    expect_file(SETTINGS ".damaged-1", texts[1], strlen(texts[1]));
}

TEST(a_linked_save_keeps_its_link_when_the_run_ends) {
    home_write_text("synced", "a run");
    link_to("synced", SAVE);
    save_remove(&notices, MODE_WAVES);
    assert_false(file_exists(home_path("synced")));
    assert_true(
        save_write(&notices, &(Save){{.mode = MODE_WAVES, .edition = 2}, (uint8_t[]){1}, 1}));
    assert_true(file_exists(home_path("synced")));
}

TEST(the_players_folders_are_private) {
    Profile profile = profile_load(&notices, NULL);
    settings_save(&notices, &profile.settings);
    assert_int_equal(mode_of("config/ratsnake") & 0777, 0700);
    assert_int_equal(mode_of("data/ratsnake") & 0777, 0700);
}

#define FILE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, home_tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(any_name_and_any_key_survive_saving),
        FILE_TEST(a_key_that_is_taken_swaps_with_the_old_one),
        FILE_TEST(settings_read_the_same_however_an_editor_saved_them),
        FILE_TEST(damaged_settings_are_set_aside_and_reported_and_their_good_lines_kept),
        FILE_TEST(a_second_damaged_file_does_not_replace_the_first),
        FILE_TEST(a_folder_that_cannot_be_made_is_a_notice),
        FILE_TEST(without_an_absolute_xdg_path_files_go_under_the_home_directory),
        FILE_TEST(the_identity_is_made_once_and_kept_private),
        FILE_TEST(a_damaged_identity_is_set_aside),
        FILE_TEST(a_full_list_of_runs_drops_its_oldest_that_is_no_high_score),
        FILE_TEST(recent_servers_make_way_and_favourites_stay_with_their_key),
        FILE_TEST(a_save_that_is_cut_or_altered_anywhere_is_set_aside),
        FILE_TEST(the_stored_settings_of_format_1_still_read),
        FILE_TEST(the_stored_settings_of_release_1_1_still_read),
        FILE_TEST(the_stored_identity_of_format_1_still_reads),
        FILE_TEST(the_stored_lists_of_format_1_still_read),
        FILE_TEST(the_stored_save_of_format_1_still_resumes),
        FILE_TEST(a_best_score_counts_within_its_edition),
        FILE_TEST(the_stored_files_of_edition_2_still_read),
        FILE_TEST(two_windows_each_write_only_what_they_changed),
        FILE_TEST(what_could_not_be_written_is_not_taken_for_saved),
        FILE_TEST(a_linked_file_is_written_through_its_link_even_after_damage),
        FILE_TEST(a_linked_save_keeps_its_link_when_the_run_ends),
        FILE_TEST(the_players_folders_are_private),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
