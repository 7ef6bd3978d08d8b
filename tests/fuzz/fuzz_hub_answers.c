/* What a hub or a server's page answers the game. Every reader gets every input. */
#include <stdlib.h>
#include <string.h>

#include "client/link/hub_messages.h"
#include "tests/fuzz/fuzz.h"

static void check_invite(const Invite *invite) {
    char text[INVITE_TEXT_SIZE];
    CHECK(invite_parse(invite_format(invite, text), &(Invite){0}, &(Error){0}));
}

static void check_list(const char *body) {
    uint32_t count;
    HubServer *servers = hub_servers_read(body, &count);
    for (uint32_t i = 0; i < count; i++) {
        const HubServer *server = &servers[i];
        check_invite(&server->invite);
        check_one_clean_line(server->name);
        check_one_clean_line(server->region);
        CHECK(server->mode <= MODE_COUNT);
        CHECK(server->page[0] == '\0' || strncmp(server->page, "http://", 7) == 0 ||
              strncmp(server->page, "https://", 8) == 0);
    }
    free(servers);
}

void fuzz_one(Bytes input) {
    char *body = bytes_to_text(input);
    GrantedSeat seat;
    if (granted_seat_read(body, &seat)) {
        check_invite(&seat.invite);
        check_one_clean_line(seat.ticket);
        free(seat_request_write(seat.party, seat.opens_party, &seat.invite, true));
    }
    Error sentence;
    if (hub_refusal_read(body, &sentence)) {
        check_one_clean_line(sentence.text);
    }
    SiteDescription site;
    if (site_description_read(body, "https://example.org/snakes/", &site)) {
        check_one_clean_line(site.name);
        if (!site.is_hub) {
            check_invite(&site.invite);
        }
    }
    check_list(body);
    free(body);
}

void fuzz_write_seeds(void) {
    static const char *const SEEDS[] = {
        "{\"invite\":\"192.0.2.7:7287/00112233445566778899aabbccddeeff\",\"ticket\":\"0a1b\","
        "\"party\":\"ABCDEF\",\"opens_party\":true}",
        "{\"error\":\"Every server is full just now.\"}",
        "{\"name\":\"Snake Club\",\"hub\":true}",
        "{\"name\":\"The den\",\"port\":7287,\"fingerprint\":\"00112233445566778899aabbccddeeff\"}",
        "[{\"name\":\"The \\u00e4 den\",\"invite\":\"192.0.2.7:7287\",\"players\":3,"
        "\"max_players\":16,\"mode\":\"hunt\",\"region\":\"eu\",\"member\":false,"
        "\"has_password\":true,\"page\":\"http://192.0.2.7:7287/\"}]",
    };
    for (size_t i = 0; i < COUNT_OF(SEEDS); i++) {
        seed_write(bytes_of_text(SEEDS[i]));
    }
}
