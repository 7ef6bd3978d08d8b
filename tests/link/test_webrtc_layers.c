/* DTLS, SCTP and STUN by themselves, in memory. */
#include <string.h>
#include <usrsctp.h>

#include "base/check.h"
#include "os/clock.h"
#include "proto/io/webrtc/data_channels.h"
#include "server/link/webrtc/ice.h"
#include "tests/unit.h"

static const uint8_t PAYLOAD[7];

static void a_datagram_of_many_records_is_not_opened(void **state) {
    (void)state;
    const uint8_t record[38] = {23, 0xFE, 0xFD, 0, 1, [12] = 25};
    uint8_t datagram[9 * sizeof record];
    for (size_t at = 0; at < sizeof datagram; at += sizeof record) {
        memcpy(datagram + at, record, sizeof record);
    }
    assert_int_equal(dtls_count_records(datagram, 8 * sizeof record), 8);
    assert_int_equal(dtls_count_records(datagram, 9 * sizeof record), 0);
}

/* Two associations in memory. One end can be made to take every second snapshot for lost, and never
   to be told that it was given up. */
typedef struct Mailbox {
    uint8_t packets[64][DTLS_MESSAGE_MAX];
    size_t sizes[64];
    uint32_t count, snapshots;
    bool keeps_gaps;
} Mailbox;

static void post(void *context, const uint8_t *bytes, size_t size) {
    enum { PADDING_CHUNK = 0x84, CHECKSUM_OFFSET = 8 };
    Mailbox *box = context;
    assert_true(box->count < COUNT_OF(box->sizes));
    uint8_t *packet = memcpy(box->packets[box->count], bytes, size);
    box->sizes[box->count++] = size;
    for (size_t at = 12; at < size;
         at += ((size_t)packet[at + 2] * 256 + packet[at + 3] + 3) & ~3U) {
        if (box->keeps_gaps && (packet[at] == SCTP_FORWARD_CUM_TSN ||
                                (packet[at] == SCTP_DATA && box->snapshots++ % 2 == 0))) {
            packet[at] = PADDING_CHUNK;
        }
    }
    memset(packet + CHECKSUM_OFFSET, 0, sizeof(uint32_t));
    memcpy(packet + CHECKSUM_OFFSET, &(uint32_t){usrsctp_crc32c(packet, size)}, sizeof(uint32_t));
}

static void exchange(Association *ends[2], Mailbox boxes[2]) {
    associations_advance(clock_now());
    for (int end = 0; end < 2; end++) {
        for (uint32_t i = 0; i < boxes[end].count; i++) {
            association_feed(ends[end], boxes[end].packets[i], boxes[end].sizes[i]);
        }
        boxes[end].count = 0;
        uint8_t message[16];
        Channel channel;
        while (association_is_open(ends[end]) &&
               association_read(ends[end], message, sizeof message, &channel) > 0) {
        }
    }
}

static void snapshots_that_are_never_acknowledged_do_not_pile_up(void **state) {
    (void)state;
    static Mailbox boxes[2];
    Association *ends[] = {association_create((Outlet){&boxes[1], post}, 32768, clock_now()),
                           association_create((Outlet){&boxes[0], post}, 32768, clock_now())};
    for (int i = 0; i < 5000; i++) {
        exchange(ends, boxes);
        assert_true(!association_is_open(ends[0]) ||
                    association_send(ends[0], CHANNEL_STATE, PAYLOAD, 7));
    }
    boxes[1].keeps_gaps = true;
    while (association_send(ends[0], CHANNEL_STATE, PAYLOAD, 7)) {
        assert_true(boxes[1].snapshots < 1000);
        exchange(ends, boxes);
    }
    association_destroy(ends[0]);
    association_destroy(ends[1]);
}

static void the_answer_to_a_check_is_that_of_the_standard(void **state) {
    (void)state;
    /* The address, port and id are RFC 5769's. The rest is as Python's hmac and zlib have it. */
    static const uint8_t ID[] = "\xb7\xe7\xa7\x01\xbc\x34\xd6\x86\xfa\x87\xdf\xae";
    PeerAddress address;
    assert_true(peer_address_parse("192.0.2.1", &address));
    StunPacket answer;
    stun_write_success(&answer, ID, address, 32853, "password");
    assert_int_equal(answer.size, 64);
    assert_memory_equal(answer.bytes + 20,
                        "\x00\x20\x00\x08\x00\x01\xa1\x47\xe1\x12\xa6\x43"
                        "\x00\x08\x00\x14\x66\x1e\x62\x3c\x42\xb6\xe1\x61"
                        "\x6d\x02\x54\xa4\xc9\xa9\xa9\x99\xb6\x71\x83\x0b"
                        "\x80\x28\x00\x04\x2c\x61\xd8\x74",
                        44);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_datagram_of_many_records_is_not_opened),
        cmocka_unit_test(snapshots_that_are_never_acknowledged_do_not_pile_up),
        cmocka_unit_test(the_answer_to_a_check_is_that_of_the_standard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
