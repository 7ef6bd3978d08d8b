#include <sqlite3.h>
#include <string.h>
#include <unistd.h>

#include "server/host/store/backup.h"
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
                                    (ViewRound){.wave = wave}, players, 2, .leavers = NULL},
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
    Listing on_identity = {.note = "rude", .expires_at = INT64_MAX};
    key_fingerprint(&banned, on_identity.target);
    uint32_t ip;
    assert_true(net_ip_parse("192.0.2.1", &ip));
    Store *store = reopen(NULL, state);
    assert_true(store_put(store, LIST_BANS, &on_identity));
    assert_true(store_put(store, LIST_BANS, &(Listing){.target = "192.0.2.1"}));
    store = reopen(store, state);

    assert_string_equal(
        listings_find(store_listings(store, LIST_BANS), &banned, (PeerAddress){0}, 5)->note,
        "rude");
    assert_null(
        listings_find(store_listings(store, LIST_BANS), &banned, (PeerAddress){0}, INT64_MAX));
    assert_non_null(listings_find(store_listings(store, LIST_BANS), &other,
                                  peer_address_from_ipv4(ip), INT64_MAX));
    assert_true(store_remove(store, LIST_BANS, "192.0.2.1"));
    assert_false(store_remove(store, LIST_BANS, "192.0.2.1"));
    store = reopen(store, state);
    assert_null(
        listings_find(store_listings(store, LIST_BANS), &other, peer_address_from_ipv4(ip), 5));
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
    assert_true(store_put(store, LIST_BANS, &(Listing){.target = "192.0.2.1"}));
    while (store_counters(store).failures == 0) {
        usleep(1000);
    }
    assert_int_equal(store_unsaved(store).count, 1);
    assert_string_equal(store_unsaved(store).cause.text, "jammed");
    assert_true(store_remove(store, LIST_BANS, "192.0.2.1"));
    assert_true(store_close(store));
    assert_int_equal(query_number(state, "SELECT count(*) FROM bans"), 0);
}

static void every_stored_ban_holds_but_none_is_added_past_the_limit(void **state) {
    store_close(reopen(NULL, state));
    sqlite3_close(execute(state, "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n"
                                 " WHERE i < 100000) INSERT INTO bans"
                                 " SELECT printf('%032x', i), '', '', 1, 0 FROM n"));
    Store *store = reopen(NULL, state);
    assert_int_equal(store_listings(store, LIST_BANS)->count, LISTINGS_MAX + 1);
    assert_false(store_put(store, LIST_BANS, &(Listing){.target = "192.0.2.1"}));
    assert_true(
        store_put(store, LIST_BANS, &(Listing){.target = "00000000000000000000000000000000"}));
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
        store, &(RoundResult){"den", &(Rules){.edition = 1}, {0}, seated, 2, leavers, 2, false},
        1000, 0);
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
    assert_true(store_put(store, LIST_BANS, &(Listing){.target = "192.0.2.1"}));
    assert_true(store_put(store, LIST_BANS, &(Listing){.target = "192.0.2.2", .expires_at = 250}));
    assert_true(store_put(store, LIST_BANS, &(Listing){.target = "192.0.2.3", .expires_at = 301}));
    for (uint32_t now = 100; now <= 300; now += 100) {
        const PlayerResult player = person(1, "Ada", 1, 1000 - now);
        store_save_round(
            store, &(RoundResult){"den", &(Rules){.edition = 1}, {0}, &player, 1, .leavers = NULL},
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
        {"rounds", ", 1, 1, '', NULL"}, {"leaderboard", ", 1"}, {"results", ""}, {"bans", ""}};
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
    store_save_round(store,
                     &(RoundResult){"den", &(Rules){.edition = 2}, {0}, &again, 1, .leavers = NULL},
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
    assert_int_equal(store_listings(store, LIST_BANS)->count, 2);
    store_close(store);
}

static Listing listing_of(uint8_t key, const char *name, int64_t created_at, int64_t expires_at) {
    Listing listing = {.created_at = created_at, .expires_at = expires_at};
    key_fingerprint(&(PublicKey){{key}}, listing.target);
    snprintf(listing.name, NAME_SIZE, "%s", name);
    return listing;
}

static void the_banned_leave_the_leaderboard_and_others_move_up(void **state) {
    enum { PLAYERS = 100, BANNED = 70 };
    Store *store = reopen(NULL, state);
    PlayerResult players[PLAYERS];
    for (uint32_t i = 0; i < PLAYERS; i++) {
        players[i] = person((uint8_t)(i + 1), "Ada", i + 1, 1000 - i);
    }
    RoundResult round = {"den", &(Rules){.edition = 1}, .players = players,
                         .player_count = PLAYERS};
    store_save_round(store, &round, 1000, 0);
    for (int key = 1; key <= BANNED; key++) {
        Listing ban = listing_of((uint8_t)key, "Ada", 1, key == 1 ? INT64_MAX : 0);
        store_put(store, LIST_BANS, &ban);
    }
    store = reopen(store, state);
    Leaderboard board = store_leaderboard(store, 1, MODE_HUNT);
    assert_true(board.count == LEADERBOARD_MAX && board.entries[0].best_score == 1000 - BANNED);

    Listing lapsed = listing_of(1, "Ada", 1, 2);
    store_put(store, LIST_BANS, &lapsed);
    assert_int_equal(store_leaderboard(store, 1, MODE_HUNT).entries[0].best_score, 1000);
    players[0].standing.score = 5000;
    round.unranked = true;
    store_save_round(store, &round, 1000, 0);
    store = reopen(store, state);
    assert_int_equal(store_leaderboard(store, 1, MODE_HUNT).entries[0].best_score, 1000);
    store_close(store);
    assert_int_equal(query_number(state, "SELECT max(score) FROM results"), 5000);
}

static void visits_are_forgotten_on_disk_too_when_old_or_too_many(void **state) {
    store_close(reopen(NULL, state));
    sqlite3_close(execute(state, "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n"
                                 " WHERE i < 10000) INSERT INTO seen"
                                 " SELECT printf('%032x', i), '', '192.0.2.1', i FROM n"));
    Store *store = reopen(NULL, state);
    Listing visit = listing_of(1, "Ada", 20000, 0);
    assert_true(store_put(store, LIST_SEEN, &visit));
    store = reopen(store, state);
    assert_int_equal(query_number(state, "SELECT min(last_seen) FROM seen"), 2);
    store_expire(store, 20000, 50);
    assert_int_equal(store_listings(store, LIST_SEEN)->count, SEEN_MAX - 48);
    store_close(store);
    assert_int_equal(query_number(state, "SELECT min(last_seen) FROM seen"), 50);
}

static void count_result(void *last, const StoredResult *result) {
    ((int64_t *)last)[0]++;
    ((int64_t *)last)[1] = result->round;
}

static void results_come_in_pages_of_whole_rounds(void **state) {
    Store *store = reopen(NULL, state);
    for (int i = 0; i < 5; i++) {
        save(store, MODE_HUNT, 0, person(1, "Ada", 1, 50), person(0, "Bot", 2, 40));
    }
    store_close(store);
    Database *database = database_open(scratch_path(state, "db"), &error);
    const struct {
        ResultQuery query;
        int64_t rows, last;
    } pages[] = {
        {{"", 0, 3}, 4, 2}, {{"DEN", 2, 100}, 6, 5}, {{"", 5, 3}, 0, 0}, {{"x", 0, 3}, 0, 0}};
    for (size_t i = 0; i < 4; i++) {
        int64_t found[2] = {0};
        assert_true(database_each_result(database, pages[i].query, count_result, found, &error));
        assert_true(found[0] == pages[i].rows && found[1] == pages[i].last);
    }
    database_close(database);
}

static void the_stored_database_of_version_3_and_its_backup_still_open(void **state) {
    copy_sample(state, TESTS_DIR "/formats/server-3.db");
    assert_int_equal(query_number(state, "PRAGMA user_version"), 3);
    assert_true(query_number(state, "SELECT count(*) FROM rounds WHERE NOT ranked") > 0);
    Store *store = reopen(NULL, state);
    assert_string_equal(store_leaderboard(store, 1, MODE_HUNT).entries[0].name, "Zoë");
    assert_string_equal(store_listings(store, LIST_ROLES)->items[0]->note, "moderator");
    assert_string_equal(store_listings(store, LIST_MUTES)->items[0]->note, "Too loud");
    assert_string_equal(store_listings(store, LIST_SEEN)->items[0]->note, "127.0.0.1");
    assert_non_null(listings_get(store_listings(store, LIST_BANS), "2001:db8::/32"));
    store_close(store);

    size_t size;
    uint8_t *backup = file_read(TESTS_DIR "/formats/backup-1.bin", 1 << 20, &size, &error);
    assert_true(backup_check(backup, size, &error));
    for (size_t at = 0; at < size; at += at < 64 ? 1 : 997) {
        backup[at] ^= 1;
        assert_false(backup_check(backup, size, &error) || backup_check(backup, at, &error));
        backup[at] ^= 1;
    }
    free(backup);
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
        FIXTURE_TEST(the_banned_leave_the_leaderboard_and_others_move_up),
        FIXTURE_TEST(visits_are_forgotten_on_disk_too_when_old_or_too_many),
        FIXTURE_TEST(results_come_in_pages_of_whole_rounds),
        FIXTURE_TEST(the_stored_database_of_version_3_and_its_backup_still_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
