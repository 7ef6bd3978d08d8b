/* Text that comes from players. It is cleaned and shortened, never refused. */
#pragma once

#include <stdbool.h>

#include "proto/wire.h"

/* Normalised UTF-8 on one line, with nothing invisible, and never empty. */
void words_clean_name(char name[NAME_SIZE], const char *text);

/* The same for chat and other sentences, but it may come out empty. */
void words_clean_line(char *line, size_t size, const char *text);

/* Whether two clean names would pass for each other. */
bool words_names_clash(const char *a, const char *b);

/* A hash that is equal for names that clash. */
uint64_t words_name_key(const char *name);

/* Whether a name could be taken for the voice of a server that is called `server_name`. */
bool words_name_is_official(const char *name, const char *server_name);

/* Makes "Ada 2" from a clean name, shortening it if need be. */
void words_number_name(char numbered[NAME_SIZE], const char *name, uint32_t number);
