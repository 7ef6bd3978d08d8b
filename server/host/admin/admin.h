/* Checks a request to the admin port, and hands it to its route. docs/configuration.md describes
   each. */
#pragma once

#include "proto/control/words.h"
#include "server/host/http/json.h"
#include "server/host/settings/config.h"
#include "server/host/store/store.h"

typedef struct AdminCall {
    struct Host *host; /* these two are NULL at a hub, */
    Server *server;
    struct Hub *hub; /* and this one at a server */
    const HostConfig *config;
    Store *store;
    const KeyPair *identity;
    uint32_t edition; /* that quick play uses */
    const HttpRequest *request;
    const cJSON *body; /* of a POST: an object whose keys and their types have been checked */
} AdminCall;

static inline void admin_get_line(const AdminCall *call, const char *key, char *line, size_t size) {
    const char *text = json_get_text(call->body, key);
    words_clean_line(line, size, text != NULL ? text : "");
}

/* For /v1/status, where `ctl` waits for a change to reach the disk. */
static inline void admin_add_unsaved(const AdminCall *call, cJSON *status) {
    UnsavedListings unsaved = store_unsaved(call->store);
    json_add_number(status, "unsaved_changes", unsaved.count);
    json_add_text(status, "unsaved_cause", unsaved.cause.text);
}

enum { ADMIN_KEYS_MAX = 8 };

typedef struct AdminRoute {
    const char *method, *path;
    HttpReply (*handle)(const AdminCall *call);
    bool open;                            /* needs no token */
    const char *keys[ADMIN_KEYS_MAX + 1]; /* that its body may have */
} AdminRoute;

/* `own_routes` ends with a NULL path. Those that a server and a hub share come on top of them. */
HttpReply admin_handle(const AdminRoute *own_routes, const char *token, AdminCall call);

/* In admin_people.c. */
HttpReply admin_kick(const AdminCall *call);
HttpReply admin_ban(const AdminCall *call);
HttpReply admin_unban(const AdminCall *call);
HttpReply admin_bans(const AdminCall *call);
HttpReply admin_mute(const AdminCall *call);
HttpReply admin_unmute(const AdminCall *call);
HttpReply admin_mutes(const AdminCall *call);
HttpReply admin_role(const AdminCall *call);
HttpReply admin_roles(const AdminCall *call);
HttpReply admin_seen(const AdminCall *call);

/* In admin_records.c. */
HttpReply admin_leaderboard(const AdminCall *call);
HttpReply admin_results(const AdminCall *call);
HttpReply admin_forget(const AdminCall *call);
HttpReply admin_backup(const AdminCall *call);
