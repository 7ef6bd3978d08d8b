#include <enet/enet.h>
#include <string.h>

#include "proto/link/a2s.h"
#include "proto/link/datagram.h"
#include "tests/unit.h"

#define BYTES(text) (const uint8_t *)(text), sizeof(text) - 1

/* For slot 5, with no time, and a checksum that only ENet looks at. */
#define HEADER "\x00\x05...."
#define INPUT "\x07\x01\x00\x00\x00\x01\x00\x02hi"
#define PING "\x85\xFF\x00\x01"
#define FRAGMENT(command, count)                                                                   \
    command "\x00\x00\x01\x00\x01\x00\x01" count "\0\0\0\0\0\0\x10\0\0\0\0\0x"

TEST(a_knock_has_these_bytes) {
    uint8_t bytes[KNOCK_SIZE];
    Knock knock;
    knock_write((Knock){KNOCK_COOKIE, 1, 0x01020304, 0x05060708}, bytes);
    assert_memory_equal(bytes, "\xFF\xFF\xFF\xFFs\x01\x01\x02\x03\x04\x05\x06\x07\x08", KNOCK_SIZE);
    assert_true(knock_read(bytes, KNOCK_SIZE, &knock));
    assert_int_equal(knock.value, 0x05060708);
    assert_false(knock_read(bytes, KNOCK_SIZE - 1, &knock));
}

TEST(a_datagram_cut_inside_a_command_is_bad) {
    static const char whole[] = HEADER INPUT;
    DatagramSummary datagram = datagram_from_client(BYTES(whole));
    assert_int_equal(datagram.kind, DATAGRAM_SESSION);
    assert_int_equal(datagram.peer, 5);
    for (size_t size = 0; size < sizeof whole - 1; size++) {
        assert_int_equal(datagram_from_client((const uint8_t *)whole, size).kind, DATAGRAM_BAD);
    }
}

TEST(only_a_server_may_send_fragments_and_only_a_few_reliable_ones) {
    static const char few[] = HEADER PING FRAGMENT("\x88", "\0\0\0\x04");
    assert_int_equal(datagram_from_server(BYTES(few)).kind, DATAGRAM_SESSION);
    assert_int_equal(datagram_from_client(BYTES(few)).kind, DATAGRAM_BAD);
    assert_int_equal(datagram_from_server(BYTES(HEADER FRAGMENT("\x88", "\0\x10\0\0"))).kind,
                     DATAGRAM_BAD);
    assert_int_equal(datagram_from_server(BYTES(HEADER FRAGMENT("\x0C", "\0\0\0\x04"))).kind,
                     DATAGRAM_BAD);
}

static DatagramKind kind_from_server(const ENetProtocol *command, size_t payload) {
    uint8_t bytes[sizeof HEADER + sizeof *command + 1] = HEADER;
    memcpy(bytes + sizeof HEADER - 1, command, sizeof *command);
    size_t size = sizeof HEADER - 1 + enet_protocol_command_size(command->header.command) + payload;
    return datagram_from_server(bytes, size).kind;
}

TEST(commands_are_read_as_enets_header_lays_them_out) {
    static const enet_uint8 bare[] = {
        ENET_PROTOCOL_COMMAND_ACKNOWLEDGE,     ENET_PROTOCOL_COMMAND_VERIFY_CONNECT,
        ENET_PROTOCOL_COMMAND_DISCONNECT,      ENET_PROTOCOL_COMMAND_PING,
        ENET_PROTOCOL_COMMAND_BANDWIDTH_LIMIT, ENET_PROTOCOL_COMMAND_THROTTLE_CONFIGURE};
    for (size_t i = 0; i < sizeof bare; i++) {
        assert_int_equal(kind_from_server(&(ENetProtocol){.header = {.command = bare[i]}}, 0),
                         DATAGRAM_SESSION);
    }
    const ENetProtocol loaded[] = {
        {.sendReliable = {{.command = ENET_PROTOCOL_COMMAND_SEND_RELIABLE},
                          .dataLength = htons(1)}},
        {.sendUnreliable = {{ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE, CHANNEL_STATE, 0},
                            .dataLength = htons(1)}},
        {.sendFragment = {{.command = ENET_PROTOCOL_COMMAND_SEND_FRAGMENT},
                          .dataLength = htons(1)}}};
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(kind_from_server(&loaded[i], 1), DATAGRAM_SESSION);
        assert_int_equal(kind_from_server(&loaded[i], 0), DATAGRAM_BAD);
    }
}

TEST(an_empty_packet_is_bad) {
    assert_int_equal(datagram_from_client(BYTES(HEADER "\x86\x00\x00\x01\x00\x01x")).kind,
                     DATAGRAM_SESSION);
    assert_int_equal(datagram_from_client(BYTES(HEADER "\x86\x00\x00\x01\x00\x00")).kind,
                     DATAGRAM_BAD);
}

TEST(server_info_has_these_bytes_and_keeps_counts_past_255) {
    static const char expected[] = "\xFF\xFF\xFF\xFFI\x11"
                                   "Den\0hunt\0ratsnake\0Ratsnake\0\0\0\x03\xFF\0dl\x01\0"
                                   "1.0\0 people=3,limit=1000\0";
    A2sPacket packet;
    ServerInfo info = {"Den", "hunt", "1.0", 3, 1000, true};
    a2s_write_info(&packet, &info);
    assert_int_equal(packet.size, sizeof expected - 1);
    assert_memory_equal(packet.bytes, expected, packet.size);
    assert_true(a2s_read_info(packet.bytes, packet.size, &info));
    assert_int_equal(info.max_players, 1000);
    for (size_t size = 0; size < packet.size; size++) {
        assert_false(a2s_read_info(packet.bytes, size, &info));
    }
}

TEST(a_long_list_of_players_fills_one_datagram) {
    A2sPacket packet;
    a2s_start_players(&packet);
    for (int i = 0; i < 1000; i++) {
        a2s_add_player(&packet, "Ada", 7, 1);
    }
    assert_int_equal(packet.bytes[5], (A2S_SIZE_MAX - 6) / 13);
    assert_memory_equal(packet.bytes + 6 + 13,
                        "\x01"
                        "Ada\0\x07\0\0\0\0\0\x80\x3F",
                        13);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_knock_has_these_bytes),
        cmocka_unit_test(a_datagram_cut_inside_a_command_is_bad),
        cmocka_unit_test(only_a_server_may_send_fragments_and_only_a_few_reliable_ones),
        cmocka_unit_test(commands_are_read_as_enets_header_lays_them_out),
        cmocka_unit_test(an_empty_packet_is_bad),
        cmocka_unit_test(server_info_has_these_bytes_and_keeps_counts_past_255),
        cmocka_unit_test(a_long_list_of_players_fills_one_datagram),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
