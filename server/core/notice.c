#include "server/core/notice.h"

static void post(const Server *server, Notice notice) {
    if (server->hooks.notice != NULL) {
        server->hooks.notice(server->hooks.context, &notice);
    }
}

void notice_member(const Member *member, NoticeType type, const char *text) {
    const Room *room = member->room;
    post(room->server,
         (Notice){type, room->name, member->info.name, text, member->info.id, member->address});
}

void notice_refusal(const Session *session, const char *reason) {
    post(session->server, (Notice){NOTICE_REFUSED, "", "", reason, 0, session->address});
}

void notice_round_started(const Room *room) {
    post(room->server,
         (Notice){
             NOTICE_ROUND_STARTED, room->name, "", mode_name((Mode)room->rules.mode), 0, {{0}}});
}
