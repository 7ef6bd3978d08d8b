#include "server/host/store/backup.h"

#include <errno.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/check.h"
#include "server/host/store/data_dir.h"

static const char HEADING[] = "ratsnake backup 1\n";

enum {
    HEADING_SIZE = sizeof HEADING - 1,
    VERSION_AT = sizeof "ratsnake backup " - 1,
    DATABASE_AT = HEADING_SIZE + KEY_SIZE,
    HASH_SIZE = crypto_generichash_BYTES,
};

/* The log of a server that was killed would be applied to the restored database, so it goes too. */
static const char *const FILES[] = {"server.key", "ratsnake.db", "ratsnake.db-wal",
                                    "ratsnake.db-shm"};
enum { FILES_RESTORED = 2 };

uint8_t *backup_make(Database *database, const uint8_t secret[KEY_SIZE], size_t *size,
                     Error *error) {
    _Static_assert(HASH_SIZE <= (int)DATABASE_AT, "the margin behind the database holds the hash");
    uint8_t *backup =
        database_copy(database, DATABASE_AT, BACKUP_BYTES_MAX - 2 * DATABASE_AT, size, error);
    if (backup != NULL) {
        memcpy(backup, HEADING, HEADING_SIZE);
        memcpy(backup + HEADING_SIZE, secret, KEY_SIZE);
        *size += DATABASE_AT;
        crypto_generichash(backup + *size, HASH_SIZE, backup, *size, NULL, 0);
        *size += HASH_SIZE;
    }
    return backup;
}

bool backup_check(const uint8_t *backup, size_t size, Error *error) {
    if (size < HEADING_SIZE || memcmp(backup, HEADING, VERSION_AT) != 0) {
        return error_set(error, "it is not a backup that ctl backup made");
    }
    if (memcmp(backup, HEADING, HEADING_SIZE) != 0) {
        return error_set(error, "it is damaged, or a newer version of Ratsnake wrote it");
    }
    uint8_t hash[HASH_SIZE];
    if (size < DATABASE_AT + HASH_SIZE ||
        crypto_generichash(hash, sizeof hash, backup, size - HASH_SIZE, NULL, 0) != 0 ||
        memcmp(hash, backup + size - HASH_SIZE, HASH_SIZE) != 0) {
        return error_set(error, "it is damaged or cut short, since its checksum is wrong");
    }
    return database_check_copy(backup + DATABASE_AT, size - DATABASE_AT - HASH_SIZE, error);
}

static bool write_key(const char *path, const uint8_t *backup, Error *error) {
    return file_write_secret(path, backup + HEADING_SIZE, KEY_SIZE, error);
}

static bool make_folder(char path[PATH_SIZE], const char *parent, const char *name, Error *error) {
    return path_join(path, parent, name, error) &&
           (mkdtemp(path) != NULL ||
            error_set(error, "cannot write to %.300s: %s", parent, strerror(errno)));
}

/* With no `to`, they are deleted. Files that are not there are passed over. */
static bool move_files(const char *from, const char *to, size_t count, Error *error) {
    for (size_t i = 0; i < count; i++) {
        char old[PATH_SIZE], new[PATH_SIZE];
        if (!path_join(old, from, FILES[i], error) ||
            (to != NULL && !path_join(new, to, FILES[i], error))) {
            return false;
        }
        if ((to != NULL ? rename(old, new) : unlink(old)) != 0 && errno != ENOENT) {
            return error_set(error, "cannot move %.300s: %s", old, strerror(errno));
        }
    }
    return true;
}

static bool unpack(const uint8_t *backup, size_t size, const char *folder, Error *error) {
    char key[PATH_SIZE], database[PATH_SIZE];
    return path_join(key, folder, FILES[0], error) && write_key(key, backup, error) &&
           path_join(database, folder, FILES[1], error) &&
           file_write(database, backup + DATABASE_AT, size - DATABASE_AT - HASH_SIZE,
                      FILE_MODE_PRIVATE, error);
}

static bool swap_in(const char *fresh, const char *data_dir, char kept_in[PATH_SIZE],
                    Error *error) {
    if (!make_folder(kept_in, data_dir, "before-restore.XXXXXX", error)) {
        return false;
    }
    bool ok = move_files(data_dir, kept_in, COUNT_OF(FILES), error) &&
              move_files(fresh, data_dir, FILES_RESTORED, error);
    if (!ok) {
        move_files(kept_in, data_dir, COUNT_OF(FILES), &(Error){0});
    }
    if (rmdir(kept_in) == 0) {
        kept_in[0] = '\0';
    }
    return ok;
}

/* Everything is written before anything is moved, so a full disk changes nothing. */
bool backup_restore(const uint8_t *backup, size_t size, const HostConfig *config,
                    char kept_in[PATH_SIZE], Error *error) {
    int lock = data_dir_lock(config, true, error);
    char fresh[PATH_SIZE];
    bool ok = lock >= 0 && make_folder(fresh, config->data_dir, "restoring.XXXXXX", error);
    if (ok) {
        ok = unpack(backup, size, fresh, error) && swap_in(fresh, config->data_dir, kept_in, error);
        move_files(fresh, NULL, FILES_RESTORED, &(Error){0});
        rmdir(fresh);
    }
    if (lock >= 0) {
        close(lock);
    }
    return ok;
}

bool backup_restore_key_file(const uint8_t *backup, const HostConfig *config, Error *error) {
    uint8_t secret[KEY_SIZE];
    if (config->key_file[0] == '\0') {
        return true;
    }
    if (!file_exists(config->key_file)) {
        return write_key(config->key_file, backup, error);
    }
    return file_load_or_create_secret(config->key_file, secret, sizeof secret, error) &&
           (sodium_memcmp(secret, backup + HEADING_SIZE, KEY_SIZE) == 0 ||
            error_set(error, "server.key_file holds another key than the backup's, which is now "
                             "server.key in the data directory"));
}
