/* What the file holds: rounds, leaderboards and the lists of moderation. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "server/host/store/database.h"
#include "server/host/store/sql.h"

enum {
    SEEN_WAIT_MS = 20, /* a crowd of these must not hold up a ban */
    SQL_SIZE = 128,
};

/* Each table has the fields of a Listing, in its order. */
static const struct {
    const char *table;
    bool expires;
} LISTS[LIST_KIND_COUNT] = {[LIST_BANS] = {"bans", true},
                            [LIST_MUTES] = {"mutes", true},
                            [LIST_ROLES] = {"roles", false},
                            [LIST_SEEN] = {"seen", false},
                            [LIST_LEDGER] = {"ledger", false}};

/* A guest bot is stored like the room's own: with no identity, and so on no leaderboard. */
static PlayerResult as_stored(PlayerResult player) {
    if (player.info.is_guest_bot) {
        player.info.is_bot = true;
        player.identity = (Identity){0};
    }
    return player;
}

RoundRecord *round_record_of(const RoundResult *result, int64_t ended_at) {
    RoundRecord *round = memory_new(
        1, sizeof *round + (result->player_count + result->leaver_count) * sizeof(PlayerResult));
    text_copy(round->room, sizeof round->room, result->room);
    round->edition = (uint32_t)result->rules->edition;
    CHECK(round->edition >= EDITION_FIRST && round->edition <= EDITION_NEWEST);
    round->mode = (Mode)result->rules->mode;
    round->difficulty = (Difficulty)result->rules->difficulty;
    round->ended_at = ended_at;
    round->ticks = result->round.elapsed_ticks;
    round->wave = result->round.wave;
    round->unranked = result->unranked;
    for (uint32_t i = 0; i < result->player_count; i++) {
        round->players[round->player_count++] = as_stored(result->players[i]);
    }
    for (uint32_t i = 0; i < result->leaver_count; i++) {
        round->players[round->player_count++] = as_stored(result->leavers[i]);
    }
    return round;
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
    return sql_run(database, "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values, NULL,
                   NULL, error);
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
    return sql_run(database,
                   "INSERT INTO leaderboard VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
                   " ON CONFLICT (edition, mode, identity) DO UPDATE SET name = excluded.name,"
                   " best_score = max(best_score, excluded.best_score),"
                   " best_wave = max(best_wave, excluded.best_wave),"
                   " rounds = rounds + excluded.rounds, wins = wins + excluded.wins",
                   values, NULL, NULL, error);
}

static bool insert_round(Database *database, const RoundRecord *round, int64_t *id, Error *error) {
    const Value values[] = {{.number = round->ended_at},
                            {.text = round->room},
                            {.text = mode_name(round->mode)},
                            {.text = difficulty_name(round->difficulty)},
                            {.number = round->ticks},
                            {.number = round->wave},
                            {.number = round->edition},
                            {.number = !round->unranked},
                            {.text = round->server},
                            {.text = round->report_id, .is_null = round->report_id[0] == '\0'}};
    bool ok = sql_run(database,
                      "INSERT INTO rounds VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
                      " ON CONFLICT DO NOTHING",
                      values, NULL, NULL, error);
    *id = sqlite3_changes(database) > 0 ? sqlite3_last_insert_rowid(database) : 0;
    for (uint32_t i = 0; ok && *id != 0 && i < round->player_count; i++) {
        const PlayerResult *player = &round->players[i];
        ok = save_result(database, *id, player, error) &&
             (player->info.is_bot || round->unranked ||
              raise_standing(database, round, player, error));
    }
    return ok;
}

/* Only the oldest few rounds are looked at, so that no write takes long. */
static bool prune(Database *database, const RoundRecord *round, Error *error) {
    return sql_run(database,
                   "DELETE FROM rounds WHERE id IN (SELECT id FROM rounds ORDER BY id LIMIT 16)"
                   " AND ended_at < ?",
                   &(Value){.number = round->keep_since}, NULL, NULL, error) &&
           sql_run(database, "DELETE FROM bans WHERE expires_at BETWEEN 1 AND ?",
                   &(Value){.number = round->ended_at}, NULL, NULL, error) &&
           sql_run(database, "DELETE FROM mutes WHERE expires_at BETWEEN 1 AND ?",
                   &(Value){.number = round->ended_at}, NULL, NULL, error);
}

bool database_save_round(Database *database, const RoundRecord *round, int64_t *id, Error *error) {
    if (!sql_execute(database, "BEGIN IMMEDIATE", error)) {
        return false;
    }
    bool ok = prune(database, round, error) && insert_round(database, round, id, error);
    return sql_end_transaction(database, ok, error);
}

bool database_save_listing(Database *database, ListKind kind, const char *target,
                           const Listing *listing, Error *error) {
    char sql[SQL_SIZE];
    if (listing == NULL) {
        snprintf(sql, sizeof sql, "DELETE FROM %s WHERE target = ?", LISTS[kind].table);
        return sql_run(database, sql, &(Value){.text = target}, NULL, NULL, error);
    }
    const Value values[] = {{.text = target},
                            {.text = listing->name},
                            {.text = listing->note},
                            {.number = listing->created_at},
                            {.number = listing->expires_at}};
    snprintf(sql, sizeof sql, "REPLACE INTO %s VALUES (?, ?, ?, ?%s)", LISTS[kind].table,
             LISTS[kind].expires ? ", ?" : "");
    return sql_run(database, sql, values, NULL, NULL, error);
}

bool database_begin_visits(Database *database, Error *error) {
    sqlite3_busy_timeout(database, SEEN_WAIT_MS);
    return sql_execute(database, "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE", error);
}

void database_end_visits(Database *database, bool keep) {
    Error ignored;
    sql_end_transaction(database, keep, &ignored);
    sqlite3_busy_timeout(database, DATABASE_WRITE_WAIT_MS);
    sql_execute(database, "PRAGMA synchronous = FULL", &ignored);
}

bool database_rehearse_writes(Database *database, Error *error) {
    RoundRecord *round = memory_new(1, sizeof *round + sizeof(PlayerResult));
    round->player_count = 1;
    int64_t id;
    bool ok = sql_execute(database, "BEGIN IMMEDIATE", error) &&
              database_save_listing(database, LIST_BANS, "", &(Listing){0}, error) &&
              insert_round(database, round, &id, error);
    sqlite3_exec(database, "ROLLBACK", NULL, NULL, NULL);
    free(round);
    return ok;
}

static void take_listing(sqlite3_stmt *row, void *list) {
    Listing listing = {.created_at = sqlite3_column_int64(row, 3),
                       .expires_at = sqlite3_column_int64(row, 4)};
    sql_copy_text(row, 0, listing.target, sizeof listing.target);
    sql_copy_text(row, 1, listing.name, sizeof listing.name);
    sql_copy_text(row, 2, listing.note, sizeof listing.note);
    listings_put(list, &listing);
}

bool database_load_listings(Database *database, ListKind kind, int64_t now, Listings *list,
                            Error *error) {
    char sql[SQL_SIZE];
    snprintf(sql, sizeof sql, "SELECT *, 0 FROM %s ORDER BY target", LISTS[kind].table);
    bool ok = sql_run(database, sql, NULL, take_listing, list, error);
    listings_expire(list, now);
    return ok;
}

static void take_leader(sqlite3_stmt *row, void *context) {
    Leaderboard *board = context;
    LeaderboardEntry *entry = &board->entries[board->count++];
    *entry = (LeaderboardEntry){.best_score = sql_count(row, 2),
                                .best_wave = sql_count(row, 3),
                                .rounds = sql_count(row, 4),
                                .wins = sql_count(row, 5)};
    if (sqlite3_column_bytes(row, 0) == KEY_SIZE) {
        memcpy(entry->identity.bytes, sqlite3_column_blob(row, 0), KEY_SIZE);
    }
    sql_copy_text(row, 1, entry->name, sizeof entry->name);
}

bool database_load_leaderboard(Database *database, uint32_t edition, Mode mode, Leaderboard *board,
                               Error *error) {
    const Value values[] = {
        {.number = edition}, {.text = mode_name(mode)}, {.number = LEADERS_KEPT}};
    board->count = 0;
    return sql_run(database,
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

static void take_result(sqlite3_stmt *row, void *context) {
    const ResultWalk *walk = context;
    walk->visit(walk->context,
                &(StoredResult){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                                sql_text(row, 2), sql_text(row, 3), sql_text(row, 4),
                                sql_text(row, 5), sql_text(row, 15), sql_text(row, 6),
                                sql_count(row, 7), sql_count(row, 8), sql_count(row, 9),
                                sql_count(row, 10), sql_count(row, 11), sql_count(row, 12),
                                sql_count(row, 13), sql_count(row, 14) != 0});
}

bool database_each_result(Database *database, ResultQuery query,
                          void (*visit)(void *context, const StoredResult *result), void *context,
                          Error *error) {
#define RESULTS_ASKED_FOR                                                                          \
    " FROM rounds JOIN results ON round_id = id WHERE id > ?1 AND (?2 = '' OR room = ?2 COLLATE "  \
    "NOCASE)"
    const Value values[] = {{.number = query.after}, {.text = query.room}, {.number = query.rows}};
    return sql_run(
        database,
        "SELECT id, ended_at, room, mode, difficulty, name, fingerprint(identity), edition,"
        " wave, rank, score, best_length, meals, deaths, ranked, server" RESULTS_ASKED_FOR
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
    sql_copy_text(row, 0, namesakes->identity, sizeof namesakes->identity);
}

bool database_find_name(Database *database, const char *name, uint32_t *count,
                        char identity[FINGERPRINT_TEXT_SIZE], Error *error) {
    Namesakes namesakes = {0};
    bool ok = sql_run(database,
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
    if (!sql_execute(database, "BEGIN IMMEDIATE", error)) {
        return false;
    }
    bool ok = true;
    *rows = 0;
    for (size_t i = 0; ok && i < COUNT_OF(DELETIONS); i++) {
        ok = sql_run(database, DELETIONS[i], &(Value){.text = identity}, NULL, NULL, error);
        *rows += (uint32_t)sqlite3_changes(database);
    }
    return sql_end_transaction(database, ok, error) &&
           sql_execute(database, "PRAGMA wal_checkpoint(TRUNCATE)", error);
}

bool database_save_report(Database *database, const char *id, const char *report, Error *error) {
    return sql_run(database,
                   report != NULL ? "INSERT INTO outbox VALUES (?, ?)"
                                  : "DELETE FROM outbox WHERE id = ?",
                   (const Value[]){{.text = id}, {.text = report}}, NULL, NULL, error);
}

typedef struct ReportWalk {
    void (*take)(void *context, const char *id, const char *report);
    void *context;
} ReportWalk;

static void take_report(sqlite3_stmt *row, void *context) {
    const ReportWalk *walk = context;
    walk->take(walk->context, sql_text(row, 0), sql_text(row, 1));
}

bool database_load_reports(Database *database,
                           void (*take)(void *context, const char *id, const char *report),
                           void *context, Error *error) {
    return sql_run(database, "SELECT id, report FROM outbox ORDER BY rowid", NULL, take_report,
                   &(ReportWalk){take, context}, error);
}
