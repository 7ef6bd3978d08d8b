#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"

enum { READ_STEP = 65536, SECRET_MAX = 64, LINE_FILE_MAX = 65536, LINKS_MAX = 40 };

static bool fail(Error *error, const char *verb, const char *path) {
    return error_set(error, "cannot %s %.300s: %s", verb, path, strerror(errno));
}

bool path_join(char path[PATH_SIZE], const char *directory, const char *name, Error *error) {
    int length = snprintf(path, PATH_SIZE, "%s/%s", directory, name);
    return length < PATH_SIZE || error_set(error, "the path %.100s... is too long", directory);
}

const char *environment_find(char *const *environment, const char *name) {
    size_t length = strlen(name);
    for (char *const *entry = environment; entry != NULL && *entry != NULL; entry++) {
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=' &&
            (*entry)[length + 1] != '\0') {
            return *entry + length + 1;
        }
    }
    return NULL;
}

bool path_expand(char path[PATH_SIZE], const char *typed, char *const *environment, Error *error) {
    const char *home = "";
    const char *rest = typed;
    if (typed[0] == '~') {
        home = environment_find(environment, "HOME");
        rest = typed + 1;
        if (rest[0] != '/' && rest[0] != '\0') {
            return error_set(error, "only ~/ stands for a home folder; write %.100s out", typed);
        }
        if (home == NULL) {
            return error_set(error, "HOME is not set, so %.100s has no meaning", typed);
        }
    }
    char whole[PATH_SIZE];
    if (snprintf(whole, sizeof whole, "%s%s", home, rest) >= PATH_SIZE) {
        return error_set(error, "the path %.100s... is too long", typed);
    }
    return text_copy(path, PATH_SIZE, whole);
}

bool path_user_folder(char path[PATH_SIZE], UserFolder folder, char *const *environment,
                      Error *error) {
    bool is_config = folder == USER_FOLDER_CONFIG;
    const char *base =
        environment_find(environment, is_config ? "XDG_CONFIG_HOME" : "XDG_DATA_HOME");
    if (base != NULL && base[0] == '/') {
        return path_join(path, base, "ratsnake", error);
    }
    return path_expand(path, is_config ? "~/.config/ratsnake" : "~/.local/share/ratsnake",
                       environment, error);
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

static bool is_known_to_exceed(FILE *file, size_t limit) {
    struct stat status;
    return fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) &&
           (uint64_t)status.st_size > limit;
}

/* Reads in steps, since a pipe does not know its size. Stops once past the limit. */
static char *read_past(FILE *file, size_t limit, size_t *size) {
    char *bytes = NULL;
    uint32_t capacity = 0;
    size_t got;
    *size = 0;
    do {
        bytes = memory_reserve(bytes, &capacity, (uint32_t)(*size + READ_STEP + 1), 1);
        got = fread(bytes + *size, 1, READ_STEP, file);
        *size += got;
    } while (got == READ_STEP && *size <= limit);
    bytes[*size] = '\0';
    return bytes;
}

static void *read_whole(FILE *file, const char *path, size_t limit, size_t *size, Error *error) {
    CHECK(limit <= INT32_MAX);
    char *bytes = is_known_to_exceed(file, limit) ? NULL : read_past(file, limit, size);
    bool ok = !ferror(file) || fail(error, "read", path);
    if (ok && (bytes == NULL || *size > limit)) {
        ok = error_set(error, "%.300s is larger than %zu bytes", path, limit);
    }
    if (!ok) {
        free(bytes);
        return NULL;
    }
    return bytes;
}

void *file_read(const char *path, size_t limit, size_t *size, Error *error) {
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        fail(error, "read", path);
        return NULL;
    }
    void *bytes = read_whole(file, path, limit, size, error);
    fclose(file);
    return bytes;
}

void *file_read_input(size_t limit, size_t *size, Error *error) {
    return read_whole(stdin, "standard input", limit, size, error);
}

bool file_write_all(int descriptor, const uint8_t *bytes, size_t size) {
    while (size > 0) {
        ssize_t written = write(descriptor, bytes, size);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        if (written > 0) {
            bytes += written;
            size -= (size_t)written;
        }
    }
    return true;
}

/* How much of the path names its folder, with the last slash. */
static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? (size_t)(slash - path) + 1 : 0;
}

/* A new name outlasts a power cut only once its folder is on the disk. Some file systems cannot
   be asked, and the file is in place by now, so a failure is not reported. */
static void sync_folder_of(const char *path) {
    char folder[PATH_SIZE + 1];
    snprintf(folder, sizeof folder, "%.*s.", (int)folder_length(path), path);
    int descriptor = open(folder, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
}

/* Writes a temporary file beside `path`, and has `publish` give it that name. */
static bool write_then(int (*publish)(const char *from, const char *to), const char *path,
                       const void *bytes, size_t size, unsigned mode, Error *error) {
    char temporary[PATH_SIZE + 8];
    snprintf(temporary, sizeof temporary, "%s.XXXXXX", path);
    int descriptor = mkstemp(temporary);
    if (descriptor < 0) {
        return fail(error, "write", path);
    }
    bool ok = file_write_all(descriptor, bytes, size) && fchmod(descriptor, (mode_t)mode) == 0 &&
              fsync(descriptor) == 0 && publish(temporary, path) == 0;
    if (!ok) {
        fail(error, "write", path);
    }
    close(descriptor);
    unlink(temporary);
    sync_folder_of(path);
    return ok;
}

/* Unlike realpath(), this also follows a link to a file that is yet to be made. */
static bool follow_links(const char *path, char target[PATH_SIZE]) {
    bool fits = text_copy(target, PATH_SIZE, path);
    for (int links = 0; fits && links < LINKS_MAX; links++) {
        char next[PATH_SIZE] = "";
        if (readlink(target, next, sizeof next - 1) < 0) {
            return true;
        }
        size_t kept = next[0] == '/' ? 0 : folder_length(target);
        fits = text_copy(target + kept, PATH_SIZE - kept, next);
    }
    errno = fits ? ELOOP : ENAMETOOLONG;
    return false;
}

static bool write_in_place(const char *path, const void *bytes, size_t size, Error *error) {
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    bool ok =
        (descriptor >= 0 && file_write_all(descriptor, bytes, size)) || fail(error, "write", path);
    if (descriptor >= 0) {
        close(descriptor);
    }
    return ok;
}

bool file_write(const char *path, const void *bytes, size_t size, unsigned mode, Error *error) {
    struct stat old;
    bool is_there = stat(path, &old) == 0;
    if (is_there && !S_ISREG(old.st_mode)) {
        return write_in_place(path, bytes, size, error); /* a device must not be replaced */
    }
    char target[PATH_SIZE];
    if ((is_there && access(path, W_OK) != 0) || !follow_links(path, target)) {
        return fail(error, "write", path);
    }
    bool keeps_mode = is_there && mode != FILE_MODE_PRIVATE;
    return write_then(rename, target, bytes, size, keeps_mode ? old.st_mode & 0777 : mode, error);
}

static bool make_directory(const char *path) {
    struct stat status;
    if (mkdir(path, 0700) == 0) {
        return true;
    }
    int reason = errno == EEXIST ? ENOTDIR : errno;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        return true;
    }
    /* A name that is taken, and yet leads to nothing, is a broken link. */
    errno = reason == ENOTDIR && !file_exists(path) ? ENOENT : reason;
    return false;
}

bool file_make_directories(const char *path, Error *error) {
    char partial[PATH_SIZE];
    if (!text_copy(partial, sizeof partial, path)) {
        return error_set(error, "the path %.100s... is too long", path);
    }
    for (char *at = partial; *at != '\0'; at++) {
        if (*at == '/' && at != partial) {
            *at = '\0';
            if (!make_directory(partial)) {
                return fail(error, "create", path);
            }
            *at = '/';
        }
    }
    return make_directory(partial) || fail(error, "create", path);
}

bool file_read_line(const char *path, char *line, size_t size, Error *error) {
    static const char blanks[] = " \t\r\n";
    size_t length;
    char *text = file_read(path, LINE_FILE_MAX, &length, error);
    if (text == NULL) {
        return false;
    }
    while (length > 0 && text[length - 1] != '\0' && strchr(blanks, text[length - 1]) != NULL) {
        text[--length] = '\0';
    }
    const char *start = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
    start += strspn(start, blanks);
    bool ok =
        strlen(text) == length && strpbrk(start, "\r\n") == NULL && text_copy(line, size, start);
    free(text);
    return ok || error_set(error, "%.300s must hold one line of UTF-8 text, of at most %zu bytes",
                           path, size - 1);
}

bool file_read_password(const char *path, char *password, size_t size, Error *error) {
    return file_read_line(path, password, size, error) &&
           (password[0] != '\0' || error_set(error, "%.300s is empty", path));
}

/* Of two programs that start at once, the first keeps its secret and the second reads it. */
static int publish_unless_there(const char *from, const char *to) {
    if (link(from, to) == 0 || errno == EEXIST) {
        return 0;
    }
    return rename(from, to); /* some file systems have no hard links */
}

/* Returns the length, with the line's end. */
static size_t format_secret(const uint8_t *secret, size_t size, char line[2 * SECRET_MAX + 1]) {
    CHECK(size <= SECRET_MAX);
    sodium_bin2hex(line, 2 * SECRET_MAX + 1, secret, size);
    line[2 * size] = '\n';
    return 2 * size + 1;
}

bool file_write_secret(const char *path, const uint8_t *secret, size_t size, Error *error) {
    char line[2 * SECRET_MAX + 1];
    return file_write(path, line, format_secret(secret, size, line), FILE_MODE_PRIVATE, error);
}

static bool create_secret(const char *path, size_t size, Error *error) {
    uint8_t secret[SECRET_MAX];
    char line[2 * SECRET_MAX + 1];
    CHECK(sodium_init() >= 0);
    randombytes_buf(secret, size);
    return write_then(publish_unless_there, path, line, format_secret(secret, size, line),
                      FILE_MODE_PRIVATE, error);
}

bool file_load_or_create_secret(const char *path, uint8_t *secret, size_t size, Error *error) {
    CHECK(size <= SECRET_MAX);
    if (!file_exists(path) && !create_secret(path, size, error)) {
        return false;
    }
    char line[4 * SECRET_MAX];
    if (!file_read_line(path, line, sizeof line, error)) {
        return false;
    }
    size_t found = 0;
    if (sodium_hex2bin(secret, size, line, strlen(line), NULL, &found, NULL) != 0 ||
        found != size) {
        return error_set(error, "%.300s is damaged: it should hold %zu hex digits", path, 2 * size);
    }
    return true;
}
