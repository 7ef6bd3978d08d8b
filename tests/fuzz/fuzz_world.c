/* A saved world: whatever loads must be safe to play on, and to save and load again. */
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/samples.h"

enum { TICKS = 8 };

static Bytes save(const World *world) {
    size_t size = world_save(world, NULL, 0);
    uint8_t *bytes = memory_new(size, 1);
    world_save(world, bytes, size);
    return (Bytes){bytes, size};
}

static void play(World *world) {
    Bot bot = bot_make(BOT_TRAPPER, BOT_SKILL_MAX, 1);
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        Angle target = bot_steer(&bot, world_rules(world), world_view_from(world, 0));
        const Command commands[] = {
            {COMMAND_STEER, 0, .target = target},
            {tick == TICKS / 2 ? COMMAND_LEAVE : COMMAND_JOIN, 1, .player = 1000},
        };
        world_step(world, commands, COUNT_OF(commands));
    }
    world_view_all(world);
}

void fuzz_one(Bytes input) {
    Error error;
    World *world = world_load(input.data, input.size, &error);
    if (world == NULL) {
        return;
    }
    play(world);
    Bytes saved = save(world);
    World *reloaded = world_load(saved.data, saved.size, &error);
    if (reloaded == NULL) {
        fprintf(stderr, "%s\n", error.text);
    }
    CHECK(reloaded != NULL && world_hash(reloaded) == world_hash(world));
    world_destroy(reloaded);
    free((void *)saved.data);
    world_destroy(world);
}

void fuzz_write_seeds(void) {
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        Sample *sample = sample_create(mode);
        for (uint32_t ticks = 1; ticks < 2000; ticks *= 3) {
            Bytes bytes = save(scripted_match_world(sample->match));
            seed_write(bytes);
            free((void *)bytes.data);
            sample_run(sample, ticks);
        }
        sample_destroy(sample);
    }
}
