/* The reports that the hub does not have yet, oldest first. Each is on disk too, so that it
   outlasts a restart, and has an id, by which the hub counts it once however often it is sent. */
#pragma once

#include "server/host/http/json.h"
#include "server/host/store/store.h"

typedef struct Outbox Outbox;

/* Waits for the disk, to read what an earlier run left. */
Outbox *outbox_create(Store *store);
void outbox_destroy(Outbox *outbox);

/* Takes over `body`, which the report holds under that key. */
void outbox_add(Outbox *outbox, const char *key, cJSON *body);

/* NULL if it is empty. */
const char *outbox_first(const Outbox *outbox);

/* One that the hub could not read stays on disk, for when both have been upgraded. */
void outbox_remove_first(Outbox *outbox, bool was_taken);

uint32_t outbox_count(const Outbox *outbox);
