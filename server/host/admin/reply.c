#include "server/host/admin/reply.h"

#include "base/check.h"

HttpReply admin_reply(cJSON *json) {
    HttpReply reply = {HTTP_OK, "application/json", cJSON_PrintUnformatted(json)};
    CHECK(reply.body != NULL);
    cJSON_Delete(json);
    return reply;
}

HttpReply admin_refuse(unsigned status, const char *text) {
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "error", text);
    HttpReply reply = admin_reply(json);
    reply.status = status;
    return reply;
}
