#include "client/link/hub_messages.h"

#include <cJSON.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "proto/control/words.h"

enum { PLAYERS_SHOWN_MAX = 9999, SENTENCE_SHOWN_SIZE = 256 };

/* Empty if the key is missing or holds something else. */
static const char *text_at(const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
    return text != NULL ? text : "";
}

static bool flag_at(const cJSON *object, const char *key) {
    return cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(object, key));
}

static uint32_t count_at(const cJSON *object, const char *key, uint32_t max) {
    double number = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, key));
    return number >= max ? max : number > 0 ? (uint32_t)number : 0;
}

char *seat_request_write(const char *party, bool opens_party, const Invite *from, bool is_browser) {
    cJSON *json = cJSON_CreateObject();
    if (party[0] != '\0' || opens_party) {
        cJSON_AddStringToObject(json, "party", party[0] != '\0' ? party : "new");
        cJSON_AddBoolToObject(json, "opens_party", opens_party);
    }
    if (from != NULL) {
        char address[INVITE_TEXT_SIZE];
        cJSON_AddStringToObject(json, "from", invite_format_address(from, address));
    }
    if (is_browser) {
        cJSON_AddBoolToObject(json, "browser", true);
    }
    char *text = cJSON_PrintUnformatted(json);
    CHECK(text != NULL);
    cJSON_Delete(json);
    return text;
}

/* It goes into a Join, whose strings have to be UTF-8. */
static bool read_ticket(const char *text, char ticket[TICKET_SIZE_MAX]) {
    bool is_plain = text[0] != '\0';
    for (const char *at = text; *at != '\0'; at++) {
        is_plain = is_plain && *at > ' ' && *at <= '~';
    }
    return is_plain && text_copy(ticket, TICKET_SIZE_MAX, text);
}

bool granted_seat_read(const char *body, GrantedSeat *seat) {
    cJSON *json = cJSON_Parse(body);
    const char *party = text_at(json, "party");
    *seat = (GrantedSeat){.opens_party = flag_at(json, "opens_party")};
    Error error;
    bool ok = invite_parse(text_at(json, "invite"), &seat->invite, &error) &&
              read_ticket(text_at(json, "ticket"), seat->ticket) &&
              (party[0] == '\0' || party_code_parse(party, seat->party, &error));
    cJSON_Delete(json);
    return ok;
}

bool hub_refusal_read(const char *body, Error *sentence) {
    cJSON *json = cJSON_Parse(body);
    words_clean_line(sentence->text, SENTENCE_SHOWN_SIZE, text_at(json, "error"));
    cJSON_Delete(json);
    return sentence->text[0] != '\0';
}

/* Unless its operator has given it a public address, a server is where its page is. */
static bool read_server_of_page(const cJSON *json, const char *url, Invite *invite) {
    if (text_at(json, "invite")[0] != '\0') {
        return invite_parse(text_at(json, "invite"), invite, &(Error){0});
    }
    uint32_t port = count_at(json, "port", UINT16_MAX + 1);
    *invite = site_url_split(url).server;
    invite->port = (uint16_t)port;
    return port >= 1 && port <= UINT16_MAX &&
           fingerprint_parse(text_at(json, "fingerprint"), invite->fingerprint);
}

bool site_description_read(const char *body, const char *url, SiteDescription *description) {
    cJSON *json = cJSON_Parse(body);
    *description = (SiteDescription){.is_hub = flag_at(json, "hub")};
    words_clean_line(description->name, sizeof description->name, text_at(json, "name"));
    bool ok = description->is_hub || read_server_of_page(json, url, &description->invite);
    cJSON_Delete(json);
    return ok;
}

static Mode mode_called(const char *name) {
    Mode mode = 0;
    while (mode < MODE_COUNT && strcmp(mode_name(mode), name) != 0) {
        mode++;
    }
    return mode;
}

static bool read_server(const cJSON *json, HubServer *server) {
    *server = (HubServer){.mode = mode_called(text_at(json, "mode")),
                          .players = count_at(json, "players", PLAYERS_SHOWN_MAX),
                          .max_players = count_at(json, "max_players", PLAYERS_SHOWN_MAX),
                          .is_member = flag_at(json, "member"),
                          .has_password = flag_at(json, "has_password")};
    words_clean_line(server->name, sizeof server->name, text_at(json, "name"));
    words_clean_line(server->region, sizeof server->region, text_at(json, "region"));
    char page[SITE_URL_SIZE];
    Error error;
    if (site_url_parse(text_at(json, "page"), page, &error) && strlen(page) < sizeof server->page) {
        text_copy(server->page, sizeof server->page, page);
    }
    return invite_parse(text_at(json, "invite"), &server->invite, &error);
}

HubServer *hub_servers_read(const char *body, uint32_t *count) {
    cJSON *json = cJSON_Parse(body);
    HubServer *servers = NULL;
    *count = 0;
    if (cJSON_IsArray(json)) {
        uint32_t most = min_u32((uint32_t)cJSON_GetArraySize(json), HUB_SERVERS_MAX);
        servers = memory_new(most + 1, sizeof *servers);
        for (const cJSON *item = json->child; item != NULL && *count < most; item = item->next) {
            *count += read_server(item, &servers[*count]);
        }
    }
    cJSON_Delete(json);
    return servers;
}
