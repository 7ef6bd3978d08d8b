/* An address or an invite, as typed or pasted. What parses must survive being written again. */
#include <stdlib.h>
#include <string.h>

#include "proto/io/address.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(Bytes input) {
    char *text = bytes_to_text(input);
    Invite first;
    Error error;
    if (invite_parse(text, &first, &error)) {
        char written[INVITE_TEXT_SIZE];
        Invite second;
        CHECK(invite_parse(invite_format(&first, written), &second, &error));
        CHECK(strcmp(first.host, second.host) == 0 && first.port == second.port &&
              strcmp(first.fingerprint, second.fingerprint) == 0);
    }
    GivenAddress given;
    char code[PARTY_CODE_SIZE], url[SITE_URL_SIZE], again_url[SITE_URL_SIZE];
    if (address_parse(text, &given, &error) && given.party[0] != '\0') {
        CHECK(party_code_parse(given.party, code, &error) && strcmp(code, given.party) == 0);
    }
    if (address_parse_link(text, &given, &error)) {
        CHECK(given.site.url[0] != '\0' && (given.room[0] == '\0' || given.party[0] == '\0'));
    }
    if (site_url_parse(text, url, &error)) {
        CHECK(site_url_parse(url, again_url, &error) && strcmp(url, again_url) == 0);
        CHECK(strncmp(url, "http", 4) == 0 && url[strlen(url) - 1] == '/');
        CHECK(strpbrk(url, " \r\n?#\\") == NULL && site_url_split(url).path[0] == '/');
    }
    SeriesPlan plan, again_plan;
    if (series_plan_parse(text, &plan)) {
        char written[SERIES_PLAN_TEXT_SIZE];
        CHECK(series_plan_parse(series_plan_format(&plan, written), &again_plan) &&
              memcmp(&plan, &again_plan, sizeof plan) == 0);
    }
    AddressRange range;
    if (address_range_parse(text, &range)) {
        char written[RANGE_TEXT_SIZE];
        AddressRange again;
        CHECK(address_range_parse(address_range_format(range, written), &again) &&
              again.bits == range.bits && address_range_holds(again, range.first));
    }
    PeerAddress ip;
    if (peer_address_parse(text, &ip)) {
        char written[ADDRESS_TEXT_SIZE];
        PeerAddress again;
        CHECK(peer_address_parse(peer_address_format(ip, written), &again) &&
              peer_address_equal(again, ip));
    }
    free(text);
}

void fuzz_write_seeds(void) {
    seed_write(bytes_of_text("127.0.0.1"));
    seed_write(bytes_of_text("2001:db8::1"));
    seed_write(bytes_of_text(" localhost:7287/00112233445566778899AABBCCDDEEFF\n"));
    seed_write(bytes_of_text("192.0.2.0/24"));
    seed_write(bytes_of_text("2.1.16.0.3"));
    seed_write(bytes_of_text("https://example.org:8443/snakes/play?name=Ada&party=abc-def"));
    seed_write(bytes_of_text("Example.org:80/play?room=big+d%65n&spectate=1"));
    Invite longest = {.port = UINT16_MAX, .fingerprint = "00112233445566778899aabbccddeeff"};
    memset(longest.host, 'a', 250);
    char written[INVITE_TEXT_SIZE];
    seed_write(bytes_of_text(invite_format(&longest, written)));
}
