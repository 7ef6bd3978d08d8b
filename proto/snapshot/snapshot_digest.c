/* A fingerprint of everything that a snapshot says, to compare its two ends. */
#include "base/random.h"
#include "proto/snapshot/grain.h"
#include "proto/snapshot/snapshot.h"

static uint64_t add(uint64_t digest, uint32_t first, uint32_t second) {
    return random_mix(digest + ((uint64_t)first << 32 | second));
}

static uint64_t add_vec(uint64_t digest, Vec v) {
    return add(digest, (uint32_t)v.x, (uint32_t)v.y);
}

static uint64_t add_snake(uint64_t digest, const ViewSnake *snake, Tick tick) {
    digest = add_vec(add(digest, snake->id, snake->tick), snake->head.position);
    digest = add(digest, snake->head.angle, (uint32_t)snake->turn);
    digest = add_vec(digest, (Vec){snake->length, snake->growth});
    digest = add(digest, snake->player, snake->meals * 2 + snake->shielded);
    digest = add(digest, snake->trail.newest, snake->trail.count);

    /* The sender's world may have moved on from the points of a snake that had to wait. */
    uint32_t points = snake->tick == tick ? snake->trail.count : 0;
    for (uint32_t back = 0; back < points; back++) {
        /* Bodies are most of a snapshot, so each point gets one multiplication, not a full mix. */
        Vec point = trail_point(&snake->trail, back);
        uint32_t x = ((uint32_t)point.x + FIXED_ONE / 4) >> GRAIN_HALF;
        uint32_t y = ((uint32_t)point.y + FIXED_ONE / 4) >> GRAIN_HALF;
        digest = digest * 0x9E3779B97F4A7C15U + ((uint64_t)x << 24 | y);
    }
    return digest;
}

static uint64_t add_creature(uint64_t digest, const ViewCreature *creature) {
    digest = add_vec(add(digest, creature->id, creature->tick), creature->position);
    digest = add_vec(add(digest, creature->kind | (uint32_t)creature->marks << 8, creature->state),
                     creature->velocity);
    return add_vec(digest, (Vec){creature->speed, creature->run_speed});
}

static uint64_t add_prop(uint64_t digest, const ViewProp *prop) {
    digest = add_vec(add(digest, prop->id, prop->kind), prop->position);
    digest = add(digest, (uint32_t)prop->radius, prop->announced);
    return add(digest, prop->player, prop->cause);
}

static uint64_t add_round(uint64_t digest, const ViewRound *round) {
    digest = add(add(digest, round->phase, round->night), round->elapsed_ticks, round->limit_ticks);
    digest = add(add(digest, round->wave, round->lives), round->quota, round->quota_eaten);
    return add(digest, round->combo, 0);
}

static uint64_t add_self(uint64_t digest, const ViewSelf *self) {
    digest = add_vec(add(digest, self->player, self->snake), self->head.position);
    digest = add(add(digest, self->head.angle, self->lay_phase), self->score, self->respawn_ticks);
    return add(digest, (uint32_t)self->hunger, self->catches * STYLE_COUNT + self->last_style);
}

uint64_t snapshot_digest(const Snapshot *snapshot) {
    const View *view = &snapshot->view;
    uint64_t digest = add_vec(add(1, view->tick, snapshot->round), snapshot->centre);
    digest = add(digest, snapshot->watched, snapshot->input.present);
    digest = add(digest, snapshot->input.newest_tick, snapshot->input.waited_ms);
    digest = add_self(add_round(digest, &view->round), &view->self);
    for (uint32_t i = 0; i < view->snake_count; i++) {
        digest = add_snake(digest, &view->snakes[i], view->tick);
    }
    for (uint32_t i = 0; i < view->creature_count; i++) {
        digest = add_creature(digest, &view->creatures[i]);
    }
    for (uint32_t i = 0; i < view->prop_count; i++) {
        digest = add_prop(digest, &view->props[i]);
    }
    for (uint32_t i = 0; i < view->pen_count; i++) {
        const ViewPen *pen = &view->pens[i];
        digest =
            add(add(add(digest, pen->snake, pen->number), pen->oldest, pen->newest), pen->size, 0);
    }
    return digest;
}
