#include "proto/snapshot/bits.h"
#include "proto/snapshot/input.h"
#include "tests/unit.h"

TEST(every_width_of_number_survives_every_order) {
    for (uint32_t order = 0; order < 16; order++) {
        uint8_t bytes[1024];
        BitStream writer = stream_writer(bytes, sizeof bytes);
        for (uint32_t shift = 0; shift <= 32; shift++) {
            uint32_t value = (uint32_t)(((uint64_t)1 << shift) - 1);
            stream_unsigned(&writer, &value, order);
            stream_delta(&writer, &value, 5, order);
        }
        BitStream reader = stream_reader(bytes, stream_finish(&writer));
        for (uint32_t shift = 0; shift <= 32; shift++) {
            uint32_t plain = 0;
            uint32_t delta = 0;
            stream_unsigned(&reader, &plain, order);
            stream_delta(&reader, &delta, 5, order);
            assert_int_equal(plain, ((uint64_t)1 << shift) - 1);
            assert_int_equal(delta, plain);
        }
        assert_true(stream_ok(&reader));
    }
}

TEST(a_full_writer_fails_but_goes_on_counting) {
    uint8_t bytes[3];
    BitStream writer = stream_writer(bytes, sizeof bytes);
    stream_write(&writer, 1, 32);
    stream_write(&writer, 1, 9);
    assert_int_equal(stream_finish(&writer), 0);
    assert_int_equal(writer.position, 41);
}

TEST(an_endless_run_of_zeros_is_no_number) {
    uint8_t zeros[16] = {0};
    BitStream reader = stream_reader(zeros, sizeof zeros);
    assert_int_equal(stream_read_unsigned(&reader, 0), 0);
    assert_false(stream_ok(&reader));
}

TEST(an_input_packet_has_these_very_bytes) {
    InputPacket input = {true, 0x10002, 0x10010, 3, {0x4000, 0x4000, 0x3FFF}};
    /* 1, 2 in 16 bits, 3 in 5, 16 in 16, 0x4000 in 16, "same", "differs", then 1 and 1 in 8. */
    const uint8_t expected[] = {0x05, 0x00, 0x06, 0x04, 0x00, 0x00, 0x50, 0x03, 0x00};
    uint8_t bytes[INPUT_PACKET_MAX];
    assert_int_equal(input_encode(&input, bytes), sizeof expected);
    assert_memory_equal(bytes, expected, sizeof expected);
}

TEST(the_wildest_input_fits_and_its_ticks_cross_the_wrap) {
    InputPacket input = {true, UINT32_MAX - 3, 4, INPUTS_PER_PACKET_MAX, {0}};
    for (uint32_t i = 0; i < input.count; i++) {
        input.targets[i] = (Angle)(i % 2 * ANGLE_HALF);
    }
    uint8_t bytes[INPUT_PACKET_MAX];
    size_t size = input_encode(&input, bytes);
    InputPacket decoded;
    assert_true(input_decode(&decoded, bytes, size, UINT32_MAX));
    assert_int_equal(decoded.snapshot_tick, input.snapshot_tick);
    assert_int_equal(decoded.newest_tick, 4);
    assert_int_equal(decoded.count, input.count);
    assert_memory_equal(decoded.targets, input.targets, sizeof input.targets);
    while (size-- > 0) {
        assert_false(input_decode(&decoded, bytes, size, 0));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_width_of_number_survives_every_order),
        cmocka_unit_test(a_full_writer_fails_but_goes_on_counting),
        cmocka_unit_test(an_endless_run_of_zeros_is_no_number),
        cmocka_unit_test(an_input_packet_has_these_very_bytes),
        cmocka_unit_test(the_wildest_input_fits_and_its_ticks_cross_the_wrap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
