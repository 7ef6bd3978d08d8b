#include "server/hub/directory.h"

#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"

/* A guest is asked again well within this. */
#define ANSWER_GOOD_FOR SECONDS(60)

static bool is_in(const char *ranges_text, PeerAddress address) {
    AddressRanges ranges;
    CHECK(address_ranges_parse(ranges_text, &ranges, &(Error){0}));
    return address_ranges_hold(&ranges, address);
}

bool address_is_loopback(PeerAddress address) {
    return is_in("127.0.0.0/8 ::1", address);
}

bool address_is_private(PeerAddress address) {
    return address_is_loopback(address) ||
           is_in("10.0.0.0/8 100.64.0.0/10 172.16.0.0/12 192.168.0.0/16 fc00::/7", address);
}

static uint64_t key_of(const char *address) {
    uint64_t key = 0;
    for (const char *at = address; *at != '\0' && *at != '/'; at++) {
        key = random_mix(key + (uint8_t)*at);
    }
    return key | 1;
}

static ServerEntry *search(const Directory *directory, uint64_t key) {
    for (uint32_t i = 0; i < directory->count; i++) {
        if (directory->keys[i] == key) {
            return &directory->servers[i];
        }
    }
    return NULL;
}

ServerEntry *directory_find_key(const Directory *directory, uint64_t key) {
    return search(directory, key | 1);
}

ServerEntry *directory_find(const Directory *directory, const char *address) {
    return search(directory, key_of(address));
}

uint64_t directory_key(const Directory *directory, const ServerEntry *server) {
    return directory->keys[server - directory->servers];
}

ServerRef directory_ref(const Directory *directory, const ServerEntry *server) {
    return (ServerRef){(uint32_t)(server - directory->servers), server->told.run};
}

ServerEntry *directory_get(const Directory *directory, ServerRef ref) {
    ServerEntry *server = ref.index < directory->count ? &directory->servers[ref.index] : NULL;
    return server != NULL && server->is_member && run_id_equal(server->told.run, ref.run) ? server
                                                                                          : NULL;
}

void directory_remove(Directory *directory, ServerEntry *server) {
    directory->keys[server - directory->servers] = 0;
    directory->version++;
    free(server->webrtc);
    *server = (ServerEntry){0};
}

void directory_free(Directory *directory) {
    for (uint32_t i = 0; i < directory->count; i++) {
        free(directory->servers[i].webrtc);
    }
    free(directory->servers);
    free(directory->keys);
}

/* A guest is where it calls from, whatever it says, so that nobody can send players elsewhere. So
   is a member that knows only its address behind NAT. */
static bool locate_sender(const Heartbeat *heartbeat, bool is_member, PeerAddress source,
                          Invite *invite, Error *error) {
    if (!invite_parse(heartbeat->invite, invite, error)) {
        return error_prefix(error, "invite: ");
    }
    PeerAddress own;
    bool is_hidden = heartbeat->address_is_guess && peer_address_parse(invite->host, &own) &&
                     peer_address_is_ipv4(source) && !address_is_private(source) &&
                     address_is_private(own);
    if (!is_member || is_hidden) {
        peer_address_format(source, invite->host);
    }
    return is_member || peer_address_is_ipv4(source) ||
           error_set(error, "a guest has to call from the IPv4 address that it is played on");
}

static bool has_room_for(const Directory *directory, bool is_member, PeerAddress source,
                         Error *error) {
    uint32_t alike = 0, neighbours = 0;
    for (uint32_t i = 0; i < directory->count; i++) {
        const ServerEntry *server = &directory->servers[i];
        if (server->is_used && server->is_member == is_member) {
            alike++;
            neighbours += !is_member && peer_address_equal(server->source, source);
        }
    }
    if (neighbours >= GUESTS_PER_ADDRESS_MAX) {
        return error_set(error, "one address may have %d guests on the list",
                         GUESTS_PER_ADDRESS_MAX);
    }
    return alike < (is_member ? MEMBERS_MAX : GUESTS_MAX) || error_set(error, "the list is full");
}

/* A member's new run takes the place of its old one at once. If the old one then speaks again, they
   are two servers. Anybody else has to wait until the place is given up. */
static bool may_replace(const ServerEntry *old, const Heartbeat *heartbeat, bool is_member,
                        Error *error) {
    bool may = is_member ? !run_id_equal(old->replaced, heartbeat->run)
                         : !old->is_member && old->told.leaving;
    return may || error_set(error,
                            "another server reports the address %s; if that is not this one's, set "
                            "server.public_address",
                            old->address);
}

static ServerEntry *add_server(Directory *directory, uint64_t key) {
    ServerEntry *server = search(directory, 0);
    if (server == NULL) {
        uint32_t count = ++directory->count;
        directory->servers =
            memory_reserve(directory->servers, &directory->capacity, count, sizeof *server);
        directory->keys =
            memory_reserve(directory->keys, &directory->key_capacity, count, sizeof key);
        server = &directory->servers[count - 1];
    }
    directory->keys[server - directory->servers] = key;
    *server = (ServerEntry){.is_used = true};
    return server;
}

/* No sum of these can overflow. */
static void bound_counts(Heartbeat *told) {
    Vacancies *vacancies = &told->vacancies;
    uint32_t *const counts[] = {&told->max_players,  &vacancies->people,
                                &vacancies->places,  &vacancies->open_seats,
                                &vacancies->parties, &vacancies->room_seats};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        *counts[i] = min_u32(*counts[i], PEERS_MAX);
    }
    vacancies->room_seats = max_u32(vacancies->room_seats, 1);
    told->web_port = told->web_port <= UINT16_MAX ? told->web_port : 0;
    told->public_web_port = told->public_web_port <= UINT16_MAX ? told->public_web_port : 0;
    told->draining |= told->leaving;
}

Entry directory_enter(Directory *directory, const Heartbeat *heartbeat, bool is_member,
                      PeerAddress source, Microseconds now, ServerEntry **server, Error *error) {
    Invite invite;
    char address[SERVER_ADDRESS_SIZE];
    if (!locate_sender(heartbeat, is_member, source, &invite, error)) {
        return ENTRY_REFUSED;
    }
    snprintf(address, sizeof address, "%s:%u", invite.host, invite.port);
    ServerEntry *known = directory_find(directory, address);
    bool is_same_run = known != NULL && run_id_equal(known->told.run, heartbeat->run);
    bool is_new = !is_same_run || known->is_member != is_member;
    if (is_new) {
        if (!(known != NULL ? may_replace(known, heartbeat, is_member, error)
                            : has_room_for(directory, is_member, source, error))) {
            return ENTRY_REFUSED;
        }
        RunId replaced = known != NULL && !is_same_run ? known->told.run : (RunId){0};
        if (known != NULL) {
            directory_remove(directory, known);
        }
        known = add_server(directory, key_of(address));
        known->is_member = is_member;
        known->replaced = replaced;
        known->game_port = invite.port;
        text_copy(known->address, sizeof known->address, address);
    }
    invite_format(&invite, known->invite);
    known->told = *heartbeat;
    bound_counts(&known->told);
    known->source = source;
    known->heard_at = now;
    directory->version++;
    *server = known;
    return is_new ? ENTRY_NEW : ENTRY_KNOWN;
}

bool server_is_listed(const Directory *directory, const ServerEntry *server, Microseconds now) {
    return server->is_member ? server_takes_players(directory, server, now)
                             : server->answered_at != 0 && !server->told.draining &&
                                   time_since(now, server->answered_at) < ANSWER_GOOD_FOR;
}

/* The margin is for those who arrive while one more server is allocated: a quarter of a server, and
   more in a larger crowd. */
Census directory_census(const Directory *directory, Microseconds now) {
    Census census = {.edition = EDITION_NEWEST};
    uint32_t largest = 0, by_edition[EDITION_NEWEST + 1] = {0};
    for (uint32_t i = 0; i < directory->count; i++) {
        const ServerEntry *server = &directory->servers[i];
        const Vacancies *vacancies = &server->told.vacancies;
        if (!server_takes_players(directory, server, now)) {
            census.guests += server_is_listed(directory, server, now);
            census.on_standby +=
                server->is_member && server->told.on_standby && !server->told.draining;
            continue;
        }
        census.members++;
        census.people += vacancies->people;
        census.promised += server->promised;
        census.spare += vacancies->places - min_u32(vacancies->places, vacancies->people);
        largest = max_u32(largest, vacancies->places);
        by_edition[min_u32(server->told.edition, EDITION_NEWEST)] += vacancies->people + 1;
    }
    census.margin = max_u32(largest / 4, 1) + census.people / 50;
    for (uint32_t edition = EDITION_FIRST; edition < EDITION_NEWEST; edition++) {
        census.edition =
            by_edition[edition] > by_edition[census.edition] ? edition : census.edition;
    }
    return census;
}
