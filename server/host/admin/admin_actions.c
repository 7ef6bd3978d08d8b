/* The routes that steer the server and its rooms. Each leaves a line in the log. */
#include <string.h>

#include "server/host/admin/routes.h"
#include "server/host/log.h"
#include "server/host/loop.h"

static HttpReply reply_done(const char *key) {
    cJSON *json = cJSON_CreateObject();
    json_add_bool(json, key, true);
    return json_reply(json);
}

static HttpReply order_room(const AdminCall *call, StartOutcome (*order)(Server *, const char *),
                            const char *done, const char *not_now) {
    const char *room = json_get_text(call->body, "room");
    if (room == NULL) {
        return json_refusal(HTTP_BAD_REQUEST, "say which room is meant");
    }
    switch (order(call->server, room)) {
    case START_NO_SUCH_ROOM:
        return json_refusal(HTTP_NOT_FOUND, "there is no such room");
    case START_ROOM_EMPTY:
        return json_refusal(HTTP_CONFLICT, "nobody is in that room");
    case START_NOT_NOW:
        return json_refusal(HTTP_CONFLICT,
                            server_is_draining(call->server) ? "the server is draining" : not_now);
    case START_DONE:
        break;
    }
    LOG(LOG_INFO, done, {"room", .text = room});
    return reply_done(done);
}

HttpReply admin_start(const AdminCall *call) {
    return order_room(call, server_start_room, "started",
                      "that room is not waiting; restart plays its round again");
}

HttpReply admin_restart(const AdminCall *call) {
    return order_room(call, server_restart_room, "restarted",
                      "that room has no round under way; start begins one");
}

HttpReply admin_say(const AdminCall *call) {
    const char *room = json_get_text(call->body, "room");
    char line[HTTP_BODY_MAX];
    admin_get_line(call, "text", line, sizeof line);
    if (line[0] == '\0' || strlen(line) >= CHAT_SIZE) {
        Error error;
        error_set(&error, "text must have 1 to %d bytes", CHAT_SIZE - 1);
        return json_refusal(HTTP_BAD_REQUEST, error.text);
    }
    if (!server_say(call->server, room, line)) {
        return json_refusal(HTTP_NOT_FOUND, "there is no such room");
    }
    LOG(LOG_INFO, "said", {"room", .text = room != NULL ? room : ""}, {"text", .text = line});
    return reply_done("said");
}

HttpReply admin_reload(const AdminCall *call) {
    Error error;
    return host_reload(call->host, &error) ? reply_done("reloaded")
                                           : json_refusal(HTTP_BAD_REQUEST, error.text);
}

HttpReply admin_drain(const AdminCall *call) {
    host_drain(call->host);
    return reply_done("draining");
}
