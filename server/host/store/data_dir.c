#include "server/host/store/data_dir.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "server/host/log.h"

enum { TOKEN_BYTES = 24, NOTE_SIZE = 48 };

static bool path_of(char path[PATH_SIZE], const HostConfig *config, const char *name,
                    Error *error) {
    if (config->data_dir[0] == '\0') {
        return error_set(error, "there is no data directory: set %s.data_dir or HOME",
                         program_word(config->program));
    }
    return path_join(path, config->data_dir, name, error);
}

/* Where the file system has no locks, nothing is in the way. */
int data_dir_lock(const HostConfig *config, bool alone, Error *error) {
    char path[PATH_SIZE];
    if (!path_of(path, config, ".", error) || !file_make_directories(config->data_dir, error)) {
        return -1;
    }
    int lock = access(path, W_OK | X_OK) == 0 ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (lock < 0) {
        error_set(error, "cannot write to %.300s: %s", config->data_dir, strerror(errno));
    } else if (flock(lock, (alone ? LOCK_EX : LOCK_SH) | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        error_set(error,
                  alone ? "a server or a hub is running in %.300s; stop it first"
                        : "a hub is running in %.300s, or a backup is being restored into it",
                  config->data_dir);
        close(lock);
        return -1;
    }
    return lock;
}

static bool load_key(DataDir *data, const char *path, Error *error) {
    uint8_t secret[KEY_SIZE];
    if (!file_load_or_create_secret(path, secret, sizeof secret, error)) {
        return false;
    }
    data->identity = key_pair_from_secret(secret);
    return true;
}

static bool load_key_file(DataDir *data, const HostConfig *config, Error *error) {
    if (!file_exists(config->key_file)) {
        LOG(LOG_WARNING, "server.key_file is missing, so a new key is made there",
            {"path", .text = config->key_file});
    }
    return load_key(data, config->key_file, error) || error_prefix(error, "server.key_file: ");
}

static bool load_own_key(DataDir *data, const HostConfig *config, const char *database_path,
                         Error *error) {
    char key_path[PATH_SIZE];
    if (!path_of(key_path, config, "server.key", error)) {
        return false;
    }
    /* The key is made first, so a database without one has lost it. */
    if (file_exists(database_path) && !file_exists(key_path)) {
        LOG(LOG_WARNING,
            config->program == PROGRAM_HUB
                ? "the key is missing, so a new one is made"
                : "the key is missing, so a new one is made and old invites stop working",
            {"path", .text = key_path});
    }
    data->is_new = !file_exists(database_path);
    if (file_exists(key_path) && !file_exists(database_path)) {
        LOG(LOG_WARNING, "the database is missing, so a new one is made with no bans or results",
            {"path", .text = database_path});
    }
    return load_key(data, key_path, error);
}

static bool open_on_disk(DataDir *data, const HostConfig *config, Error *error) {
    char path[PATH_SIZE];
    data->lock = data_dir_lock(config, config->program == PROGRAM_HUB, error);
    if (data->lock < 0) {
        return false;
    }
    if (path_of(path, config, "ratsnake.db", error) &&
        (config->key_file[0] != '\0' || load_own_key(data, config, path, error))) {
        data->store = store_open(path, error);
    }
    if (data->store == NULL) {
        close(data->lock);
    }
    return data->store != NULL;
}

/* Whether a symbolic link on the way leads nowhere, as one to a disk that is not mounted does. */
static bool is_behind_broken_link(const char *path) {
    char nearest[PATH_SIZE];
    struct stat status;
    text_copy(nearest, sizeof nearest, path);
    while (lstat(nearest, &status) != 0) {
        char *slash = strrchr(nearest, '/');
        if (slash == NULL) {
            return false;
        }
        *slash = '\0';
    }
    return !file_exists(nearest);
}

/* A directory that cannot be listed, or that is away for now, may hold anything. */
static bool holds_nothing(const char *path) {
    DIR *listing = opendir(path);
    if (listing == NULL) {
        return errno == ENOTDIR || (!file_exists(path) && !is_behind_broken_link(path));
    }
    const struct dirent *entry;
    do {
        entry = readdir(listing);
    } while (entry != NULL &&
             (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0));
    closedir(listing);
    return entry == NULL;
}

bool data_dir_open(DataDir *data, const HostConfig *config, Error *error) {
    bool may_give_way = config->program == PROGRAM_SERVER && !config->data_dir_chosen &&
                        holds_nothing(config->data_dir);
    bool has_key_file = config->key_file[0] != '\0';
    if (has_key_file && !load_key_file(data, config, error)) {
        return false;
    }
    data->usable = open_on_disk(data, config, error);
    if (data->usable) {
        return true;
    }
    error_prefix(error, "the data directory is not usable by uid %u: ", (unsigned)getuid());
    if (!may_give_way) {
        return false;
    }
    LOG(LOG_WARNING,
        has_key_file ? "nothing will be kept"
                     : "nothing will be kept, and the key lasts for this run only",
        {"error", .text = error->text});
    data->identity = has_key_file ? data->identity : key_pair_generate();
    data->store = store_open(NULL, error);
    return data->store != NULL;
}

bool data_dir_close(DataDir *data) {
    bool saved = store_close(data->store);
    if (data->usable) {
        close(data->lock);
    }
    return saved;
}

bool data_dir_token(const HostConfig *config, bool create, char token[TOKEN_SIZE], Error *error) {
    if (config->admin_token[0] != '\0') {
        return text_copy(token, TOKEN_SIZE, config->admin_token);
    }
    char path[PATH_SIZE];
    uint8_t secret[TOKEN_BYTES];
    if (config->admin_token_file[0] != '\0') {
        return file_read_password(config->admin_token_file, token, TOKEN_SIZE, error);
    }
    if (!path_of(path, config, "admin.token", error) ||
        (create && !file_exists(path) &&
         !file_load_or_create_secret(path, secret, sizeof secret, error))) {
        return false;
    }
    return file_read_password(path, token, TOKEN_SIZE, error);
}

static bool note_path(char path[PATH_SIZE], const HostConfig *config, uint32_t port) {
    char name[NOTE_SIZE];
    Error error;
    snprintf(name, sizeof name, "running-%u.txt", port);
    return path_of(path, config, name, &error);
}

/* A server whose port was picked for it is found under that port too. */
static void write_under(const HostConfig *config, uint32_t port, AdminNote note) {
    char path[PATH_SIZE];
    char address[ADDRESS_TEXT_SIZE];
    char line[NOTE_SIZE];
    Error error;
    snprintf(line, sizeof line, "%s %u\n", net_address_format(note.admin, address), note.game_port);
    if (note_path(path, config, port) &&
        !file_write(path, line, strlen(line), FILE_MODE_PUBLIC, &error)) {
        LOG(LOG_WARNING, "ctl may need admin.port to find this server",
            {"error", .text = error.text});
    }
}

void admin_note_write(const HostConfig *config, AdminNote note) {
    write_under(config, note.game_port, note);
    if (config->port == 0) {
        write_under(config, 0, note);
    }
}

bool admin_note_read(const HostConfig *config, AdminNote *note) {
    char path[PATH_SIZE];
    char line[NOTE_SIZE];
    Error error;
    if (!note_path(path, config, config->port) ||
        !file_read_line(path, line, sizeof line, &error)) {
        return false;
    }
    char *space = strchr(line, ' ');
    if (space == NULL) {
        return false;
    }
    *space = '\0';
    Invite admin;
    if (!invite_parse(line, &admin, &error) || !net_ip_parse(admin.host, &note->admin.ip)) {
        return false;
    }
    note->admin.port = admin.port;
    note->game_port = (uint16_t)strtoul(space + 1, NULL, 10);
    return true;
}

void admin_note_remove(const HostConfig *config, AdminNote note) {
    char path[PATH_SIZE];
    AdminNote latest;
    if (config->port == 0 && admin_note_read(config, &latest) &&
        latest.game_port == note.game_port && note_path(path, config, 0)) {
        unlink(path);
    }
    if (note_path(path, config, note.game_port)) {
        unlink(path);
    }
}
