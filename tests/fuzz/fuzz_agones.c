/* Answers of Agones's sidecar and of its allocation API. An address must fit an invite, and a run
   of counters must leave no promise behind once its time is over. */
#include <stdlib.h>
#include <string.h>

#include "server/host/fleet/agones_json.h"
#include "server/host/fleet/claims.h"
#include "tests/fuzz/fuzz.h"

#define PATIENCE SECONDS(3)

static void check_address(const FleetAddress *address) {
    Invite invite;
    uint32_t ip;
    CHECK(address->endpoint[0] == '\0' || (invite_parse(address->endpoint, &invite, &(Error){0}) &&
                                           invite.port != 0 && invite.fingerprint[0] == '\0'));
    CHECK(address->ip[0] == '\0' || net_ip_parse(address->ip, &ip));
}

/* A piece's tag says how many people are there, and whether the last of them is new. */
void fuzz_one(Bytes input) {
    Claims claims = {0};
    ClaimsReading reading = {0};
    for (Pieces pieces = {.rest = input}; pieces_next(&pieces);) {
        char *text = bytes_to_text(pieces.body);
        GameServerRecord record;
        FleetAllocation allocation;
        FleetCounter counter = {0};
        agones_read_game_server(text, &record);
        check_address(&record.address);
        agones_read_allocation(text, &allocation, &(Error){0});
        check_address(&allocation.address);

        reading.began_at += MILLISECONDS(200);
        reading.headcount = (Headcount){pieces.tag >> 1, reading.headcount.joins + pieces.tag % 2U};
        reading.has_new_stamp = record.last_allocated[0] != '\0';
        reading.has_count = agones_read_counter(text, &counter);
        reading.count = counter.count;
        claims_update(&claims, &reading, PATIENCE);
        free(text);
    }
    reading.has_count = reading.has_new_stamp = false;
    for (int i = 0; i < 2; i++) {
        reading.began_at += PATIENCE;
        claims_update(&claims, &reading, PATIENCE);
    }
    CHECK(claims_places_taken(&claims) == reading.headcount.people);
    claims_free(&claims);
}

#define PLACE                                                                                      \
    "\"address\":\"node.example.org\","                                                            \
    "\"addresses\":[{\"type\":\"ExternalIP\",\"address\":\"192.0.2.8\"}],"                         \
    "\"ports\":[{\"name\":\"game-tcp\",\"port\":7123},{\"name\":\"game-udp\",\"port\":7123}]"

void fuzz_write_seeds(void) {
    static const char *const ANSWERS[] = {
        ("{\"object_meta\":{\"annotations\":{\"agones.dev/sdk-fingerprint\":\"00\","
         "\"agones.dev/last-allocated\":\"2026-01-01T00:00:00Z\"}},\"status\":{\"state\":\"Ready\","
         "\"counters\":{\"players\":{\"count\":\"1\",\"capacity\":\"4\"}}," PLACE "}}"),
        "{\"name\":\"players\",\"count\":\"3\",\"capacity\":\"256\"}",
        ("{\"status\":{\"state\":\"Allocated\",\"gameServerName\":\"ratsnake-1\"," PLACE "}}"),
        "{\"kind\":\"Status\",\"status\":\"Failure\",\"message\":\"Unauthorized\"}",
    };
    for (unsigned i = 0; i < COUNT_OF(ANSWERS); i++) {
        seed_add_piece(i, bytes_of_text(ANSWERS[i]));
        seed_add_piece(3, bytes_of_text(ANSWERS[1]));
        seed_finish();
    }
}
