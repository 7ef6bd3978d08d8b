#include <sqlite3.h>
#include <string.h>
#include <unistd.h>

#include "server/host/store/store.h"
#include "tests/config/scratch.h"

static Error error;

static PlayerResult person(uint8_t key, const char *name, uint32_t rank, uint32_t score) {
    PlayerResult result = {.identity = {{key}}, .rank = rank, .standing.score = score};
    result.info.is_bot = key == 0;
    snprintf(result.info.name, NAME_SIZE, "%s", name);
    return result;
}

static void save(Store *store, Mode mode, uint32_t wave, PlayerResult first, PlayerResult second) {
    first.waves = second.waves = wave;
    const PlayerResult players[] = {first, second};
    store_save_round(store,
                     &(RoundResult){"den", &(Rules){.edition = 1, .mode = (int32_t)mode},
                                    (ViewRound){.wave = wave}, players, 2, NULL, 0},
                     1000, 0);
}

static Store *reopen(Store *store, void **state) {
    store_close(store);
    store = store_open(scratch_path(state, "db"), &error);
    assert_non_null(store);
    return store;
}

static sqlite3 *execute(void **state, const char *sql) {
    sqlite3 *other;
    assert_int_equal(sqlite3_open(scratch_path(state, "db"), &other), SQLITE_OK);
    assert_int_equal(sqlite3_exec(other, sql, NULL, NULL, NULL), SQLITE_OK);
    return other;
}

static int query_number(void **state, const char *sql) {
    sqlite3 *other = execute(state, "");
    sqlite3_stmt *row;
    assert_int_equal(sqlite3_prepare_v2(other, sql, -1, &row, NULL), SQLITE_OK);
    assert_int_equal(sqlite3_step(row), SQLITE_ROW);
    int number = sqlite3_column_int(row, 0);
    sqlite3_finalize(row);
    sqlite3_close(other);
    return number;
}

static void a_leaderboard_keeps_each_identitys_best_in_each_mode(void **state) {
    const char *odd_name = "'); DROP TABLE bans;";
    Store *store = reopen(NULL, state);
    save(store, MODE_HUNT, 0, person(1, "Ada", 1, 50), person(2, "Ada", 2, 40));
    save(store, MODE_HUNT, 0, person(0, "Bot", 1, 99), person(1, odd_name, 2, 10));
    save(store, MODE_WAVES, 3, person(1, "Ada", 1, 900), person(0, "Bot", 2, 0));
    save(store, MODE_WAVES, 7, person(2, "Bo", 1, 5), person(0, "Bot", 2, 0));
    store = reopen(store, state);

    Leaderboard hunt = store_leaderboard(store, 1, MODE_HUNT);
    assert_int_equal(hunt.count, 2);
    assert_string_equal(hunt.entries[0].name, odd_name);
    assert_int_equal(hunt.entries[0].best_score, 50);
    assert_int_equal(hunt.entries[0].rounds, 2);
    assert_int_equal(hunt.entries[0].wins, 1);
    Leaderboard waves = store_leaderboard(store, 1, MODE_WAVES);
    assert_string_equal(waves.entries[0].name, "Bo");
    assert_int_equal(waves.entries[0].best_wave, 7);
    assert_int_equal(store_leaderboard(store, 1, MODE_SURVIVAL).count, 0);
    store_close(store);
}

static void a_ban_lasts_until_it_expires_or_is_lifted(void **state) {
    const PublicKey banned = {{1}};
    const PublicKey other = {{2}};
    Ban on_identity = {.reason = "rude", .expires_at = INT64_MAX};
    key_fingerprint(&banned, on_identity.target);
    uint32_t ip;
    assert_true(net_ip_parse("192.0.2.1", &ip));
    Store *store = reopen(NULL, state);
    assert_true(store_ban(store, &on_identity));
    assert_true(store_ban(store, &(Ban){.target = "192.0.2.1"}));
    store = reopen(store, state);

    assert_string_equal(ban_list_find(store_bans(store), &banned, (PeerAddress){0}, 5)->reason,
                        "rude");
    assert_null(ban_list_find(store_bans(store), &banned, (PeerAddress){0}, INT64_MAX));
    assert_non_null(
        ban_list_find(store_bans(store), &other, peer_address_from_ipv4(ip), INT64_MAX));
    assert_true(store_unban(store, "192.0.2.1"));
    assert_false(store_unban(store, "192.0.2.1"));
    store = reopen(store, state);
    assert_null(ban_list_find(store_bans(store), &other, peer_address_from_ipv4(ip), 5));
    store_close(store);
}

static void a_result_that_cannot_be_written_is_kept_until_it_can(void **state) {
    Store *store = reopen(NULL, state);
    sqlite3 *other = execute(state, "ALTER TABLE leaderboard RENAME TO away");
    save(store, MODE_HUNT, 0, person(1, "Ada", 1, 50), person(0, "Bot", 2, 0));
    while (store_counters(store).failures == 0) {
        usleep(1000);
    }
    assert_int_equal(store_counters(store).waiting, 1);
    sqlite3_busy_timeout(other, 60000);
    assert_int_equal(
        sqlite3_exec(other, "ALTER TABLE away RENAME TO leaderboard", NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(other);
    while (store_counters(store).waiting > 0) {
        usleep(1000);
    }
    assert_int_equal(store_leaderboard(store, 1, MODE_HUNT).entries[0].rounds, 1);
    store_close(store);
}

static void a_ban_that_is_tried_again_does_not_undo_a_later_unban(void **state) {
    Store *store = reopen(NULL, state);
    sqlite3_close(execute(state, "CREATE TRIGGER jam BEFORE INSERT ON bans"
                                 " BEGIN SELECT raise(ABORT, 'jammed'); END"));
    assert_true(store_ban(store, &(Ban){.target = "192.0.2.1"}));
    while (store_counters(store).failures == 0) {
        usleep(1000);
    }
    assert_int_equal(store_unsaved_bans(store).count, 1);
    assert_string_equal(store_unsaved_bans(store).cause.text, "jammed");
    assert_true(store_unban(store, "192.0.2.1"));
    assert_true(store_close(store));
    assert_int_equal(query_number(state, "SELECT count(*) FROM bans"), 0);
}

static void every_stored_ban_holds_but_none_is_added_past_the_limit(void **state) {
    store_close(reopen(NULL, state));
    sqlite3_close(execute(state, "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n"
                                 " WHERE i < 100000) INSERT INTO bans"
                                 " SELECT printf('%032x', i), '', '', 1, 0 FROM n"));
    Store *store = reopen(NULL, state);
    assert_int_equal(store_bans(store)->count, BANS_MAX + 1);
    assert_false(store_ban(store, &(Ban){.target = "192.0.2.1"}));
    assert_true(store_ban(store, &(Ban){.target = "00000000000000000000000000000000"}));
    store_close(store);
}

static void a_newer_or_damaged_database_is_refused_by_name(void **state) {
    sqlite3_close(execute(state, "PRAGMA user_version = 1000"));
    assert_null(store_open(scratch_path(state, "db"), &error));
    assert_non_null(strstr(error.text, "/db: a newer version"));
    const char junk[200] = "junk";
    assert_true(file_write(scratch_path(state, "db"), junk, sizeof junk, FILE_MODE_PUBLIC, &error));
    assert_null(store_open(scratch_path(state, "db"), &error));
    assert_non_null(strstr(error.text, "/db: file is not a database"));
}

static void a_round_counts_once_for_an_identity_and_a_win_needs_a_loser(void **state) {
    Store *store = reopen(NULL, state);
    const PlayerResult seated[] = {person(1, "Ada", 1, 20), person(1, "Ada 2", 1, 20)};
    const PlayerResult leavers[] = {person(1, "Ada", 0, 70), person(2, "Bo", 0, 30)};
    store_save_round(
        store, &(RoundResult){"den", &(Rules){.edition = 1}, {0}, seated, 2, leavers, 2}, 1000, 0);
    save(store, MODE_HUNT, 0, person(1, "Ada", 1, 0), person(2, "Bo", 1, 0));
    save(store, MODE_HUNT, 0, person(2, "Bo", 1, 9), person(2, "Bo 2", 2, 0));
    store = reopen(store, state);

    const Leaderboard board = store_leaderboard(store, 1, MODE_HUNT);
    const uint32_t expected[][3] = {{70, 2, 1}, {30, 3, 0}};
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(board.entries[i].best_score, expected[i][0]);
        assert_int_equal(board.entries[i].rounds, expected[i][1]);
        assert_int_equal(board.entries[i].wins, expected[i][2]);
    }
    store_close(store);
}

static void old_rounds_and_lapsed_bans_are_deleted_but_the_leaderboard_stays(void **state) {
    Store *store = reopen(NULL, state);
    assert_true(store_ban(store, &(Ban){.target = "192.0.2.1"}));
    assert_true(store_ban(store, &(Ban){.target = "192.0.2.2", .expires_at = 250}));
    assert_true(store_ban(store, &(Ban){.target = "192.0.2.3", .expires_at = 301}));
    for (uint32_t now = 100; now <= 300; now += 100) {
        const PlayerResult player = person(1, "Ada", 1, 1000 - now);
        store_save_round(store,
                         &(RoundResult){"den", &(Rules){.edition = 1}, {0}, &player, 1, NULL, 0},
                         now, now - 100);
    }
    store_close(store);
    assert_int_equal(query_number(state, "SELECT sum(ended_at) FROM rounds"), 200 + 300);
    assert_int_equal(query_number(state, "SELECT sum(score) FROM results"), 800 + 700);
    assert_int_equal(query_number(state, "SELECT best_score FROM leaderboard"), 900);
    assert_int_equal(query_number(state, "SELECT count(*) FROM bans"), 2);
}

static void copy_sample(void **state, const char *sample) {
    size_t size;
    void *bytes = file_read(sample, 1 << 20, &size, &error);
    assert_non_null(bytes);
    assert_true(file_write(scratch_path(state, "db"), bytes, size, FILE_MODE_PRIVATE, &error));
    free(bytes);
}

static void a_database_of_release_1_0_keeps_everything_under_edition_1(void **state) {
    static const char *const TABLES[][2] = {
        {"rounds", ", 1"}, {"leaderboard", ", 1"}, {"results", ""}, {"bans", ""}};
    copy_sample(state, TESTS_DIR "/formats/server-1.db");
    char sql[256];
    for (size_t i = 0; i < 4; i++) {
        snprintf(sql, sizeof sql, "CREATE TABLE was_%s AS SELECT *%s FROM %s", TABLES[i][0],
                 TABLES[i][1], TABLES[i][0]);
        sqlite3_close(execute(state, sql));
    }
    store_close(reopen(NULL, state));
    const int counts[] = {2, 2, 4, 2};
    for (size_t i = 0; i < 4; i++) {
        snprintf(sql, sizeof sql,
                 "SELECT count(*) FROM (SELECT * FROM was_%s INTERSECT SELECT * FROM %s)",
                 TABLES[i][0], TABLES[i][0]);
        assert_int_equal(query_number(state, sql), counts[i]);
    }

    Store *store = reopen(NULL, state);
    assert_int_equal(store_leaderboard(store, 2, MODE_HUNT).count, 0);
    PlayerResult again = person(1, "Zoë", 1, 700);
    again.identity = store_leaderboard(store, 1, MODE_HUNT).entries[0].identity;
    store_save_round(store, &(RoundResult){"den", &(Rules){.edition = 2}, {0}, &again, 1, NULL, 0},
                     1000, 0);
    store = reopen(store, state);
    assert_int_equal(store_leaderboard(store, 1, MODE_HUNT).entries[0].best_score, 20);
    assert_int_equal(store_leaderboard(store, 2, MODE_HUNT).entries[0].best_score, 700);
    assert_int_equal(store_leaderboard(store, 2, MODE_HUNT).entries[0].rounds, 1);
    store_close(store);
    assert_int_equal(query_number(state, "SELECT id FROM rounds WHERE edition = 2"), 3);
}

static void a_migration_that_fails_changes_nothing(void **state) {
    copy_sample(state, TESTS_DIR "/formats/server-1.db");
    sqlite3_close(execute(state, "CREATE TABLE old_leaderboard (in_the_way)"));
    assert_null(store_open(scratch_path(state, "db"), &error));
    assert_int_equal(query_number(state, "PRAGMA user_version"), 1);
    assert_int_equal(query_number(state, "SELECT count(*) FROM pragma_table_info('rounds')"), 7);
}

static void the_stored_database_of_version_2_still_opens(void **state) {
    copy_sample(state, TESTS_DIR "/formats/server-2.db");
    assert_int_equal(query_number(state, "PRAGMA user_version"), 2);
    Store *store = reopen(NULL, state);
    assert_string_equal(store_leaderboard(store, 1, MODE_HUNT).entries[0].name, "Zoë");
    assert_string_equal(store_leaderboard(store, 2, MODE_HUNT).entries[0].name, "Ada");
    assert_int_equal(store_bans(store)->count, 2);
    store_close(store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_leaderboard_keeps_each_identitys_best_in_each_mode),
        FIXTURE_TEST(a_ban_lasts_until_it_expires_or_is_lifted),
        FIXTURE_TEST(a_result_that_cannot_be_written_is_kept_until_it_can),
        FIXTURE_TEST(a_ban_that_is_tried_again_does_not_undo_a_later_unban),
        FIXTURE_TEST(every_stored_ban_holds_but_none_is_added_past_the_limit),
        FIXTURE_TEST(a_newer_or_damaged_database_is_refused_by_name),
        FIXTURE_TEST(a_round_counts_once_for_an_identity_and_a_win_needs_a_loser),
        FIXTURE_TEST(old_rounds_and_lapsed_bans_are_deleted_but_the_leaderboard_stays),
        FIXTURE_TEST(a_database_of_release_1_0_keeps_everything_under_edition_1),
        FIXTURE_TEST(a_migration_that_fails_changes_nothing),
        FIXTURE_TEST(the_stored_database_of_version_2_still_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
