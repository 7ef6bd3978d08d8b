/* A folder that stands in for the player's XDG directories. */
#pragma once

#include "client/app/store/store.h"
#include "os/file.h"
#include "tests/unit.h"

/* For cmocka. From then on, whatever the game leaves to chance is the same in every run. */
int home_set_up(void **state);
int home_tear_down(void **state);

/* Such as "config/ratsnake/settings.ini". The result lasts until the next call. */
const char *home_path(const char *name);

void home_write(const char *name, const void *bytes, size_t size);
void home_write_text(const char *name, const char *text);
void home_copy_sample(const char *sample, const char *name);

/* While the disk is full, no file of this process can grow. */
void home_fill_disk(bool full);

/* For the caller to free(). */
char *home_read(const char *name, size_t *size);
