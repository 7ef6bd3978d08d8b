/* The files that a command reads, and names for those that it writes. */
#pragma once

#include "os/file.h"

/* All zero is an empty list. It owns its strings. */
typedef struct PathList {
    char **items;
    uint32_t count, capacity;
} PathList;

void path_list_add(PathList *list, const char *path);
bool path_list_has(const PathList *list, const char *path);
void path_list_free(PathList *list);

/* Adds a file as it is, and for a folder every .ini file below it, by name. Hidden entries and
   links to folders are passed over. A folder with no such file is an error, since a suite that
   tests nothing must not pass. */
bool path_list_add_scenarios(PathList *list, const char *path, Error *error);

/* A path without its folders. */
const char *path_file_name(const char *path);

/* Makes it and any missing parents. Unlike file_make_directories it leaves their permissions to the
   umask, since a CI often collects reports and replays as another user. */
bool path_make_folder(const char *path, Error *error);

bool path_is_folder(const char *path);
bool path_is_same_file(const char *path, const char *other_path);

/* Without a final ".ini", in any letter case. */
size_t path_length_without_ini(const char *path);
