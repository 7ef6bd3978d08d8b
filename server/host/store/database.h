/* The SQLite file: its schema and statements. Every call may wait for the disk. */
#pragma once

#include "server/core/server.h"
#include "server/host/store/bans.h"

typedef struct sqlite3 Database;

/* A finished round, in one block that owns all of its parts. */
typedef struct RoundRecord {
    char room[ROOM_NAME_SIZE];
    uint32_t edition;
    Mode mode;
    Difficulty difficulty;
    int64_t ended_at;   /* Unix time */
    int64_t keep_since; /* rounds that ended earlier may go when this one is saved */
    uint32_t ticks, wave;
    uint32_t player_count;
    PlayerResult players[]; /* best first, and then those who left early */
} RoundRecord;

typedef struct Leaderboard {
    LeaderboardEntry entries[LEADERBOARD_MAX];
    uint32_t count;
} Leaderboard;

/* Creates the file or brings its schema up to date. A NULL path keeps everything in memory. */
Database *database_open(const char *path, Error *error);
void database_close(Database *database);

/* A file that is read-only or partly damaged still opens. This finds that out, and changes
   nothing. */
bool database_check(Database *database, Error *error);

/* One that is stays so, whatever becomes of the file, until it is opened again. */
bool database_is_read_only(Database *database);

/* Writes to a file that was deleted or replaced would seem to work, and be gone at the next start.
 */
bool database_check_place(Database *database, Error *error);

/* All or nothing, and on the disk once it returns. */
bool database_save_round(Database *database, const RoundRecord *round, int64_t *id, Error *error);
bool database_save_ban(Database *database, const Ban *ban, Error *error);
bool database_delete_ban(Database *database, const char *target, Error *error);

bool database_load_bans(Database *database, int64_t now, BanList *bans, Error *error);
bool database_load_leaderboard(Database *database, uint32_t edition, Mode mode, Leaderboard *board,
                               Error *error);
