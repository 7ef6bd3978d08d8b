/* The file as a whole: its schema, and opening, checking and copying it. */
#include "server/host/store/database.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/check.h"
#include "base/memory.h"
#include "os/file.h"
#include "server/host/log.h"
#include "server/host/store/sql.h"

enum {
    APPLICATION_ID = 0x52534E4B, /* "RSNK" */
    OPEN_WAIT_MS = 5000,
    RETRY_MS = 10,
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

    /* 4: the hub. Only a member uses the outbox, and only a hub the new columns. */
    "CREATE TABLE outbox (id TEXT PRIMARY KEY, report TEXT NOT NULL);"
    "ALTER TABLE rounds ADD COLUMN server TEXT NOT NULL DEFAULT '';"
    "ALTER TABLE rounds ADD COLUMN report_id TEXT;"
    "CREATE UNIQUE INDEX rounds_by_report ON rounds (report_id) WHERE report_id NOT NULL;"
    "CREATE TABLE ledger ("
    " target TEXT PRIMARY KEY, author TEXT NOT NULL, note TEXT NOT NULL,"
    " revision INTEGER NOT NULL);",
};

static void take_number(sqlite3_stmt *row, void *number) {
    *(int64_t *)number = sqlite3_column_int64(row, 0);
}

/* `*found` is the version that it had. */
static bool migrate(Database *database, int64_t *found, Error *error) {
    if (!sql_run(database, "PRAGMA user_version", NULL, take_number, found, error)) {
        return false;
    }
    int64_t version = *found;
    if (version < 0 || version > (int64_t)COUNT_OF(MIGRATIONS)) {
        return error_set(error, "a newer version of Ratsnake wrote it (schema %lld)",
                         (long long)version);
    }
    for (size_t i = (size_t)version; i < COUNT_OF(MIGRATIONS); i++) {
        char stamp[80];
        snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %zu",
                 APPLICATION_ID, i + 1);
        if (!sql_execute(database, MIGRATIONS[i], error) || !sql_execute(database, stamp, error)) {
            return false;
        }
    }
    return true;
}

/* SQLite's own waiting does not cover this switch, which two servers may attempt at once. */
static bool use_write_ahead_log(Database *database, Error *error) {
    for (int waited = 0; !sql_execute(database, "PRAGMA journal_mode = WAL", error);
         waited += RETRY_MS) {
        if (sqlite3_errcode(database) != SQLITE_BUSY || waited >= OPEN_WAIT_MS) {
            return false;
        }
        sqlite3_sleep(RETRY_MS);
    }
    return true;
}

/* Results hold a whole key, and everything else its fingerprint. */
static void give_fingerprint(sqlite3_context *call, int count, sqlite3_value **values) {
    (void)count;
    char text[FINGERPRINT_TEXT_SIZE] = "";
    if (sqlite3_value_bytes(values[0]) == KEY_SIZE) {
        key_fingerprint(sqlite3_value_blob(values[0]), text);
    }
    sqlite3_result_text(call, text, -1, SQLITE_TRANSIENT);
}

static void log_migration(int64_t from) {
    if (from > 0 && from < (int64_t)COUNT_OF(MIGRATIONS)) {
        LOG(LOG_INFO, "the database is upgraded, and older versions can no longer open it",
            {"from_schema", .number = from}, {"to_schema", .number = COUNT_OF(MIGRATIONS)});
    }
    /* Or the operator would take the new edition's empty leaderboards for a loss. */
    if (from == 1) {
        log_write(LOG_INFO,
                  "the leaderboards of release 1.0 are kept; see ctl leaderboard --edition 1", NULL,
                  0);
    }
}

static bool prepare(Database *database, Error *error) {
    sqlite3_create_function(database, "fingerprint", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL,
                            give_fingerprint, NULL, NULL);
    if (!use_write_ahead_log(database, error)) {
        return false;
    }
    sqlite3_busy_timeout(database, OPEN_WAIT_MS);
    int64_t version = 0;
    bool ok = sql_execute(
                  database,
                  "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON",
                  error) &&
              sql_execute(database, "BEGIN IMMEDIATE", error) &&
              sql_end_transaction(database, migrate(database, &version, error), error);
    sqlite3_busy_timeout(database, DATABASE_WRITE_WAIT_MS);
    if (ok) {
        log_migration(version);
    }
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
                  sql_fail(database, error);
    if (opened && prepare(database, error)) {
        return database;
    }
    sqlite3_close(database);
    return NULL;
}

void database_close(Database *database) {
    sqlite3_close(database);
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

static void take_verdict(sqlite3_stmt *row, void *verdict) {
    sql_copy_text(row, 0, verdict, ERROR_TEXT_MAX);
}

static bool measure(Database *database, int64_t *bytes, Error *error) {
    return sql_run(database,
                   "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size", NULL,
                   take_number, bytes, error);
}

static bool read_through(Database *database, Error *error) {
    char verdict[ERROR_TEXT_MAX] = "";
    return sql_run(database, "PRAGMA quick_check(1)", NULL, take_verdict, verdict, error) &&
           (strcmp(verdict, "ok") == 0 || error_set(error, "it is damaged: %s", verdict));
}

static bool scan_for_damage(Database *database, Error *error) {
    int64_t bytes = 0;
    return measure(database, &bytes, error) &&
           (bytes > SCAN_BYTES_MAX || read_through(database, error));
}

bool database_check(Database *database, Error *error) {
    sqlite3_busy_timeout(database, OPEN_WAIT_MS);
    bool ok = database_rehearse_writes(database, error) && scan_for_damage(database, error);
    sqlite3_busy_timeout(database, DATABASE_WRITE_WAIT_MS);
    return ok;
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
               sql_fail(database, error)) &&
              read_through(database, error) && migrate(database, &(int64_t){0}, error);
    sqlite3_close(database);
    return ok;
}
