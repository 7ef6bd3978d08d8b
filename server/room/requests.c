/* What a member may send: inputs, and requests on the control channel. */
#include "proto/control/words.h"
#include "server/room/announce.h"
#include "server/room/camera.h"
#include "server/room/seating.h"

enum { LAG_TICKS_MAX = 40 };

static const Rate CHAT_PER_PLAYER = {SECONDS(2), 4};

/* So that what a client receives does not grow with the size of its room. */
static const Rate CHAT_PER_ROOM = {SECONDS(1) / 4, 16};

/* A new seat is a new, shielded snake, and sends a bot away. */
static const Rate SEATS_PER_PLAYER = {SECONDS(5), 3};

static void say(Member *member, const char *text, Microseconds now) {
    Room *room = member->room;
    char line[CHAT_SIZE];
    words_clean_line(line, sizeof line, text);
    if (line[0] == '\0') {
        return;
    }
    if (!room->policy->chat) {
        announce_chat(member, NULL, "Chat is turned off on this server.");
        return;
    }
    if (!limiter_take(&member->chat_limit, CHAT_PER_PLAYER, now) ||
        !limiter_take(&room->chat_limit, CHAT_PER_ROOM, now)) {
        room->counters->requests_over_limit++;
        announce_chat(member, NULL, "That was not sent: there is too much chat at the moment.");
        return;
    }
    if (room->hooks.said != NULL) {
        room->hooks.said(room->hooks.context, member->recipient.to, line);
    }
    announce_chat_to_all(room, member, line);
}

static void set_role(Member *member, bool spectate, Microseconds now) {
    bool changes = member->wants_seat == spectate;
    if (changes && !spectate && !limiter_take(&member->seat_limit, SEATS_PER_PLAYER, now)) {
        member->room->counters->requests_over_limit++;
        announce_chat(member, NULL, "Wait a few seconds before you play again.");
    } else if (changes) {
        seating_want_seat(member, !spectate);
    }
    announce_role(member);
}

void room_take_request(Member *member, const Rs__ClientMessage *request, Microseconds now) {
    member->recipient.heard_at = now;
    switch (request->body_case) {
    case RS__CLIENT_MESSAGE__BODY_SAY:
        say(member, request->say->text, now);
        break;
    case RS__CLIENT_MESSAGE__BODY_SET_ROLE:
        set_role(member, request->set_role->spectate != 0, now);
        break;
    case RS__CLIENT_MESSAGE__BODY_WATCH:
        camera_step(member, request->watch->step);
        break;
    default:
        break;
    }
}

void room_take_input(Member *member, const InputPacket *input, Microseconds now) {
    const Room *room = member->room;
    Recipient *recipient = &member->recipient;
    recipient->heard_at = now;
    if (input->has_snapshot) {
        recipient->has_acknowledged = true;
        recipient->acknowledged = input->snapshot_tick;
        recipient->lag_ticks = min_u32(room->tick - input->snapshot_tick, LAG_TICKS_MAX);
    }
    room->counters->inputs_late += input_queue_add(&member->inputs, input, room->tick + 1, now);
}
