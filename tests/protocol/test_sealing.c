/* Known answers, worked out from docs/protocol.md with libsodium's primitives and none of this
   project's code. Released clients seal like this, so they can never change. */
#include <sodium.h>
#include <string.h>

#include "base/check.h"
#include "proto/secure.h"
#include "tests/unit.h"

/* Each secret key is one byte 32 times over. */
enum {
    CLIENT_IDENTITY = 0x11,
    CLIENT_SESSION = 0x22,
    SERVER_IDENTITY = 0x33,
    SERVER_SESSION = 0x44
};

static const char CLIENT_HELLO[] =
    "0801100122207b4e909bbe7ffe44c465a220037d608ee35897d31ef972f07f74892cb0f73f13"
    "2a200faa684ed28867b97f4a6a2dee5df8ce974e76b7018e3f22a1c4cf2678570f20";
static const char SERVER_HELLO[] =
    "08011a207b0d47d93427f8311160781c7c733fd89f88970aef490d8aa0ee19a4cb8a1b142220"
    "ff2ee45601ec1b67310c7790404585ae697331eee1c1f8cf2419731c1fff3e6b";

static const uint8_t MESSAGE[] = {'m', 'o', 'u', 's', 'e'};

typedef struct Answer {
    Channel channel;
    uint32_t counter;
    const char *packet;
} Answer;

static const Answer TOWARD_SERVER[] = {
    {CHANNEL_CONTROL, 0, "0000cb2e5258168e0d2065c4bdd2c450c490f28a9ab76f"},
    {CHANNEL_CONTROL, 1, "01008ca9fba55c1ddcddc2bc7631ac2145ef0786c3f6db"},
    {CHANNEL_STATE, 0, "000087c71a022d81dc34ac46a531009b36c1155ba2b600"},
    {CHANNEL_STATE, 40000, "409c256e94f7ad2eb66fc8e8bc97c202eab1c788832d13"},
    {CHANNEL_STATE, 70000, "7011f059f2d3178c3a57db79f3d055cbefdec808eca36d"},
};

static const Answer TOWARD_CLIENT[] = {
    {CHANNEL_CONTROL, 0, "000092aa1a7cbc3a30451a579be5e784c31135ca1cf8bc"},
    {CHANNEL_CONTROL, 1, "010009580e17c2df37e97301b95659e039598fe4eb7834"},
    {CHANNEL_STATE, 0, "00000178b27d9cb4a4aa1238ca16803721d0c3496e7127"},
    {CHANNEL_STATE, 40000, "409cde1327e2cb4862d8bd818b80d8c39e85cbb5ec9ff3"},
    {CHANNEL_STATE, 70000, "7011769c7b812523a978e160292e3b56e7162a1c6181f7"},
};

typedef struct Bytes {
    uint8_t data[128];
    size_t size;
} Bytes;

static Bytes from_hex(const char *hex) {
    Bytes bytes;
    int failed =
        sodium_hex2bin(bytes.data, sizeof bytes.data, hex, strlen(hex), NULL, &bytes.size, NULL);
    assert_false(failed);
    return bytes;
}

static KeyPair key_pair_of(uint8_t byte) {
    uint8_t secret[KEY_SIZE];
    memset(secret, byte, sizeof secret);
    return key_pair_from_secret(secret);
}

static Secure start(Side side) {
    bool client = side == SIDE_CLIENT;
    KeyPair identity = key_pair_of(client ? CLIENT_IDENTITY : SERVER_IDENTITY);
    KeyPair session = key_pair_of(client ? CLIENT_SESSION : SERVER_SESSION);
    Bytes client_hello = from_hex(CLIENT_HELLO);
    Bytes server_hello = from_hex(SERVER_HELLO);
    Handshake handshake = {
        .side = side,
        .own_identity = &identity,
        .own_session = &session,
        .peer_identity = key_pair_of(client ? SERVER_IDENTITY : CLIENT_IDENTITY).public_key,
        .peer_session = key_pair_of(client ? SERVER_SESSION : CLIENT_SESSION).public_key,
        .client_hello = client_hello.data,
        .client_hello_size = client_hello.size,
        .server_hello = server_hello.data,
        .server_hello_size = server_hello.size,
    };
    Secure secure;
    assert_true(secure_start(&secure, &handshake));
    return secure;
}

static void expect_answers(Secure sender, Secure receiver, const Answer *answers, size_t count) {
    for (const Answer *answer = answers; answer < answers + count; answer++) {
        Bytes known = from_hex(answer->packet);
        Bytes made;
        sender.next_to_send[answer->channel] = answer->counter;
        made.size = secure_seal(&sender, answer->channel, MESSAGE, sizeof MESSAGE, made.data);
        assert_int_equal(made.size, known.size);
        assert_memory_equal(made.data, known.data, known.size);

        Bytes opened;
        assert_true(secure_open(&receiver, answer->channel, known.data, known.size, opened.data,
                                &opened.size) == OPENING_OK);
        assert_int_equal(opened.size, sizeof MESSAGE);
        assert_memory_equal(opened.data, MESSAGE, sizeof MESSAGE);
    }
}

TEST(packets_toward_the_server_have_these_very_bytes) {
    expect_answers(start(SIDE_CLIENT), start(SIDE_SERVER), TOWARD_SERVER, COUNT_OF(TOWARD_SERVER));
}

TEST(packets_toward_the_client_have_these_very_bytes) {
    expect_answers(start(SIDE_SERVER), start(SIDE_CLIENT), TOWARD_CLIENT, COUNT_OF(TOWARD_CLIENT));
}

TEST(a_password_proof_has_these_very_bytes) {
    Bytes known = from_hex("f2a2d75de9d54eaed79b25c7cb9d39855a7a66ac85234de5bd85ffe6ddd6bd31");
    Secure client = start(SIDE_CLIENT);
    Secure server = start(SIDE_SERVER);
    uint8_t proof[PROOF_SIZE];
    secure_prove_password(&client, "sésame", proof);
    assert_memory_equal(proof, known.data, PROOF_SIZE);
    assert_true(secure_check_password(&server, "sésame", known.data, known.size));
}

TEST(a_fingerprint_has_these_very_digits) {
    KeyPair identity = key_pair_of(SERVER_IDENTITY);
    char text[FINGERPRINT_TEXT_SIZE];
    assert_string_equal(key_fingerprint(&identity.public_key, text),
                        "29dfb9e0b9bc3faef30288520d2d9206");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packets_toward_the_server_have_these_very_bytes),
        cmocka_unit_test(packets_toward_the_client_have_these_very_bytes),
        cmocka_unit_test(a_password_proof_has_these_very_bytes),
        cmocka_unit_test(a_fingerprint_has_these_very_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
