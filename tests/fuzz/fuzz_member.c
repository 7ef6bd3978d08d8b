/* What a member reads: its hub's answers to heartbeats, and tickets and vouchers from anybody. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "server/host/member/mirror.h"
#include "tests/fuzz/empty_store.h"

enum { AS_REPLY, AS_TICKET, KIND_COUNT };

static const TicketKey KEY = {"token", {{1}}};
static const Ticket GENUINE = {7, 100};

static void take_reply(Mirror *mirror, const char *text) {
    cJSON *asked = cJSON_CreateObject(), *json = cJSON_Parse(text);
    HeartbeatReply reply = {0};
    mirror_ask(mirror, &(Heartbeat){0}, asked, 0);
    if (json_read_fields(json, HEARTBEAT_REPLY_FIELDS, &reply, &(Error){0})) {
        check_one_clean_line(reply.url);
        mirror_take(mirror, &reply, json, 0);
    }
    cJSON_Delete(json);
    cJSON_Delete(asked);
}

/* No mutation of the seeds may pass for anything but what they said. */
static void take_ticket(const char *text) {
    Ticket ticket;
    PeerAddress client;
    CHECK(!ticket_read(KEY, text, "", 0, &ticket) ||
          (ticket.nonce == GENUINE.nonce && ticket.expiry == GENUINE.expiry));
    CHECK(!voucher_read(KEY, text, 0, &client) ||
          peer_address_equal(client, peer_address_from_ipv4(1)));
}

void fuzz_one(Bytes input) {
    Store *store = empty_store();
    Mirror *mirror = memory_new(1, sizeof *mirror);
    mirror_init(mirror, store, outbox_create(store));
    mirror_set_reporting(mirror, true);
    for (Pieces pieces = {.rest = input}; pieces_next(&pieces);) {
        char *text = bytes_to_text(pieces.body);
        if (pieces.tag % KIND_COUNT == AS_REPLY) {
            take_reply(mirror, text);
        } else {
            take_ticket(text);
        }
        free(text);
    }
    CHECK(outbox_count(mirror->outbox) == 0);
    CHECK(store_counters(store).failures == 0);
    mirror_set_reporting(mirror, false);
    outbox_destroy(mirror->outbox);
    free(mirror);
}

void fuzz_write_seeds(void) {
    HeartbeatReply reply = {true, true, "https://a.example/", 5, true, true, 9};
    cJSON *json = json_write_fields(cJSON_CreateObject(), HEARTBEAT_REPLY_FIELDS, &reply);
    cJSON *changes = cJSON_AddArrayToObject(json, "changes");
    const ListChange samples[] = {
        list_change_of(LIST_BANS, "192.0.2.0/24", &(Listing){.name = "Ada", .expires_at = 5}),
        list_change_of(LIST_ROLES, "0123456789abcdef0123456789abcdef",
                       &(Listing){.note = "member"}),
        list_change_of(LIST_BANS, "192.0.2.0/24", NULL)};
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        cJSON_AddItemToArray(changes, list_change_write(&samples[i]));
    }
    json_write_fields(json_append_object(cJSON_AddArrayToObject(json, "leaders")), LEADER_FIELDS,
                      &(SharedLeader){2, MODE_WAVES, {{{1}}, "Ada", 1, 2, 3, 4}});
    char *text = json_finish(json);
    seed_add_piece(AS_REPLY, bytes_of_text(text));
    free(text);
    char signed_text[VOUCHER_TEXT_SIZE];
    ticket_write(KEY, GENUINE, "", signed_text);
    seed_add_piece(AS_TICKET, bytes_of_text(signed_text));
    voucher_write(KEY, peer_address_from_ipv4(1), 0, signed_text);
    seed_add_piece(AS_TICKET, bytes_of_text(signed_text));
    seed_finish();
}
