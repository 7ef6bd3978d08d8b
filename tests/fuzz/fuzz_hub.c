/* A hub's routes, with no HTTP in front. Each piece's tag picks the route, the caller and its
   address, and time passes between them. */
#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "server/hub/public_routes.h"
#include "server/hub/relay.h"
#include "server/hub/server_calls.h"
#include "tests/fuzz/empty_store.h"

enum { TO_PLAY, TO_HEARTBEAT, TO_REPORT, TO_GUEST, TO_RELAY, TO_WAIT, ROUTE_COUNT };

static void check_reply(void *unused, HttpReply reply) {
    (void)unused;
    cJSON *json = cJSON_Parse(reply.body);
    CHECK(json != NULL && (reply.status == HTTP_OK || json_get_text(json, "error") != NULL));
    cJSON_Delete(json);
    free(reply.body);
}

static void play(Hub *hub, const ServerCall *call) {
    SeatWish wish;
    Placement placement;
    if (seat_wish_read(call->body, &wish, &(Error){0}) &&
        matchmaker_place(&hub->matchmaker, &wish, call->source, call->now, &placement) ==
            VERDICT_SEATED) {
        CHECK(server_takes_players(&hub->matchmaker.directory, placement.server, call->now));
    }
}

/* The hub's knock is left out, so that no input can make the fuzzer send anything. */
static void enter_guest(Hub *hub, const ServerCall *call) {
    cJSON *json = cJSON_Parse(call->body);
    Heartbeat heartbeat = {0};
    ServerEntry *guest;
    Error error;
    if (json_read_fields(json, HEARTBEAT_FIELDS, &heartbeat, &error) &&
        directory_enter(&hub->matchmaker.directory, &heartbeat, false, call->source, call->now,
                        &guest, &error) != ENTRY_REFUSED) {
        CHECK(!guest->is_member && strncmp(guest->invite, "192.0.2.", 8) == 0);
    }
    cJSON_Delete(json);
}

static void read_relay_head(Bytes bytes) {
    RelayHead whole = {0}, piecemeal = {0};
    size_t taken = relay_head_take(&whole, (const char *)bytes.data, bytes.size);
    for (size_t i = 0; i < bytes.size; i++) {
        taken -= relay_head_take(&piecemeal, (const char *)bytes.data + i, 1);
    }
    CHECK(taken == 0 && whole.is_whole == piecemeal.is_whole &&
          !(whole.is_whole && whole.is_wrong));
}

static void take_piece(Hub *hub, const Pieces *pieces, Microseconds *now) {
    char *body = bytes_to_text(pieces->body);
    unsigned route = pieces->tag % ROUTE_COUNT;
    *now += route == TO_WAIT ? SECONDS(pieces->tag / ROUTE_COUNT) : MILLISECONDS(100);
    ServerCall call = {CALLER_MEMBER, peer_address_from_ipv4(htonl(0xC0000200U + pieces->tag / 64)),
                       body, *now};
    if (route == TO_PLAY) {
        play(hub, &call);
    } else if (route == TO_HEARTBEAT) {
        check_reply(NULL, take_heartbeat(hub, &call));
    } else if (route == TO_REPORT) {
        take_report(hub, &call, check_reply, NULL);
    } else if (route == TO_GUEST) {
        enter_guest(hub, &call);
    } else if (route == TO_RELAY) {
        read_relay_head(pieces->body);
    }
    hub_tidy(hub, *now);
    free(body);
}

/* In the end every promise has lapsed, and no seat is still held. */
static void check_servers(Hub *hub, Microseconds now) {
    matchmaker_expire(&hub->matchmaker, now + SECONDS(60));
    const Directory *directory = &hub->matchmaker.directory;
    for (uint32_t i = 0; i < directory->count; i++) {
        cJSON *json = cJSON_CreateObject();
        describe_listed_server(&directory->servers[i], json);
        check_one_clean_line(json_get_text(json, "name"));
        CHECK(directory->servers[i].promised == 0);
        cJSON_Delete(json);
    }
}

static void check_database(Database *database, const Error *error, void *unused) {
    (void)error, (void)unused;
    CHECK(database != NULL);
}

void fuzz_one(Bytes input) {
    Error error;
    Hub *hub = memory_new(1, sizeof *hub);
    hub->config = config_load(&(ConfigSources){.program = PROGRAM_HUB}, &error);
    hub->data.store = empty_store();
    hub->ledger = ledger_create(hub->data.store);
    matchmaker_init(&hub->matchmaker);
    hub->matchmaker.per_address = 4;
    hub->matchmaker.directory.is_for_fleet = input.size % 2;
    Microseconds now = SECONDS(1);
    for (Pieces pieces = {.rest = input}; pieces_next(&pieces);) {
        take_piece(hub, &pieces, &now);
    }
    check_servers(hub, now);
    ledger_destroy(hub->ledger);
    store_run_and_wait(hub->data.store, check_database, NULL);
    CHECK(store_counters(hub->data.store).failures == 0);
    matchmaker_free(&hub->matchmaker);
    http_shared_release(hub->leaders.json);
    free(hub->config);
    free(hub);
}

static void seed_heartbeat(uint8_t number, bool draining) {
    Heartbeat heartbeat = {{2, 8, 2, 4, 1, 4}, .draining = draining,  .idle = number == 2,
                           .region = "eu",     .run = {{number}},     .name = "Den",
                           .web_port = 7287,   .wants_leaders = true, .codes_wanted = 2};
    snprintf(heartbeat.invite, sizeof heartbeat.invite, "10.0.0.%u:7287", number);
    cJSON *json = cJSON_Parse(
        "{\"parties\":{\"ABCDEF\":2},\"spent\":[7],\"webrtc\":{\"addresses\":[]},"
        "\"visits\":[{\"target\":\"0123456789abcdef0123456789abcdef\",\"name\":\"Ada\"}],"
        "\"offers\":[{\"list\":\"bans\",\"target\":\"192.0.2.0/24\"}]}");
    char *text = json_finish(json_write_fields(json, HEARTBEAT_FIELDS, &heartbeat));
    seed_add_piece(number == 3 ? TO_GUEST : TO_HEARTBEAT, bytes_of_text(text));
    free(text);
}

static void seed_report(const char *key, cJSON *body) {
    cJSON *json = cJSON_Parse("{\"id\":\"0123456789abcdef0123456789abcdef\"}");
    cJSON_AddItemToObject(json, key, body);
    char *text = json_finish(json);
    seed_add_piece(TO_REPORT, bytes_of_text(text));
    free(text);
}

void fuzz_write_seeds(void) {
    for (uint8_t number = 1; number <= 3; number++) {
        seed_heartbeat(number, false);
    }
    seed_add_piece(TO_PLAY, bytes_of_text("{\"mode\":\"hunt\",\"region\":\"eu\"}"));
    seed_add_piece(TO_PLAY, bytes_of_text("{\"party\":\"new\"}"));
    seed_heartbeat(1, true);
    seed_add_piece(TO_PLAY, bytes_of_text("{\"party\":\"ABCDEF\",\"opens_party\":true,"
                                          "\"from\":\"10.0.0.1:7287\"}"));
    seed_add_byte_piece(TO_WAIT + 8 * ROUTE_COUNT, 0);
    seed_finish();

    const PlayerResult players[] = {
        {{.name = "Ada"}, {{1}}, 1, 2, {.score = 9, .best_length = 4096, .meals = 3, .deaths = 1}},
        {.info = {.name = "Bot"}, .rank = 2}};
    RoundRecord *round = round_record_of(
        &(RoundResult){"den", &(Rules){.edition = 2}, .players = players, .player_count = 2}, 99);
    seed_report("round", round_record_write(round));
    free(round);
    ListChange change = list_change_of(LIST_MUTES, "2001:db8::/32", &(Listing){.note = "Loud"});
    seed_report("change", list_change_write(&change));
    seed_heartbeat(1, false);
    seed_add_piece(TO_RELAY, bytes_of_text("HTTP/1.1 101 Switching\r\nUpgrade: a\r\n\r\n\x89"));
    seed_finish();
}
