#include <string.h>

#include "proto/secure.h"
#include "tests/unit.h"

typedef struct Ends {
    Secure client, server;
} Ends;

typedef enum Meddling { HONEST, FALSE_SERVER, FALSE_CLIENT, ALTERED_HELLO } Meddling;

static Ends shake_hands(Meddling meddling) {
    KeyPair client = key_pair_generate();
    KeyPair server = key_pair_generate();
    KeyPair client_session = key_pair_generate();
    KeyPair server_session = key_pair_generate();

    /* An impostor shows somebody's public key without having its secret. */
    KeyPair *faked = meddling == FALSE_SERVER ? &server : meddling == FALSE_CLIENT ? &client : NULL;
    if (faked != NULL) {
        faked->public_key = key_pair_generate().public_key;
    }
    const uint8_t hellos[] = "abc";
    Ends ends;
    assert_true(secure_start(&ends.client,
                             &(Handshake){SIDE_CLIENT, &client, &client_session, server.public_key,
                                          server_session.public_key, hellos, 2, hellos, 3}));
    assert_true(secure_start(&ends.server,
                             &(Handshake){SIDE_SERVER, &server, &server_session, client.public_key,
                                          client_session.public_key,
                                          hellos + (meddling == ALTERED_HELLO), 2, hellos, 3}));
    return ends;
}

typedef struct Packet {
    uint8_t bytes[5 + SEAL_OVERHEAD];
} Packet;

static Packet seal(Secure *from, Channel channel) {
    Packet packet;
    assert_int_equal(secure_seal(from, channel, (const uint8_t *)"mouse", 5, packet.bytes),
                     sizeof packet.bytes);
    return packet;
}

static bool opens(Secure *to, Channel channel, Packet packet) {
    uint8_t message[sizeof packet.bytes];
    size_t size = 0;
    return secure_open(to, channel, packet.bytes, sizeof packet.bytes, message, &size) ==
               OPENING_OK &&
           size == 5 && memcmp(message, "mouse", 5) == 0;
}

TEST(a_packet_is_unreadable_on_the_way_and_opens_once) {
    Ends ends = shake_hands(HONEST);
    Packet packet = seal(&ends.client, CHANNEL_STATE);
    assert_memory_not_equal(packet.bytes + 2, "mouse", 5);
    assert_false(opens(&ends.client, CHANNEL_STATE, packet));
    assert_false(opens(&ends.server, CHANNEL_CONTROL, packet));
    assert_true(opens(&ends.server, CHANNEL_STATE, packet));
    assert_false(opens(&ends.server, CHANNEL_STATE, packet));
    assert_true(opens(&ends.client, CHANNEL_CONTROL, seal(&ends.server, CHANNEL_CONTROL)));
}

TEST(any_flipped_bit_is_refused_and_costs_the_real_packet_nothing) {
    Ends ends = shake_hands(HONEST);
    Packet packet = seal(&ends.client, CHANNEL_STATE);
    for (size_t bit = 0; bit < sizeof packet.bytes * 8; bit++) {
        Packet damaged = packet;
        damaged.bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
        assert_false(opens(&ends.server, CHANNEL_STATE, damaged));
    }
    assert_true(opens(&ends.server, CHANNEL_STATE, packet));
}

TEST(state_may_be_lost_but_control_may_not) {
    Ends ends = shake_hands(HONEST);
    Packet late = seal(&ends.client, CHANNEL_STATE);
    assert_true(opens(&ends.server, CHANNEL_STATE, seal(&ends.client, CHANNEL_STATE)));
    assert_false(opens(&ends.server, CHANNEL_STATE, late));
    seal(&ends.client, CHANNEL_CONTROL);
    assert_false(opens(&ends.server, CHANNEL_CONTROL, seal(&ends.client, CHANNEL_CONTROL)));
}

static Opening open_state(Secure *to, Packet packet) {
    uint8_t message[sizeof packet.bytes];
    size_t size;
    return secure_open(to, CHANNEL_STATE, packet.bytes, sizeof packet.bytes, message, &size);
}

TEST(a_late_packet_is_told_from_a_forged_or_replayed_one) {
    enum { COUNT = 100, WINDOW = 64 };
    for (uint32_t stride = 2; stride <= COUNT; stride++) {
        Ends ends = shake_hands(HONEST);
        Packet packets[COUNT];
        uint32_t newest = 0;
        for (uint32_t i = 0; i < COUNT; i++) {
            packets[i] = seal(&ends.client, CHANNEL_STATE);
            if ((i + 1) % stride == 0) {
                assert_int_equal(open_state(&ends.server, packets[i]), OPENING_OK);
                newest = i;
            }
        }
        for (uint32_t i = 0; i <= newest; i++) {
            Packet damaged = packets[i];
            damaged.bytes[5] ^= 1;
            bool late = (i + 1) % stride != 0 && newest - i < WINDOW;
            assert_int_equal(open_state(&ends.server, damaged), OPENING_FORGED);
            assert_int_equal(open_state(&ends.server, packets[i]),
                             late ? OPENING_LATE : OPENING_FORGED);
            assert_int_equal(open_state(&ends.server, packets[i]), OPENING_FORGED);
        }
    }
}

TEST(the_short_counter_wraps_without_letting_old_packets_in) {
    Ends ends = shake_hands(HONEST);
    Packet first = seal(&ends.client, CHANNEL_STATE);
    for (int i = 1; i < 65536; i++) {
        Packet packet = seal(&ends.client, CHANNEL_STATE);
        assert_true(i % 257 != 0 || opens(&ends.server, CHANNEL_STATE, packet));
    }
    assert_false(opens(&ends.server, CHANNEL_STATE, first));
    assert_true(opens(&ends.server, CHANNEL_STATE, seal(&ends.client, CHANNEL_STATE)));
}

TEST(an_impostor_or_an_altered_hello_gives_no_session) {
    for (Meddling meddling = FALSE_SERVER; meddling <= ALTERED_HELLO; meddling++) {
        Ends ends = shake_hands(meddling);
        assert_false(opens(&ends.server, CHANNEL_CONTROL, seal(&ends.client, CHANNEL_CONTROL)));
        assert_false(opens(&ends.client, CHANNEL_CONTROL, seal(&ends.server, CHANNEL_CONTROL)));
    }
}

TEST(a_key_of_zeros_is_refused) {
    KeyPair own = key_pair_generate();
    Secure secure;
    assert_false(secure_start(
        &secure,
        &(Handshake){
            SIDE_SERVER, &own, &own, own.public_key, {{0}}, own.secret, 1, own.secret, 1}));
}

TEST(a_password_proof_holds_for_one_session_only) {
    Ends ends = shake_hands(HONEST);
    Ends other = shake_hands(HONEST);
    uint8_t proof[PROOF_SIZE];
    secure_prove_password(&ends.client, "cheese", proof);
    assert_true(secure_check_password(&ends.server, "cheese", proof, sizeof proof));
    assert_false(secure_check_password(&ends.server, "Cheese", proof, sizeof proof));
    assert_false(secure_check_password(&ends.server, "cheese", proof, sizeof proof - 1));
    assert_false(secure_check_password(&other.server, "cheese", proof, sizeof proof));
}

TEST(a_stored_secret_gives_the_same_identity) {
    KeyPair made = key_pair_generate();
    KeyPair loaded = key_pair_from_secret(made.secret);
    assert_memory_equal(&loaded, &made, sizeof made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_packet_is_unreadable_on_the_way_and_opens_once),
        cmocka_unit_test(any_flipped_bit_is_refused_and_costs_the_real_packet_nothing),
        cmocka_unit_test(state_may_be_lost_but_control_may_not),
        cmocka_unit_test(a_late_packet_is_told_from_a_forged_or_replayed_one),
        cmocka_unit_test(the_short_counter_wraps_without_letting_old_packets_in),
        cmocka_unit_test(an_impostor_or_an_altered_hello_gives_no_session),
        cmocka_unit_test(a_key_of_zeros_is_refused),
        cmocka_unit_test(a_password_proof_holds_for_one_session_only),
        cmocka_unit_test(a_stored_secret_gives_the_same_identity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
