/* The bare snapshot decoder, on a run of snapshots that build on each other. */
#include "proto/snapshot/snapshot.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/samples.h"

/* The digest reads every entity and every point. */
static uint64_t newest_digest(const SnapshotDecoder *decoder) {
    const Snapshot *newest = snapshot_decoder_at(decoder, 0);
    return newest != NULL ? snapshot_digest(newest) : 0;
}

void fuzz_one(Bytes input) {
    SnapshotDecoder *decoder = snapshot_decoder_create();
    uint64_t digest = 0;
    for (Pieces pieces = {.rest = input}; pieces_next(&pieces);) {
        SnapshotResult result = snapshot_decode(decoder, pieces.body.data, pieces.body.size);
        uint64_t before = digest;
        digest = newest_digest(decoder);
        CHECK(result == SNAPSHOT_OK || digest == before);
    }
    for (uint32_t back = 0; snapshot_decoder_at(decoder, back) != NULL; back++) {
        snapshot_digest(snapshot_decoder_at(decoder, back));
    }
    snapshot_decoder_destroy(decoder);
}

static void seed_run(Sample *sample, uint32_t snapshots, uint32_t ticks_apart) {
    World *world = scripted_match_world(sample->match);
    SnapshotEncoder *encoder = snapshot_encoder_create();
    for (uint32_t i = 0; i < snapshots; i++) {
        SnapshotOffer offer = {.snapshot.view = *world_view_from(world, 0),
                               .arena = rules_arena(world_rules(world))};
        uint8_t bytes[SNAPSHOT_MAX];
        seed_add_piece(0, (Bytes){bytes, snapshot_encode(encoder, &offer, bytes, sizeof bytes)});
        snapshot_encoder_acknowledge(encoder, world_tick(world));
        sample_run(sample, ticks_apart);
    }
    snapshot_encoder_destroy(encoder);
    seed_finish();
}

void fuzz_write_seeds(void) {
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        Sample *sample = sample_create(mode);
        seed_run(sample, SNAPSHOT_HISTORY + 2, TICKS_PER_SNAPSHOT);
        for (uint32_t apart = 1; apart < 100; apart *= 3) {
            seed_run(sample, 4, apart);
        }
        sample_destroy(sample);
    }
}
