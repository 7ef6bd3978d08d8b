/* Running an SQLite statement, and reading its rows. */
#pragma once

#include <sqlite3.h>

#include "base/error.h"
#include "proto/secure.h"

/* What fills a ? in a statement: text, else a key, else the number, else NULL. */
typedef struct Value {
    const char *text;
    const PublicKey *key;
    int64_t number;
    bool is_null;
} Value;

typedef void (*TakeRow)(sqlite3_stmt *row, void *context);

/* Gives false, with SQLite's last message as the error. */
bool sql_fail(sqlite3 *database, Error *error);

bool sql_execute(sqlite3 *database, const char *sql, Error *error);

/* `values` has one for each ?. `take` may be NULL if the statement gives no rows. */
bool sql_run(sqlite3 *database, const char *sql, const Value *values, TakeRow take, void *context,
             Error *error);

/* Commits if `ok`, and otherwise rolls back. True if it committed. */
bool sql_end_transaction(sqlite3 *database, bool ok, Error *error);

/* Empty for NULL. It lasts as long as the row. */
const char *sql_text(sqlite3_stmt *row, int column);
void sql_copy_text(sqlite3_stmt *row, int column, char *text, size_t size);
uint32_t sql_count(sqlite3_stmt *row, int column);
