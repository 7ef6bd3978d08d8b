#include "server/core/parties.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "proto/link/invite.h"

#define KEPT_WHEN_EMPTY SECONDS(60)

/* A class behind one address may split into groups of this size. */
enum { PEOPLE_PER_PARTY = 4 };

static bool has_expired(const Server *server, const Party *party) {
    return party->room == NULL && time_since(server->now, party->emptied_at) > KEPT_WHEN_EMPTY;
}

Party *parties_find(const Server *server, const char *code) {
    char plain[PARTY_CODE_SIZE];
    if (code[0] == '\0' || !party_code_parse(code, plain, &(Error){0})) {
        return NULL;
    }
    for (uint32_t i = 0; i < server->party_count; i++) {
        Party *party = server->parties[i];
        if (strcmp(party->code, plain) == 0 && !has_expired(server, party)) {
            return party;
        }
    }
    return NULL;
}

/* An empty server does not tick, so this is done only when the count matters. */
static void drop_expired(Server *server) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < server->party_count; i++) {
        if (has_expired(server, server->parties[i])) {
            free(server->parties[i]);
        } else {
            server->parties[kept++] = server->parties[i];
        }
    }
    server->party_count = kept;
}

/* Empty parties count until they expire, which also limits how fast an address can open them. */
const char *parties_objection(Server *server, PeerAddress address) {
    const ServerSettings *settings = &server->settings;
    drop_expired(server);
    if (settings->max_parties == 0) {
        return "This server has no parties.";
    }
    if (server->party_count >= settings->max_parties) {
        return "The server has as many parties as it can take. Try again in a minute.";
    }
    uint32_t opened = 0;
    for (uint32_t i = 0; i < server->party_count; i++) {
        opened += server->parties[i]->opener == peer_address_limit_key(address);
    }
    uint32_t share = min_u32(max_u32(settings->max_per_address / PEOPLE_PER_PARTY, 2),
                             max_u32(settings->max_parties / 2, 1));
    return settings->max_per_address > 0 && opened >= share
               ? "Too many parties have been opened from your address. Try again in a minute."
               : NULL;
}

static void draw_code(const Server *server, char code[PARTY_CODE_SIZE]) {
    const ServerHooks *hooks = &server->hooks;
    do {
        if (hooks->take_party_code == NULL || !hooks->take_party_code(hooks->context, code)) {
            party_code_draw(code);
        }
    } while (parties_find(server, code) != NULL);
}

Party *parties_add(Server *server, PeerAddress address, const Rs__Join *join) {
    Party *party = memory_new(1, sizeof *party);
    *party = (Party){.opener = peer_address_limit_key(address),
                     .emptied_at = server->now,
                     .has_plan = join->plan != NULL,
                     .plan = control_to_plan(join->plan)};
    if (!party_code_parse(join->party, party->code, &(Error){0})) {
        draw_code(server, party->code);
    }
    server->parties = memory_reserve(server->parties, &server->party_capacity,
                                     server->party_count + 1, sizeof(Party *));
    server->parties[server->party_count++] = party;
    return party;
}

void party_note_empty(Party *party, Microseconds now) {
    party->plan = *room_choices(party->room).plan;
    party->has_plan = true;
    party->room = NULL;
    party->emptied_at = now;
}

void server_each_party(const Server *server,
                       void (*visit)(void *context, const char *code, uint32_t people),
                       void *context) {
    for (uint32_t i = 0; i < server->party_count; i++) {
        const Party *party = server->parties[i];
        if (!has_expired(server, party)) {
            visit(context, party->code, party->room != NULL ? room_summary(party->room).people : 0);
        }
    }
}

void parties_free(Server *server) {
    for (uint32_t i = 0; i < server->party_count; i++) {
        free(server->parties[i]);
    }
    free(server->parties);
}
