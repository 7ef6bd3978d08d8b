#include "client/app/play/rooms_fetch.h"

#include "client/platform/platform.h"
#include "proto/control/words.h"

void rooms_fetch_start(RoomsFetch *fetch, const Invite *invite, ClientDef player,
                       ClosingLinks *closing) {
    rooms_fetch_stop(fetch);
    player.browse = true;
    player.no_reconnect = true;
    fetch->link = platform_connect(&(WebSite){0}, invite, player);
    fetch->closing = closing;
    fetch->asked = false;
    fetch->boards_fetched = 0;
    fetch->failure.text[0] = '\0';
}

void rooms_fetch_stop(RoomsFetch *fetch) {
    closing_links_add(fetch->closing, fetch->link);
    fetch->link = NULL;
}

static void copy_rooms(RoomsFetch *fetch, const Rs__Rooms *rooms) {
    fetch->has_rooms = true;
    fetch->room_count = 0;
    for (size_t i = 0; i < rooms->n_rooms && i < FETCHED_ROOMS_MAX; i++) {
        const Rs__Room *from = rooms->rooms[i];
        FetchedRoom *room = &fetch->rooms[fetch->room_count++];
        *room = (FetchedRoom){"",          from->mode,        from->difficulty, from->players,
                              from->seats, from->has_password};
        words_clean_line(room->name, sizeof room->name, from->name);
    }
}

static void copy_board(FetchedBoard *board, const Rs__Leaderboard *leaderboard) {
    board->count = 0;
    board->edition = leaderboard->edition;
    for (size_t i = 0; i < leaderboard->n_records && i < LEADERBOARD_MAX; i++) {
        const Rs__Record *from = leaderboard->records[i];
        FetchedRecord *record = &board->records[board->count++];
        *record = (FetchedRecord){"",           from->best_score, from->best_wave,
                                  from->rounds, from->wins,       from->is_you};
        words_clean_name(record->name, from->name);
    }
}

/* False if there is no such board. */
static bool edition_of_board(const RoomsFetch *fetch, uint32_t index, uint32_t *edition) {
    uint32_t usual = fetch->boards[0].edition;
    uint32_t place = index / MODE_COUNT;
    *edition = usual;
    for (uint32_t other = EDITION_NEWEST; place > 0 && usual != 0 && other > 0; other--) {
        *edition = other;
        place -= other != usual;
    }
    return place == 0;
}

static bool is_next_board(const RoomsFetch *fetch, const Rs__Leaderboard *leaderboard) {
    uint32_t index = fetch->boards_fetched, edition;
    edition_of_board(fetch, index, &edition);
    return leaderboard->mode == index % MODE_COUNT &&
           (index == 0 || leaderboard->edition == edition);
}

/* The client keeps only the latest leaderboard, so they are asked for one at a time. */
static void take_answers(RoomsFetch *fetch, Client *client) {
    if (client_rooms(client)) {
        copy_rooms(fetch, client_rooms(client));
    }
    const Rs__Leaderboard *leaderboard = client_leaderboard(client);
    if (leaderboard && is_next_board(fetch, leaderboard)) {
        copy_board(&fetch->boards[fetch->boards_fetched++], leaderboard);
        uint32_t edition;
        if (edition_of_board(fetch, fetch->boards_fetched, &edition)) {
            client_ask_leaderboard(client, edition, (Mode)(fetch->boards_fetched % MODE_COUNT));
        } else {
            rooms_fetch_stop(fetch);
        }
    }
}

void rooms_fetch_update(RoomsFetch *fetch, Microseconds elapsed) {
    if (!fetch->link) {
        return;
    }
    uplink_advance(fetch->link, elapsed);
    Client *client = fetch->link->client;
    if (uplink_failure(fetch->link)) {
        if (!fetch->asked) {
            error_set(&fetch->failure, "%s", uplink_failure(fetch->link));
        }
        rooms_fetch_stop(fetch);
    } else if (client_state(client) == CLIENT_BROWSING && !fetch->asked) {
        fetch->asked = true;
        client_ask_rooms(client);
        client_ask_leaderboard(client, 0, (Mode)0);
    } else if (client_state(client) == CLIENT_BROWSING) {
        take_answers(fetch, client);
    }
}
