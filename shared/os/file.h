/* Paths, and small files that are read and written whole. Every error names the path and the
 * system's reason. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum { PATH_SIZE = 4096, FILE_MODE_PUBLIC = 0644, FILE_MODE_PRIVATE = 0600 };

bool path_join(char path[PATH_SIZE], const char *directory, const char *name, Error *error);

/* `environment` is a list like `environ`, or NULL. Gives NULL for a variable that is unset or
   empty. */
const char *environment_find(char *const *environment, const char *name);

/* A path as a person typed it where no shell reads it, so that ~ is the home folder. `typed` may
   be `path` itself. */
bool path_expand(char path[PATH_SIZE], const char *typed, char *const *environment, Error *error);

typedef enum UserFolder { USER_FOLDER_CONFIG, USER_FOLDER_DATA } UserFolder;

/* Ratsnake's folder by the XDG specification, which says to ignore a relative variable. */
bool path_user_folder(char path[PATH_SIZE], UserFolder folder, char *const *environment,
                      Error *error);

bool file_exists(const char *path);

/* The contents and a terminator that `size` does not count, for the caller to free(). NULL if the
   file cannot be read or has more than `limit` bytes. */
void *file_read(const char *path, size_t limit, size_t *size, Error *error);

/* The same of standard input. Opening /dev/stdin fails for another user's pipe or file. */
void *file_read_input(size_t limit, size_t *size, Error *error);

/* A reader, a crash and a full disk find either the old contents or the new. It writes through
   symbolic links, and refuses a read-only file. One that is there keeps its permissions, unless
   `mode` is private. */
bool file_write(const char *path, const void *bytes, size_t size, unsigned mode, Error *error);

/* To a file that is open. False with errno set. */
bool file_write_all(int descriptor, const uint8_t *bytes, size_t size);

/* Makes it and any missing parents, for their owner alone. One that is there is left as it is. */
bool file_make_directories(const char *path, Error *error);

/* A file's text without the blanks and line ends around it. */
bool file_read_line(const char *path, char *line, size_t size, Error *error);

/* The same, but an empty file is refused, since that would quietly mean no password. */
bool file_read_password(const char *path, char *password, size_t size, Error *error);

/* Stores a secret of at most 64 bytes as one line of hex digits, for its owner alone. */
bool file_write_secret(const char *path, const uint8_t *secret, size_t size, Error *error);

/* Reads a secret of exactly `size` bytes in that form. If there is no such file, it draws a secret
   and stores it. A damaged file is an error, and is left as it is. */
bool file_load_or_create_secret(const char *path, uint8_t *secret, size_t size, Error *error);
