/* What a member may send: inputs, and requests on the control channel. */
#include "proto/control/words.h"
#include "server/room/announce.h"
#include "server/room/ballot.h"
#include "server/room/camera.h"
#include "server/room/lobby.h"
#include "server/room/seating.h"

enum { LAG_TICKS_MAX = 40 };

static const Rate CHAT_PER_PLAYER = {SECONDS(2), 4};

/* So that what a client receives does not grow with the size of its room. */
static const Rate CHAT_PER_ROOM = {SECONDS(1) / 4, 16};

static const Rate EMOTES_PER_PLAYER = {SECONDS(2), 3};

/* A new seat is a new, shielded snake, and sends a bot away. */
static const Rate SEATS_PER_PLAYER = {SECONDS(5), 3};

static void say(Member *member, const char *text, Microseconds now) {
    Room *room = member->room;
    char line[CHAT_SIZE];
    words_clean_line(line, sizeof line, text);
    if (line[0] == '\0') {
        return;
    }
    if (!room->terms.chat) {
        announce_chat(member, NULL, "Chat is turned off here.");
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
    if (changes && spectate && !member->room->terms.spectators) {
        announce_chat(member, NULL, "This room takes no spectators.");
    } else if (changes && !spectate && !limiter_take(&member->seat_limit, SEATS_PER_PLAYER, now)) {
        member->room->counters->requests_over_limit++;
        announce_chat(member, NULL, "Wait a few seconds before you play again.");
    } else if (changes) {
        seating_want_seat(member, !spectate);
    }
    announce_role(member);
}

bool room_lets_emote(const Member *member, Microseconds now) {
    return limiter_has_room(&member->emote_limit, EMOTES_PER_PLAYER, now);
}

static void emote(Member *member, uint32_t kind, Microseconds now) {
    if (!limiter_take(&member->emote_limit, EMOTES_PER_PLAYER, now)) {
        member->room->counters->requests_over_limit++;
    } else if (kind < EMOTE_COUNT) {
        announce_emote(member, (Emote)kind);
    }
}

/* Removing somebody is for the room's owner. */
static void lead(Member *member, const Rs__Lead *request) {
    if (request->act_case == RS__LEAD__ACT_PLAN) {
        lobby_take_plan(member, request->plan);
    } else if (request->act_case == RS__LEAD__ACT_START && member == room_leader(member->room)) {
        room_force_start(member->room);
    } else if (request->act_case == RS__LEAD__ACT_FINISH && lobby_take_finish(member)) {
        room_end_round(member->room);
    }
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
    case RS__CLIENT_MESSAGE__BODY_READY:
        lobby_take_ready(member, request->ready->ready != 0);
        break;
    case RS__CLIENT_MESSAGE__BODY_LEAD:
        lead(member, request->lead);
        break;
    case RS__CLIENT_MESSAGE__BODY_VOTE:
        ballot_take_vote(member, request->vote->mode);
        break;
    case RS__CLIENT_MESSAGE__BODY_EMOTE:
        emote(member, request->emote->kind, now);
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
        recipient->lag_ticks =
            min_u32(room->tick + room->owes_tick - input->snapshot_tick, LAG_TICKS_MAX);
    }
    room->counters->inputs_late += input_queue_add(&member->inputs, input, room->tick + 1, now);
}
