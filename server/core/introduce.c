/* Names go out on first sight. The session mirrors what its client has promised to remember. */
#include <string.h>

#include "server/core/announce.h"
#include "server/core/session.h"

static const PlayerInfo *find_player(const Room *room, PlayerId player) {
    for (uint32_t i = 0; i < room->member_count; i++) {
        if (room->members[i]->info.id == player) {
            return &room->members[i]->info;
        }
    }
    for (uint32_t i = 0; i < min_u32(room->departed_count, DEPARTED_MAX); i++) {
        if (room->departed[i].id == player) {
            return &room->departed[i];
        }
    }
    return NULL;
}

void introduce(Introductions *introductions, PlayerId player) {
    if (player == 0) {
        return;
    }
    PlayerId *told = introductions->to->session->names_told[player % NAME_BUCKETS];
    for (uint32_t i = 0; i < NAMES_PER_BUCKET; i++) {
        if (told[i] == player) {
            return;
        }
    }
    const PlayerInfo *info = find_player(introductions->to->room, player);
    if (info == NULL) {
        return;
    }
    memmove(told + 1, told, (NAMES_PER_BUCKET - 1) * sizeof(PlayerId));
    told[0] = player;
    introductions->players[introductions->count++] = info;
    if (introductions->count == INTRODUCTIONS_MAX) {
        introductions_send(introductions);
    }
}

void introductions_send(Introductions *introductions) {
    if (introductions->count == 0) {
        return;
    }
    Rs__Player players[INTRODUCTIONS_MAX];
    Rs__Player *pointers[INTRODUCTIONS_MAX];
    Rs__Players message = RS__PLAYERS__INIT;
    message.players = pointers;
    message.n_players = introductions->count;
    for (uint32_t i = 0; i < introductions->count; i++) {
        players[i] = control_from_player(introductions->players[i]);
        pointers[i] = &players[i];
    }
    SESSION_SEND(introductions->to->session, PLAYERS, players, &message);
    introductions->count = 0;
}
