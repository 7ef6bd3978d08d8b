/* A hub's ledger and its members' mirrors, with the messages carried by hand. */
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/text.h"
#include "server/host/member/mirror.h"
#include "server/hub/ledger.h"
#include "tests/unit.h"

static const char MALLORY[] = "192.0.2.66";

static Store *hub;
static Ledger *ledger;
static Mirror members[2];
static Error error;

static void start_hub(void) {
    hub = store_open(NULL, &error);
    ledger = ledger_create(hub);
}

static void stop_hub(void) {
    ledger_destroy(ledger);
    store_close(hub);
}

static int set_up(void **state) {
    (void)state;
    start_hub();
    for (size_t i = 0; i < 2; i++) {
        Store *store = store_open(NULL, &error);
        mirror_init(&members[i], store, outbox_create(store));
        mirror_set_reporting(&members[i], true);
    }
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    stop_hub();
    for (size_t i = 0; i < 2; i++) {
        outbox_destroy(members[i].outbox);
        store_close(members[i].store);
    }
    return 0;
}

static void ban(Store *store, const char *target) {
    Listing listing = {.created_at = 1};
    text_copy(listing.target, sizeof listing.target, target);
    assert_true(store_put(store, LIST_BANS, &listing));
}

static bool bans(const Store *store, const char *target) {
    return listings_get(store_listings(store, LIST_BANS), target) != NULL;
}

/* Returns how many it took. */
static uint32_t exchange_heartbeats(Mirror *member) {
    uint32_t count = 0;
    do {
        Heartbeat heartbeat = {0};
        HeartbeatReply reply = {0};
        ListChange offer;
        cJSON *sent = cJSON_CreateObject(), *answer = cJSON_CreateObject(), *item;
        mirror_ask(member, &heartbeat, sent, 0);
        cJSON_ArrayForEach(item, cJSON_GetObjectItem(sent, "offers")) {
            assert_true(list_change_read(item, &offer, &error));
            ledger_take_offer(ledger, &offer);
        }
        ledger_answer(ledger, heartbeat.revision, &reply, answer);
        mirror_take(member, &reply, answer, 0);
        cJSON_Delete(sent);
        cJSON_Delete(answer);
    } while (++count < 100 && mirror_is_busy(member));
    return count;
}

static void deliver_first_report(Mirror *member) {
    ListChange change;
    cJSON *json = cJSON_Parse(outbox_first(member->outbox));
    assert_true(list_change_read(cJSON_GetObjectItem(json, "change"), &change, &error));
    assert_true(ledger_take_change(ledger, &change));
    cJSON_Delete(json);
}

static void settle(void) {
    for (size_t i = 0; i < 4; i++) {
        Mirror *member = &members[i % 2];
        exchange_heartbeats(member);
        for (; outbox_count(member->outbox) > 0; outbox_remove_first(member->outbox, true)) {
            deliver_first_report(member);
        }
    }
}

static void restart(Mirror *member) {
    outbox_destroy(member->outbox);
    mirror_init(member, member->store, outbox_create(member->store));
    mirror_set_reporting(member, true);
}

static void assert_everywhere(const char *target, bool banned) {
    settle();
    assert_int_equal(bans(hub, target), banned);
    assert_int_equal(bans(members[0].store, target), banned);
    assert_int_equal(bans(members[1].store, target), banned);
}

TEST(a_change_anywhere_reaches_everywhere_and_does_not_come_back) {
    settle();
    ban(members[0].store, MALLORY);
    assert_everywhere(MALLORY, true);
    store_remove(members[1].store, LIST_BANS, MALLORY);
    assert_everywhere(MALLORY, false);
    ban(hub, MALLORY);
    exchange_heartbeats(&members[0]);
    assert_true(bans(members[0].store, MALLORY) && outbox_count(members[0].outbox) == 0);
}

TEST(a_ban_that_is_sent_twice_does_not_undo_an_unban_in_between) {
    settle();
    ban(members[0].store, MALLORY);
    deliver_first_report(&members[0]);
    assert_true(store_remove(hub, LIST_BANS, MALLORY));
    assert_everywhere(MALLORY, false);
}

TEST(a_members_own_changes_count_in_order_though_it_has_heard_of_neither) {
    settle();
    ban(members[0].store, MALLORY);
    store_remove(members[0].store, LIST_BANS, MALLORY);
    assert_everywhere(MALLORY, false);
}

TEST(a_newcomer_brings_its_bans_but_not_one_that_the_hub_has_lifted) {
    mirror_set_reporting(&members[0], false);
    ban(members[0].store, MALLORY);
    ban(members[0].store, "192.0.2.0/24");
    mirror_set_reporting(&members[0], true);
    ban(hub, MALLORY);
    store_remove(hub, LIST_BANS, MALLORY);
    assert_everywhere(MALLORY, false);
    assert_everywhere("192.0.2.0/24", true);
}

TEST(a_hub_that_has_lost_its_database_lifts_nothing_and_gets_it_all_back) {
    for (unsigned i = 0; i < 250; i++) {
        char target[RANGE_TEXT_SIZE];
        snprintf(target, sizeof target, "198.51.100.%u", i);
        ban(hub, target);
    }
    assert_int_equal(exchange_heartbeats(&members[0]), 3);
    stop_hub();
    start_hub();
    assert_everywhere("198.51.100.249", true);
    assert_int_equal(store_listings(members[1].store, LIST_BANS)->count, 250);
}

TEST(a_change_that_is_sent_again_and_again_is_entered_once) {
    settle();
    ban(members[0].store, MALLORY);
    HeartbeatReply first = {0}, second = {0};
    cJSON *answer = cJSON_CreateObject();
    deliver_first_report(&members[0]);
    ledger_answer(ledger, 0, &first, answer);
    deliver_first_report(&members[0]);
    ledger_answer(ledger, 0, &second, answer);
    cJSON_Delete(answer);
    assert_int_equal(second.revision, first.revision);
}

TEST(a_hub_that_was_killed_between_an_entry_and_its_listing_lifts_nothing) {
    ban(hub, MALLORY);
    ban(hub, "192.0.2.1");
    store_remove(hub, LIST_BANS, "192.0.2.1");
    Listing expiring = {.target = "192.0.2.2", .expires_at = 1};
    store_put(hub, LIST_BANS, &expiring);
    settle();
    ledger_destroy(ledger);
    store_remove(hub, LIST_BANS, MALLORY);
    store_expire(hub, 2, 0);
    ledger = ledger_create(hub);
    assert_int_equal(store_listings(hub, LIST_LEDGER)->count, 2);
    restart(&members[0]);
    assert_everywhere(MALLORY, true);
}

TEST(a_member_knows_after_a_restart_what_it_had_heard_and_what_it_had_said) {
    ban(hub, MALLORY);
    settle();
    ban(members[0].store, "192.0.2.1");
    restart(&members[0]);
    store_remove(members[0].store, LIST_BANS, MALLORY);
    store_remove(members[0].store, LIST_BANS, "192.0.2.1");
    assert_everywhere(MALLORY, false);
    assert_everywhere("192.0.2.1", false);
}

TEST(a_ticket_is_good_for_one_run_one_party_and_some_seconds) {
    const TicketKey key = {"token", {{1}}};
    char text[TICKET_TEXT_SIZE];
    Ticket ticket;
    ticket_write(key, (Ticket){0x0102, 50}, "ABCDEF", text);
    assert_string_equal(text, "0000000000000102000000323b7378f6b13285ff2148562ce80f3fe6");
    assert_true(ticket_read(key, text, "ABCDEF", 50, &ticket) && ticket.nonce == 0x0102);
    assert_false(ticket_read(key, text, "ABCDEF", 51, &ticket));
    assert_false(ticket_read(key, text, "", 50, &ticket));
    assert_false(ticket_read((TicketKey){"token", {{2}}}, text, "ABCDEF", 50, &ticket));
    assert_false(ticket_read((TicketKey){"other", {{1}}}, text, "ABCDEF", 50, &ticket));
    for (char *digit = text; *digit != '\0'; digit++) {
        char was = *digit;
        *digit = was == 'f' ? 'e' : 'f';
        assert_false(ticket_read(key, text, "ABCDEF", 50, &ticket));
        *digit = was;
    }
    ticket_write((TicketKey){"", {{1}}}, (Ticket){1, 50}, "", text);
    assert_false(ticket_read((TicketKey){"", {{1}}}, text, "", 50, &ticket));
}

TEST(a_voucher_names_one_address_and_a_ticket_is_none) {
    const TicketKey key = {"token", {{1}}};
    char text[VOUCHER_TEXT_SIZE];
    PeerAddress client, read;
    assert_true(peer_address_parse("2001:db8::1", &client));
    voucher_write(key, client, 10, text);
    assert_true(voucher_read(key, text, 10, &read) && peer_address_equal(read, client));
    assert_false(voucher_read(key, text, 11 + TICKET_SECONDS, &read));
    text[strlen(text) - 1] = '2';
    assert_false(voucher_read(key, text, 10, &read));
    ticket_write(key, (Ticket){0, 50}, "", text);
    text_copy(text + strlen(text), 2, " ");
    assert_false(voucher_read(key, text, 10, &read));
}

#define HUB_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        HUB_TEST(a_change_anywhere_reaches_everywhere_and_does_not_come_back),
        HUB_TEST(a_ban_that_is_sent_twice_does_not_undo_an_unban_in_between),
        HUB_TEST(a_members_own_changes_count_in_order_though_it_has_heard_of_neither),
        HUB_TEST(a_newcomer_brings_its_bans_but_not_one_that_the_hub_has_lifted),
        HUB_TEST(a_hub_that_has_lost_its_database_lifts_nothing_and_gets_it_all_back),
        HUB_TEST(a_change_that_is_sent_again_and_again_is_entered_once),
        HUB_TEST(a_hub_that_was_killed_between_an_entry_and_its_listing_lifts_nothing),
        HUB_TEST(a_member_knows_after_a_restart_what_it_had_heard_and_what_it_had_said),
        HUB_TEST(a_ticket_is_good_for_one_run_one_party_and_some_seconds),
        HUB_TEST(a_voucher_names_one_address_and_a_ticket_is_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
