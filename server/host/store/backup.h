/* A server's key and database in one file: a heading, the key, the database, and a hash of those.
 */
#pragma once

#include "server/host/settings/config.h"
#include "server/host/store/database.h"

enum { BACKUP_BYTES_MAX = 1 << 30 };

/* For the caller to free(), or NULL. */
uint8_t *backup_make(Database *database, const uint8_t secret[KEY_SIZE], size_t *size,
                     Error *error);

/* Whether it is whole, and this version can use it. */
bool backup_check(const uint8_t *backup, size_t size, Error *error);

/* Puts a backup that has been checked into the data directory, unless a server is using that. What
   was there goes into a new folder, whose path is `kept_in`, or empty if there was nothing. */
bool backup_restore(const uint8_t *backup, size_t size, const HostConfig *config,
                    char kept_in[PATH_SIZE], Error *error);

/* False if `key_file` is set and holds another key than the backup's, which it then keeps. */
bool backup_restore_key_file(const uint8_t *backup, const HostConfig *config, Error *error);
