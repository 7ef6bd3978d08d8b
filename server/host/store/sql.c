#include "server/host/store/sql.h"

#include "base/text.h"

bool sql_fail(sqlite3 *database, Error *error) {
    return error_set(error, "%s", sqlite3_errmsg(database));
}

bool sql_execute(sqlite3 *database, const char *sql, Error *error) {
    return sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK || sql_fail(database, error);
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

bool sql_run(sqlite3 *database, const char *sql, const Value *values, TakeRow take, void *context,
             Error *error) {
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(database, sql, -1, &statement, NULL) != SQLITE_OK) {
        return sql_fail(database, error);
    }
    for (int i = 0; values != NULL && i < sqlite3_bind_parameter_count(statement); i++) {
        bind(statement, i + 1, values[i]);
    }
    int result = sqlite3_step(statement);
    for (; result == SQLITE_ROW && take != NULL; result = sqlite3_step(statement)) {
        take(statement, context);
    }
    bool ok = result == SQLITE_DONE || sql_fail(database, error);
    sqlite3_finalize(statement);
    return ok;
}

bool sql_end_transaction(sqlite3 *database, bool ok, Error *error) {
    if (ok && sql_execute(database, "COMMIT", error)) {
        return true;
    }
    sqlite3_exec(database, "ROLLBACK", NULL, NULL, NULL);
    return false;
}

const char *sql_text(sqlite3_stmt *row, int column) {
    const char *stored = (const char *)sqlite3_column_text(row, column);
    return stored != NULL ? stored : "";
}

void sql_copy_text(sqlite3_stmt *row, int column, char *text, size_t size) {
    text_copy(text, size, sql_text(row, column));
}

uint32_t sql_count(sqlite3_stmt *row, int column) {
    return (uint32_t)sqlite3_column_int64(row, column);
}
