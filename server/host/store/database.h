/* The SQLite file: its schema and statements. Every call may wait for the disk. */
#pragma once

#include "server/core/server.h"
#include "server/host/store/listings.h"

typedef struct sqlite3 Database;

enum { DATABASE_WRITE_WAIT_MS = 500 }; /* short, since a shutdown may be waiting */

enum { REPORT_ID_SIZE = 33, SERVER_ADDRESS_SIZE = HOST_NAME_SIZE + 6 };

/* A finished round, in one block that owns all of its parts. */
typedef struct RoundRecord {
    char room[ROOM_NAME_SIZE];
    uint32_t edition;
    Mode mode;
    Difficulty difficulty;
    int64_t ended_at;   /* Unix time */
    int64_t keep_since; /* rounds that ended earlier may go when this one is saved */
    uint32_t ticks, wave;
    bool unranked;

    /* At a hub: where it was played, and what keeps it from being saved twice. Else empty. */
    char server[SERVER_ADDRESS_SIZE], report_id[REPORT_ID_SIZE];

    uint32_t player_count;
    PlayerResult players[]; /* best first, and then those who left early */
} RoundRecord;

/* For the caller to free(). */
RoundRecord *round_record_of(const RoundResult *result, int64_t ended_at);

/* More than are shown, so that there are others to move up while some are banned. */
enum { LEADERS_KEPT = 3 * LEADERBOARD_MAX };

typedef struct Leaderboard {
    LeaderboardEntry entries[LEADERS_KEPT];
    uint32_t count;
} Leaderboard;

/* Creates the file or brings its schema up to date. A NULL path keeps everything in memory. */
Database *database_open(const char *path, Error *error);
void database_close(Database *database);

/* A file that is read-only or partly damaged still opens. This finds that out, and changes
   nothing. */
bool database_check(Database *database, Error *error);

/* Part of that check: makes each kind of change, and takes it back. */
bool database_rehearse_writes(Database *database, Error *error);

/* One that is stays so, whatever becomes of the file, until it is opened again. */
bool database_is_read_only(Database *database);

/* Writes to a file that was deleted or replaced would seem to work, and be gone at the next start.
 */
bool database_check_place(Database *database, Error *error);

/* All or nothing, and on the disk once it returns. The id is 0 if its report was saved before. */
bool database_save_round(Database *database, const RoundRecord *round, int64_t *id, Error *error);

/* A NULL `listing` deletes the one on `target`. */
bool database_save_listing(Database *database, ListKind kind, const char *target,
                           const Listing *listing, Error *error);

/* What is saved between these two is one transaction that does not wait for the disk, since who was
   seen is not worth that. Call the second even if the first has failed. */
bool database_begin_visits(Database *database, Error *error);
void database_end_visits(Database *database, bool keep);

bool database_load_listings(Database *database, ListKind kind, int64_t now, Listings *list,
                            Error *error);

/* It leaves out whoever is banned for good. */
bool database_load_leaderboard(Database *database, uint32_t edition, Mode mode, Leaderboard *board,
                               Error *error);

/* One player of one round. Its texts last for the call. */
typedef struct StoredResult {
    int64_t round, ended_at;
    const char *room, *mode, *difficulty, *name, *server;
    const char *identity; /* a fingerprint; empty for a bot */
    uint32_t edition, wave, rank, score, best_length, meals, deaths;
    bool ranked;
} StoredResult;

typedef struct ResultQuery {
    const char *room; /* empty for all */
    int64_t after;    /* a round's number */
    uint32_t rows;    /* no further round is begun after so many */
} ResultQuery;

/* Oldest first. */
bool database_each_result(Database *database, ResultQuery query,
                          void (*visit)(void *context, const StoredResult *result), void *context,
                          Error *error);

/* How many identities have played under a name, and the fingerprint of one of them. */
bool database_find_name(Database *database, const char *name, uint32_t *count,
                        char identity[FINGERPRINT_TEXT_SIZE], Error *error);

/* Overwrites an identity's results and standings, and counts them. */
bool database_forget(Database *database, const char *identity, uint32_t *rows, Error *error);

/* What a member has yet to tell its hub. A NULL `report` deletes it. They load oldest first. */
bool database_save_report(Database *database, const char *id, const char *report, Error *error);
bool database_load_reports(Database *database,
                           void (*take)(void *context, const char *id, const char *report),
                           void *context, Error *error);

/* The whole file as it stands, behind `margin` free bytes on either side, for the caller to
   free(). NULL if it is over `limit` bytes. */
uint8_t *database_copy(Database *database, size_t margin, size_t limit, size_t *size, Error *error);

/* Whether such a copy is sound, and not too new for this version. */
bool database_check_copy(const uint8_t *bytes, size_t size, Error *error);
