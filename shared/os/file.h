/* Small files, read and written whole. Every error names the path and the system's reason. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum { PATH_SIZE = 4096, FILE_MODE_PUBLIC = 0644, FILE_MODE_PRIVATE = 0600 };

bool path_join(char path[PATH_SIZE], const char *directory, const char *name, Error *error);

bool file_exists(const char *path);

/* The contents and a terminator that `size` does not count, for the caller to free(). NULL if the
   file cannot be read or has more than `limit` bytes. */
void *file_read(const char *path, size_t limit, size_t *size, Error *error);

/* A reader, and a crash, find either the old contents or the new. */
bool file_write(const char *path, const void *bytes, size_t size, unsigned mode, Error *error);

/* Makes any missing parents too. A directory that is already there is fine. */
bool file_make_directories(const char *path, Error *error);

/* A file's text without the blanks and line ends around it: a password, say. */
bool file_read_line(const char *path, char *line, size_t size, Error *error);

/* Reads a secret of exactly `size` bytes (at most 64), stored as one line of hex digits. If there
   is no such file, draws a secret and stores it for its owner alone. A damaged file is an error,
   and is left as it is. */
bool file_load_or_create_secret(const char *path, uint8_t *secret, size_t size, Error *error);
