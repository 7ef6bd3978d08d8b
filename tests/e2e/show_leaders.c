/* Usage: show_leaders INVITE
   Prints the Hunt leaderboard that a server gives to the game, as a score and a name to a line. */
#include <sodium.h>
#include <stdio.h>
#include <uv.h>

#include "base/check.h"
#include "client/link/enet_uplink.h"

enum { STEP_MS = 2 };

static const Rs__Leaderboard *await_leaderboard(Uplink *link) {
    bool asked = false;
    while (uplink_failure(link) == NULL && client_leaderboard(link->client) == NULL) {
        if (!asked && client_state(link->client) == CLIENT_BROWSING) {
            client_ask_leaderboard(link->client, 0, MODE_HUNT);
            asked = true;
        }
        uv_sleep(STEP_MS);
        uplink_advance(link, MILLISECONDS(STEP_MS));
    }
    return client_leaderboard(link->client);
}

int main(int count, char **arguments) {
    Invite invite;
    CHECK(count == 2 && invite_parse(arguments[1], &invite, &(Error){0}) && sodium_init() >= 0);
    Uplink *link = enet_uplink_create(
        &(WebSite){0}, &invite,
        (ClientDef){.identity = key_pair_generate(), .browse = true, .no_reconnect = true});
    const Rs__Leaderboard *board = await_leaderboard(link);
    CHECK(board != NULL);
    for (size_t i = 0; i < board->n_records; i++) {
        printf("%u %s\n", board->records[i]->best_score, board->records[i]->name);
    }
    client_leave(link->client);
    uplink_advance(link, 0);
    uplink_destroy(link);
    return 0;
}
