/* What each admin route is given, and the routes themselves. */
#pragma once

#include "server/host/host.h"
#include "server/host/http/json.h"

typedef struct AdminCall {
    Host *host;
    const HttpRequest *request;
    const cJSON *body; /* of a POST: an object whose keys and their types have been checked */
} AdminCall;

/* In admin_lists.c. */
HttpReply admin_health(const AdminCall *call);
HttpReply admin_status(const AdminCall *call);
HttpReply admin_rooms(const AdminCall *call);
HttpReply admin_players(const AdminCall *call);
HttpReply admin_leaderboard(const AdminCall *call);
HttpReply admin_bans(const AdminCall *call);

/* In admin_actions.c. */
HttpReply admin_kick(const AdminCall *call);
HttpReply admin_ban(const AdminCall *call);
HttpReply admin_unban(const AdminCall *call);
HttpReply admin_say(const AdminCall *call);
HttpReply admin_reload(const AdminCall *call);
HttpReply admin_drain(const AdminCall *call);

/* In metrics.c. */
HttpReply admin_metrics(const AdminCall *call);
