#include "server/host/store/database.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "os/file.h"

enum {
    APPLICATION_ID = 0x52534E4B, /* "RSNK" */
    OPEN_WAIT_MS = 5000,
    WRITE_WAIT_MS = 500, /* short, since a shutdown may be waiting */
    SEEN_WAIT_MS = 20,   /* a crowd of these must not hold up a ban */
    RETRY_MS = 10,
    SQL_SIZE = 128,
    SCAN_BYTES_MAX = 64 << 20, /* reading all of a larger file would hold up the start */
};

/* A file's user_version is how many of these steps it has had. It gets all that it lacks in one
   transaction. Append, and never edit one. */
static const char *const MIGRATIONS[] = {
    /* 1: release 1.0. */
    "CREATE TABLE rounds ("
    " id INTEGER PRIMARY KEY AUTOINCREMENT, ended_at INTEGER NOT NULL, room TEXT NOT NULL,"
    " mode TEXT NOT NULL, difficulty TEXT NOT NULL, ticks INTEGER NOT NULL, wave INTEGER NOT NULL);"
    "CREATE TABLE results ("
    " round_id INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE, identity BLOB,"
    " name TEXT NOT NULL, rank INTEGER NOT NULL, score INTEGER NOT NULL,"
    " best_length INTEGER NOT NULL, meals INTEGER NOT NULL, deaths INTEGER NOT NULL);"
    "CREATE INDEX results_by_round ON results (round_id);"
    "CREATE TABLE leaderboard ("
    " mode TEXT NOT NULL, identity BLOB NOT NULL, name TEXT NOT NULL, best_score INTEGER NOT NULL,"
    " best_wave INTEGER NOT NULL, rounds INTEGER NOT NULL, wins INTEGER NOT NULL,"
    " PRIMARY KEY (mode, identity));"
    "CREATE INDEX leaderboard_order ON leaderboard (mode, best_wave DESC, best_score DESC);"
    "CREATE TABLE bans ("
    " target TEXT PRIMARY KEY, name TEXT NOT NULL, reason TEXT NOT NULL,"
    " created_at INTEGER NOT NULL, expires_at INTEGER NOT NULL);",

    /* 2: editions. A new key needs a new table. The rowids stay, since they settle ties. */
    "ALTER TABLE rounds ADD COLUMN edition INTEGER NOT NULL DEFAULT 1;"
    "ALTER TABLE leaderboard RENAME TO old_leaderboard;"
    "CREATE TABLE leaderboard ("
    " mode TEXT NOT NULL, identity BLOB NOT NULL, name TEXT NOT NULL, best_score INTEGER NOT NULL,"
    " best_wave INTEGER NOT NULL, rounds INTEGER NOT NULL, wins INTEGER NOT NULL,"
    " edition INTEGER NOT NULL, PRIMARY KEY (edition, mode, identity));"
    "INSERT INTO leaderboard"
    " (rowid, mode, identity, name, best_score, best_wave, rounds, wins, edition)"
    " SELECT rowid, mode, identity, name, best_score, best_wave, rounds, wins, 1"
    " FROM old_leaderboard;"
    "DROP TABLE old_leaderboard;"
    "CREATE INDEX leaderboard_order"
    " ON leaderboard (edition, mode, best_wave DESC, best_score DESC);",

    /* 3: moderation, and rounds that count for no leaderboard. */
    "ALTER TABLE rounds ADD COLUMN ranked INTEGER NOT NULL DEFAULT 1;"
    "CREATE TABLE mutes ("
    " target TEXT PRIMARY KEY, name TEXT NOT NULL, reason TEXT NOT NULL,"
    " created_at INTEGER NOT NULL, expires_at INTEGER NOT NULL);"
    "CREATE TABLE roles ("
    " target TEXT PRIMARY KEY, name TEXT NOT NULL, role TEXT NOT NULL,"
    " created_at INTEGER NOT NULL);"
    "CREATE TABLE seen ("
    " target TEXT PRIMARY KEY, name TEXT NOT NULL, address TEXT NOT NULL,"
    " last_seen INTEGER NOT NULL);",
};

/* Each table has the fields of a Listing, in its order. */
static const struct {
    const char *table;
    bool expires;
} LISTS[LIST_KIND_COUNT] = {[LIST_BANS] = {"bans", true},
                            [LIST_MUTES] = {"mutes", true},
                            [LIST_ROLES] = {"roles", false},
                            [LIST_SEEN] = {"seen", false}};

/* What fills a ? in a statement: text, else a key, else the number, else NULL. */
typedef struct Value {
    const char *text;
    const PublicKey *key;
    int64_t number;
    bool is_null;
} Value;

typedef void (*TakeRow)(sqlite3_stmt *row, void *context);

static bool fail(Database *database, Error *error) {
    return error_set(error, "%s", sqlite3_errmsg(database));
}

static bool execute(Database *database, const char *sql, Error *error) {
    return sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK || fail(database, error);
}

static void bind(sqlite3_stmt *statement, int place, Value value) {
    if (value.is_null) {
        sqlite3_bind_null(statement, place);
    } else if (value.text != NULL) {
        sqlite3_bind_text(statement, place, value.text, -1, SQLITE_STATIC);
    } else if (value.key != NULL) {
        sqlite3_bind_blob(statement, place, value.key->bytes, KEY_SIZE, SQLITE_STATIC);
    } else {
        sqlite3_bind_int64(statement, place, value.number);
    }
}

/* `values` has one for each ?. `take` may be NULL if the statement gives no rows. */
static bool run(Database *database, const char *sql, const Value *values, TakeRow take,
                void *context, Error *error) {
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(database, sql, -1, &statement, NULL) != SQLITE_OK) {
        return fail(database, error);
    }
    for (int i = 0; values != NULL && i < sqlite3_bind_parameter_count(statement); i++) {
        bind(statement, i + 1, values[i]);
    }
    int result = sqlite3_step(statement);
    for (; result == SQLITE_ROW && take != NULL; result = sqlite3_step(statement)) {
        take(statement, context);
    }
    bool ok = result == SQLITE_DONE || fail(database, error);
    sqlite3_finalize(statement);
    return ok;
}

static bool end_transaction(Database *database, bool ok, Error *error) {
    if (ok && execute(database, "COMMIT", error)) {
        return true;
    }
    sqlite3_exec(database, "ROLLBACK", NULL, NULL, NULL);
    return false;
}

static void take_number(sqlite3_stmt *row, void *number) {
    *(int64_t *)number = sqlite3_column_int64(row, 0);
}

static bool migrate(Database *database, Error *error) {
    int64_t version = 0;
    if (!run(database, "PRAGMA user_version", NULL, take_number, &version, error)) {
        return false;
    }
    if (version < 0 || version > (int64_t)COUNT_OF(MIGRATIONS)) {
        return error_set(error, "a newer version of Ratsnake wrote it (schema %lld)",
                         (long long)version);
    }
    for (size_t i = (size_t)version; i < COUNT_OF(MIGRATIONS); i++) {
        char stamp[80];
        snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %zu",
                 APPLICATION_ID, i + 1);
        if (!execute(database, MIGRATIONS[i], error) || !execute(database, stamp, error)) {
            return false;
        }
    }
    return true;
}

/* SQLite's own waiting does not cover this switch, which two servers may attempt at once. */
static bool use_write_ahead_log(Database *database, Error *error) {
    for (int waited = 0; !execute(database, "PRAGMA journal_mode = WAL", error);
         waited += RETRY_MS) {
        if (sqlite3_errcode(database) != SQLITE_BUSY || waited >= OPEN_WAIT_MS) {
            return false;
        }
        sqlite3_sleep(RETRY_MS);
    }
    return true;
}

/* Results hold a whole key, and everything else its fingerprint. */
static void sql_fingerprint(sqlite3_context *call, int count, sqlite3_value **values) {
    (void)count;
    char text[FINGERPRINT_TEXT_SIZE] = "";
    if (sqlite3_value_bytes(values[0]) == KEY_SIZE) {
        key_fingerprint(sqlite3_value_blob(values[0]), text);
    }
    sqlite3_result_text(call, text, -1, SQLITE_TRANSIENT);
}

static bool prepare(Database *database, Error *error) {
    sqlite3_create_function(database, "fingerprint", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL,
                            sql_fingerprint, NULL, NULL);
    if (!use_write_ahead_log(database, error)) {
        return false;
    }
    sqlite3_busy_timeout(database, OPEN_WAIT_MS);
    bool ok =
        execute(database,
                "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON",
                error) &&
        execute(database, "BEGIN IMMEDIATE", error) &&
        end_transaction(database, migrate(database, error), error);
    sqlite3_busy_timeout(database, WRITE_WAIT_MS);
    return ok;
}

/* SQLite would let everybody read it, and gives its other files the permissions of this one. */
static void create_private(const char *path) {
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE_PRIVATE);
    if (file >= 0) {
        close(file);
    }
}

Database *database_open(const char *path, Error *error) {
    if (path != NULL) {
        create_private(path);
    }
    Database *database;
    bool opened = sqlite3_open(path != NULL ? path : ":memory:", &database) == SQLITE_OK ||
                  fail(database, error);
    if (opened && prepare(database, error)) {
        return database;
    }
    sqlite3_close(database);
    return NULL;
}

void database_close(Database *database) {
    sqlite3_close(database);
}

static bool save_result(Database *database, int64_t id, const PlayerResult *player, Error *error) {
    const Value values[] = {{.number = id},
                            {.key = &player->identity, .is_null = player->info.is_bot},
                            {.text = player->info.name},
                            {.number = player->rank},
                            {.number = player->standing.score},
                            {.number = fixed_round(player->standing.best_length)},
                            {.number = player->standing.meals},
                            {.number = player->standing.deaths}};
    return run(database, "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values, NULL, NULL,
               error);
}

static bool is_same_person(const PlayerResult *a, const PlayerResult *b) {
    return memcmp(&a->identity, &b->identity, sizeof a->identity) == 0;
}

/* One identity may have held several seats, together or one after another. */
static bool is_first_of_identity(const RoundRecord *round, const PlayerResult *player) {
    const PlayerResult *first = round->players;
    while (!is_same_person(first, player)) {
        first++;
    }
    return first == player;
}

/* Being first is a win only with somebody else behind. */
static bool has_won(const RoundRecord *round, const PlayerResult *player) {
    for (uint32_t i = 0; player->rank == 1 && i < round->player_count; i++) {
        if (round->players[i].rank != 1 && !is_same_person(&round->players[i], player)) {
            return true;
        }
    }
    return false;
}

static bool raise_standing(Database *database, const RoundRecord *round, const PlayerResult *player,
                           Error *error) {
    bool counts = is_first_of_identity(round, player);
    const Value values[] = {{.text = mode_name(round->mode)},
                            {.key = &player->identity},
                            {.text = player->info.name},
                            {.number = player->standing.score},
                            {.number = player->waves},
                            {.number = counts},
                            {.number = counts && has_won(round, player)},
                            {.number = round->edition}};
    return run(database,
               "INSERT INTO leaderboard VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
               " ON CONFLICT (edition, mode, identity) DO UPDATE SET name = excluded.name,"
               " best_score = max(best_score, excluded.best_score),"
               " best_wave = max(best_wave, excluded.best_wave),"
               " rounds = rounds + excluded.rounds, wins = wins + excluded.wins",
               values, NULL, NULL, error);
}

static bool insert_round(Database *database, const RoundRecord *round, int64_t *id, Error *error) {
    const Value values[] = {
        {.number = round->ended_at},      {.text = round->room},
        {.text = mode_name(round->mode)}, {.text = difficulty_name(round->difficulty)},
        {.number = round->ticks},         {.number = round->wave},
        {.number = round->edition},       {.number = !round->unranked}};
    bool ok = run(database, "INSERT INTO rounds VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", values,
                  NULL, NULL, error);
    *id = sqlite3_last_insert_rowid(database);
    for (uint32_t i = 0; ok && i < round->player_count; i++) {
        const PlayerResult *player = &round->players[i];
        ok = save_result(database, *id, player, error) &&
             (player->info.is_bot || round->unranked ||
              raise_standing(database, round, player, error));
    }
    return ok;
}

/* Only the oldest few rounds are looked at, so that no write takes long. */
static bool prune(Database *database, const RoundRecord *round, Error *error) {
    return run(database,
               "DELETE FROM rounds WHERE id IN (SELECT id FROM rounds ORDER BY id LIMIT 16)"
               " AND ended_at < ?",
               &(Value){.number = round->keep_since}, NULL, NULL, error) &&
           run(database, "DELETE FROM bans WHERE expires_at BETWEEN 1 AND ?",
               &(Value){.number = round->ended_at}, NULL, NULL, error) &&
           run(database, "DELETE FROM mutes WHERE expires_at BETWEEN 1 AND ?",
               &(Value){.number = round->ended_at}, NULL, NULL, error);
}

bool database_save_round(Database *database, const RoundRecord *round, int64_t *id, Error *error) {
    if (!execute(database, "BEGIN IMMEDIATE", error)) {
        return false;
    }
    bool ok = prune(database, round, error) && insert_round(database, round, id, error);
    return end_transaction(database, ok, error);
}

static bool write_listing(Database *database, ListKind kind, const char *target,
                          const Listing *listing, Error *error) {
    char sql[SQL_SIZE];
    if (listing == NULL) {
        snprintf(sql, sizeof sql, "DELETE FROM %s WHERE target = ?", LISTS[kind].table);
        return run(database, sql, &(Value){.text = target}, NULL, NULL, error);
    }
    const Value values[] = {{.text = target},
                            {.text = listing->name},
                            {.text = listing->note},
                            {.number = listing->created_at},
                            {.number = listing->expires_at}};
    snprintf(sql, sizeof sql, "REPLACE INTO %s VALUES (?, ?, ?, ?%s)", LISTS[kind].table,
             LISTS[kind].expires ? ", ?" : "");
    return run(database, sql, values, NULL, NULL, error);
}

bool database_save_listing(Database *database, ListKind kind, const char *target,
                           const Listing *listing, Error *error) {
    if (kind != LIST_SEEN) {
        return write_listing(database, kind, target, listing, error);
    }
    sqlite3_busy_timeout(database, SEEN_WAIT_MS);
    bool ok = execute(database, "PRAGMA synchronous = NORMAL", error) &&
              write_listing(database, kind, target, listing, error);
    sqlite3_busy_timeout(database, WRITE_WAIT_MS);
    return execute(database, "PRAGMA synchronous = FULL", error) && ok;
}

static const char *text_of(sqlite3_stmt *row, int column) {
    const char *stored = (const char *)sqlite3_column_text(row, column);
    return stored != NULL ? stored : "";
}

static void take_text(sqlite3_stmt *row, int column, char *text, size_t size) {
    text_copy(text, size, text_of(row, column));
}

bool database_is_read_only(Database *database) {
    int result =
        sqlite3_exec(database, "BEGIN IMMEDIATE; DELETE FROM bans WHERE 0", NULL, NULL, NULL);
    sqlite3_exec(database, "ROLLBACK", NULL, NULL, NULL);
    return result == SQLITE_READONLY;
}

bool database_check_place(Database *database, Error *error) {
    int has_moved = 0;
    sqlite3_file_control(database, "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
    return !has_moved ||
           error_set(error, "the database's file was moved, deleted or replaced under the server");
}

/* Makes each kind of change, and takes it back. */
static bool rehearse_writes(Database *database, Error *error) {
    RoundRecord *round = memory_new(1, sizeof *round + sizeof(PlayerResult));
    round->player_count = 1;
    int64_t id;
    bool ok = execute(database, "BEGIN IMMEDIATE", error) &&
              write_listing(database, LIST_BANS, "", &(Listing){0}, error) &&
              insert_round(database, round, &id, error);
    sqlite3_exec(database, "ROLLBACK", NULL, NULL, NULL);
    free(round);
    return ok;
}

static void take_verdict(sqlite3_stmt *row, void *verdict) {
    take_text(row, 0, verdict, ERROR_TEXT_MAX);
}

static bool measure(Database *database, int64_t *bytes, Error *error) {
    return run(database, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
               NULL, take_number, bytes, error);
}

static bool read_through(Database *database, Error *error) {
    char verdict[ERROR_TEXT_MAX] = "";
    return run(database, "PRAGMA quick_check(1)", NULL, take_verdict, verdict, error) &&
           (strcmp(verdict, "ok") == 0 || error_set(error, "it is damaged: %s", verdict));
}

static bool scan_for_damage(Database *database, Error *error) {
    int64_t bytes = 0;
    return measure(database, &bytes, error) &&
           (bytes > SCAN_BYTES_MAX || read_through(database, error));
}

bool database_check(Database *database, Error *error) {
    sqlite3_busy_timeout(database, OPEN_WAIT_MS);
    bool ok = rehearse_writes(database, error) && scan_for_damage(database, error);
    sqlite3_busy_timeout(database, WRITE_WAIT_MS);
    return ok;
}

static void take_listing(sqlite3_stmt *row, void *list) {
    Listing listing = {.created_at = sqlite3_column_int64(row, 3),
                       .expires_at = sqlite3_column_int64(row, 4)};
    take_text(row, 0, listing.target, sizeof listing.target);
    take_text(row, 1, listing.name, sizeof listing.name);
    take_text(row, 2, listing.note, sizeof listing.note);
    listings_put(list, &listing);
}

bool database_load_listings(Database *database, ListKind kind, int64_t now, Listings *list,
                            Error *error) {
    char sql[SQL_SIZE];
    snprintf(sql, sizeof sql, "SELECT *, 0 FROM %s ORDER BY target", LISTS[kind].table);
    bool ok = run(database, sql, NULL, take_listing, list, error);
    listings_expire(list, now);
    return ok;
}

static void take_leader(sqlite3_stmt *row, void *context) {
    Leaderboard *board = context;
    LeaderboardEntry *entry = &board->entries[board->count++];
    *entry = (LeaderboardEntry){.best_score = (uint32_t)sqlite3_column_int64(row, 2),
                                .best_wave = (uint32_t)sqlite3_column_int64(row, 3),
                                .rounds = (uint32_t)sqlite3_column_int64(row, 4),
                                .wins = (uint32_t)sqlite3_column_int64(row, 5)};
    if (sqlite3_column_bytes(row, 0) == KEY_SIZE) {
        memcpy(entry->identity.bytes, sqlite3_column_blob(row, 0), KEY_SIZE);
    }
    take_text(row, 1, entry->name, sizeof entry->name);
}

bool database_load_leaderboard(Database *database, uint32_t edition, Mode mode, Leaderboard *board,
                               Error *error) {
    const Value values[] = {
        {.number = edition}, {.text = mode_name(mode)}, {.number = LEADERS_KEPT}};
    board->count = 0;
    return run(database,
               "SELECT identity, name, best_score, best_wave, rounds, wins FROM leaderboard"
               " WHERE edition = ? AND mode = ? AND NOT EXISTS"
               " (SELECT 1 FROM bans WHERE target = fingerprint(identity) AND expires_at = 0)"
               " ORDER BY best_wave DESC, best_score DESC, rowid LIMIT ?",
               values, take_leader, board, error);
}

typedef struct ResultWalk {
    void (*visit)(void *context, const StoredResult *result);
    void *context;
} ResultWalk;

static uint32_t count_of(sqlite3_stmt *row, int column) {
    return (uint32_t)sqlite3_column_int64(row, column);
}

static void take_result(sqlite3_stmt *row, void *context) {
    const ResultWalk *walk = context;
    walk->visit(walk->context,
                &(StoredResult){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                                text_of(row, 2), text_of(row, 3), text_of(row, 4), text_of(row, 5),
                                text_of(row, 6), count_of(row, 7), count_of(row, 8),
                                count_of(row, 9), count_of(row, 10), count_of(row, 11),
                                count_of(row, 12), count_of(row, 13), count_of(row, 14) != 0});
}

bool database_each_result(Database *database, ResultQuery query,
                          void (*visit)(void *context, const StoredResult *result), void *context,
                          Error *error) {
#define RESULTS_ASKED_FOR                                                                          \
    " FROM rounds JOIN results ON round_id = id WHERE id > ?1 AND (?2 = '' OR room = ?2 COLLATE "  \
    "NOCASE)"
    const Value values[] = {{.number = query.after}, {.text = query.room}, {.number = query.rows}};
    return run(database,
               "SELECT id, ended_at, room, mode, difficulty, name, fingerprint(identity), edition,"
               " wave, rank, score, best_length, meals, deaths, ranked" RESULTS_ASKED_FOR
               " AND id <= (SELECT max(id) FROM (SELECT id" RESULTS_ASKED_FOR
               " ORDER BY id LIMIT ?3)) ORDER BY id, results.rowid",
               values, take_result, &(ResultWalk){visit, context}, error);
}

typedef struct Namesakes {
    uint32_t count;
    char identity[FINGERPRINT_TEXT_SIZE];
} Namesakes;

static void take_namesake(sqlite3_stmt *row, void *context) {
    Namesakes *namesakes = context;
    namesakes->count++;
    take_text(row, 0, namesakes->identity, sizeof namesakes->identity);
}

bool database_find_name(Database *database, const char *name, uint32_t *count,
                        char identity[FINGERPRINT_TEXT_SIZE], Error *error) {
    Namesakes namesakes = {0};
    bool ok = run(database,
                  "SELECT fingerprint(identity) FROM leaderboard WHERE name = ?1 COLLATE NOCASE"
                  " UNION SELECT fingerprint(identity) FROM results"
                  " WHERE name = ?1 COLLATE NOCASE AND identity NOT NULL",
                  &(Value){.text = name}, take_namesake, &namesakes, error);
    *count = namesakes.count;
    text_copy(identity, FINGERPRINT_TEXT_SIZE, namesakes.identity);
    return ok;
}

/* Old copies of the rows lie in the write-ahead log until that is emptied. */
bool database_forget(Database *database, const char *identity, uint32_t *rows, Error *error) {
    static const char *const DELETIONS[] = {
        "DELETE FROM results WHERE fingerprint(identity) = ?",
        "DELETE FROM leaderboard WHERE fingerprint(identity) = ?",
        "DELETE FROM seen WHERE target = ?", "DELETE FROM roles WHERE target = ?"};
    if (!execute(database, "BEGIN IMMEDIATE", error)) {
        return false;
    }
    bool ok = true;
    *rows = 0;
    for (size_t i = 0; ok && i < COUNT_OF(DELETIONS); i++) {
        ok = run(database, DELETIONS[i], &(Value){.text = identity}, NULL, NULL, error);
        *rows += (uint32_t)sqlite3_changes(database);
    }
    return end_transaction(database, ok, error) &&
           execute(database, "PRAGMA wal_checkpoint(TRUNCATE)", error);
}

uint8_t *database_copy(Database *database, size_t margin, size_t limit, size_t *size,
                       Error *error) {
    int64_t bytes = 0;
    if (!measure(database, &bytes, error)) {
        return NULL;
    }
    if ((size_t)bytes > limit || !memory_can_spare(2 * (size_t)bytes)) {
        error_set(error, "the database has %lld MB, which is too much to copy in memory",
                  (long long)(bytes >> 20));
        return NULL;
    }
    sqlite3_int64 length = 0;
    uint8_t *image = sqlite3_serialize(database, "main", &length, 0);
    if (image == NULL) {
        error_set(error, "the database cannot be read");
        return NULL;
    }
    *size = (size_t)length;
    uint8_t *copy = memory_new(*size + 2 * margin, 1);
    memcpy(copy + margin, image, *size);
    sqlite3_free(image);
    return copy;
}

bool database_check_copy(const uint8_t *bytes, size_t size, Error *error) {
    enum { JOURNAL_KIND_AT = 18 };
    uint8_t *image = size > JOURNAL_KIND_AT + 1 ? sqlite3_malloc64(size) : NULL;
    if (image == NULL) {
        return error_set(error, "it holds no database");
    }
    /* SQLite reads no image in memory that is marked as having a write-ahead log. */
    memcpy(image, bytes, size);
    image[JOURNAL_KIND_AT] = image[JOURNAL_KIND_AT + 1] = 1;
    Database *database;
    CHECK(sqlite3_open(":memory:", &database) == SQLITE_OK);
    bool ok = (sqlite3_deserialize(database, "main", image, (int64_t)size, (int64_t)size,
                                   SQLITE_DESERIALIZE_FREEONCLOSE |
                                       SQLITE_DESERIALIZE_RESIZEABLE) == SQLITE_OK ||
               fail(database, error)) &&
              read_through(database, error) && migrate(database, error);
    sqlite3_close(database);
    return ok;
}
