/* Files that are cut, damaged, foreign, or of a later release. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "tests/replay/tape.h"
#include "tests/unit.h"

enum { SIGNATURE_SIZE = 12, MAGIC_SIZE = 8, FRAMES = 251 };

static const char MATCH[] = "[match]\nticks = 250\nspawns = off\n[snake.ada]\nlength = 120\n";

static Tape record(void) {
    Tape tape = {0};
    record_scenario(MATCH, tape_sink(&tape));
    return tape;
}

static ReplayStatus read_bytes(const uint8_t *bytes, size_t size, uint32_t *frames, Error *error) {
    return read_through(replay_source_from_memory(&(ReplayBytes){bytes, size}), frames, error);
}

/* What precedes the chunk that holds that byte: its size in bytes, and in frames. */
static uint32_t whole_before(const Tape *tape, uint32_t byte, uint32_t *frames) {
    uint32_t size = SIGNATURE_SIZE;
    *frames = 0;
    for (uint32_t i = 0; i < tape->chunk_count && tape->chunk_ends[i] <= byte; i++) {
        size = tape->chunk_ends[i];
        *frames = tape->frames_by[i];
    }
    return size;
}

static void assert_stops_at(const Tape *tape, size_t size, uint32_t byte, ReplayStatus status) {
    uint32_t frames;
    uint32_t expected_frames;
    Error error;
    char place[32];
    snprintf(place, sizeof place, "at byte %u", whole_before(tape, byte, &expected_frames));
    assert_int_equal(read_bytes(tape->bytes, size, &frames, &error), status);
    assert_int_equal(frames, expected_frames);
    assert_non_null(strstr(error.text, place));
}

TEST(replay_cut_anywhere_reads_up_to_its_last_whole_chunk) {
    Tape tape = record();
    for (uint32_t size = SIGNATURE_SIZE; size < tape.size; size += 3) {
        assert_stops_at(&tape, size, size, REPLAY_CUT);
    }
    for (uint32_t i = 0; i + 1 < tape.chunk_count; i++) {
        assert_stops_at(&tape, tape.chunk_ends[i], tape.chunk_ends[i], REPLAY_CUT);
    }
    free(tape.bytes);
}

TEST(one_wrong_bit_anywhere_is_found_in_its_chunk) {
    Tape tape = record();
    for (uint32_t byte = SIGNATURE_SIZE; byte < tape.size; byte++) {
        tape.bytes[byte] ^= (uint8_t)(1 << byte % 8);
        assert_stops_at(&tape, tape.size, byte, REPLAY_DAMAGED);
        tape.bytes[byte] ^= (uint8_t)(1 << byte % 8);
    }
    free(tape.bytes);
}

TEST(missing_chunk_or_extra_byte_is_damage) {
    Tape tape = record();
    tape.bytes = memory_reserve(tape.bytes, &tape.capacity, tape.size + 1, 1);
    tape.bytes[tape.size] = 0;
    assert_stops_at(&tape, tape.size + 1, tape.size, REPLAY_DAMAGED);

    uint32_t start = tape.chunk_ends[1];
    uint32_t end = tape.chunk_ends[2];
    memmove(tape.bytes + start, tape.bytes + end, tape.size - end);
    assert_stops_at(&tape, tape.size - (end - start), start, REPLAY_DAMAGED);
    free(tape.bytes);
}

TEST(other_files_and_newer_formats_are_told_apart) {
    Tape tape = record();
    uint32_t frames;
    Error error;
    assert_int_equal(read_bytes(tape.bytes, 0, &frames, &error), REPLAY_FOREIGN);
    assert_int_equal(read_bytes((const uint8_t *)MATCH, 20, &frames, &error), REPLAY_FOREIGN);
    assert_int_equal(read_bytes(tape.bytes, MAGIC_SIZE, &frames, &error), REPLAY_CUT);
    tape.bytes[MAGIC_SIZE] = REPLAY_FORMAT + 1;
    assert_int_equal(read_bytes(tape.bytes, tape.size, &frames, &error), REPLAY_NEWER);
    free(tape.bytes);
}

static void close_nothing(void *context) {
    (void)context;
}

/* Adds a field to the header, and a chunk of a type yet to come after each that is not the last. */
static void write_as_a_later_release(void *tape, const ReplayChunk *chunk) {
    static const uint8_t field_99[] = {0x98, 0x06, 0x01};
    uint8_t *bytes = memory_new(chunk->size + sizeof field_99, 1);
    memcpy(bytes, chunk->bytes, chunk->size);
    memcpy(bytes + chunk->size, field_99, sizeof field_99);
    ReplayChunk grown = *chunk;
    grown.bytes = bytes;
    grown.size += chunk->type == REPLAY_CHUNK_HEADER ? sizeof field_99 : 0;
    tape_sink(tape).write(tape, &grown);
    if (chunk->type != REPLAY_CHUNK_END) {
        ReplayChunk unknown = {77, chunk->first_frame + chunk->frame_count, 0, field_99, 3};
        tape_sink(tape).write(tape, &unknown);
    }
    free(bytes);
}

TEST(chunks_and_fields_of_a_later_release_are_skipped) {
    Tape tape = {0};
    record_scenario(MATCH, (ReplaySink){&tape, write_as_a_later_release, close_nothing});
    uint32_t frames;
    Error error;
    assert_int_equal(read_bytes(tape.bytes, tape.size, &frames, &error), REPLAY_END);
    assert_int_equal(frames, FRAMES);
    free(tape.bytes);
}

static ReplayStatus read_with_frame(const uint8_t *contents, size_t size) {
    Tape tape = record();
    tape.size = tape.chunk_ends[0];
    tape_sink(&tape).write(&tape, &(ReplayChunk){REPLAY_CHUNK_FRAMES, 0, 1, contents, size});
    tape_sink(&tape).write(&tape, &(ReplayChunk){REPLAY_CHUNK_END, 1, 0, contents, 0});
    uint32_t frames;
    Error error;
    ReplayStatus status = read_bytes(tape.bytes, tape.size, &frames, &error);
    free(tape.bytes);
    return status;
}

TEST(nonsense_behind_a_good_checksum_is_damage) {
    const uint8_t standing_of_seat_4095[] = {5, 0, 0, 0, 0x2A, 3, 0x08, 0xFF, 0x1F};
    const uint8_t standing_of_seat_4096[] = {5, 0, 0, 0, 0x2A, 3, 0x08, 0x80, 0x20};
    const uint8_t event_of_seat_4096[] = {5, 0, 0, 0, 0x1A, 3, 0x10, 0x81, 0x20};
    const uint8_t a_third_of_a_command[] = {3, 0, 0, 0, 0x12, 1, 2};
    const uint8_t longer_than_its_chunk[] = {9, 0, 0, 0, 0};
    assert_int_equal(read_with_frame(standing_of_seat_4095, 9), REPLAY_END);
    assert_int_equal(read_with_frame(standing_of_seat_4096, 9), REPLAY_DAMAGED);
    assert_int_equal(read_with_frame(event_of_seat_4096, 9), REPLAY_DAMAGED);
    assert_int_equal(read_with_frame(a_third_of_a_command, 7), REPLAY_DAMAGED);
    assert_int_equal(read_with_frame(longer_than_its_chunk, 5), REPLAY_DAMAGED);
}

TEST(small_file_cannot_ask_for_gigabytes) {
    const uint32_t size = 4 << 20;
    uint8_t *empty_events = memory_new(4 + size, 1);
    empty_events[2] = (uint8_t)(size >> 16);
    for (uint32_t i = 0; i < size; i += 2) {
        empty_events[4 + i] = 0x1A;
    }
    assert_int_equal(read_with_frame(empty_events, 4 + size), REPLAY_DAMAGED);
    free(empty_events);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replay_cut_anywhere_reads_up_to_its_last_whole_chunk),
        cmocka_unit_test(one_wrong_bit_anywhere_is_found_in_its_chunk),
        cmocka_unit_test(missing_chunk_or_extra_byte_is_damage),
        cmocka_unit_test(other_files_and_newer_formats_are_told_apart),
        cmocka_unit_test(chunks_and_fields_of_a_later_release_are_skipped),
        cmocka_unit_test(nonsense_behind_a_good_checksum_is_damage),
        cmocka_unit_test(small_file_cannot_ask_for_gigabytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
