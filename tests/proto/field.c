#include "tests/proto/field.h"

#include <stdlib.h>

#include "base/memory.h"
#include "tests/unit.h"

static Vec random_vec(Field *field, Fixed reach) {
    Fixed x = random_between(&field->random, -reach, reach);
    Fixed y = random_between(&field->random, -reach, reach);
    return (Vec){x, y};
}

static void step_snake(Field *field, uint32_t index, bool lays) {
    ViewSnake *snake = &field->snakes[index];
    if (random_below(&field->random, 20) == 0) {
        snake->turn = random_between(&field->random, -1, 1) * 728;
    }
    snake->head.angle = angle_add(snake->head.angle, snake->turn);
    snake->head.position =
        vec_add(snake->head.position, vec_from_angle(snake->head.angle, FIXED(3)));
    if (lays) {
        field->rings[index][++snake->trail.newest % FIELD_RING] = snake->head.position;
    }
}

void field_renew_snake(Field *field, uint32_t index, uint32_t points) {
    field->snakes[index] = (ViewSnake){
        .id = ++field->last_id,
        .player = index + 1,
        .head.position = random_vec(field, FIXED(500)),
        .length = FIXED(12) * (Fixed)points,
        .trail = {field->rings[index], FIELD_RING - 1, UINT32_MAX - points - 20, points},
    };
    for (uint32_t tick = 1; tick <= points * 4; tick++) {
        step_snake(field, index, tick % 4 == 0);
    }
}

void field_renew_creature(Field *field, uint32_t index) {
    field->creatures[index] = (ViewCreature){.id = ++field->last_id,
                                             .position = random_vec(field, FIXED(800)),
                                             .speed = FIXED(40),
                                             .run_speed = FIXED(90)};
}

Field *field_create(uint32_t snakes, uint32_t points, uint32_t creatures, uint32_t props) {
    Field *field = memory_new(1, sizeof(Field));
    field->random = random_seeded(3, 0);
    field->encoder = snapshot_encoder_create();
    field->decoder = snapshot_decoder_create();
    field->offer.arena = (Arena){FIXED(60000), FIXED(60000), false};
    field->offer.snapshot.view = (View){.tick = UINT32_MAX - 41,
                                        .snakes = field->snakes,
                                        .creatures = field->creatures,
                                        .props = field->props,
                                        .snake_count = snakes,
                                        .creature_count = creatures,
                                        .prop_count = props};
    for (uint32_t i = 0; i < snakes; i++) {
        field_renew_snake(field, i, points);
    }
    for (uint32_t i = 0; i < creatures; i++) {
        field_renew_creature(field, i);
    }
    for (uint32_t i = 0; i < props; i++) {
        field->props[i] = (ViewProp){
            .id = ++field->last_id, .position = random_vec(field, FIXED(800)), .radius = FIXED(30)};
    }
    return field;
}

void field_destroy(Field *field) {
    snapshot_encoder_destroy(field->encoder);
    snapshot_decoder_destroy(field->decoder);
    free(field);
}

static void step_creature(Field *field, ViewCreature *creature) {
    if (random_below(&field->random, 60) == 0) {
        creature->state = creature->state == CREATURE_WALK ? CREATURE_PAUSE : CREATURE_WALK;
        creature->velocity = random_vec(field, creature->state == CREATURE_WALK ? FIXED(1) : 0);
    }
    if (creature->id % 5 == 0) {
        creature->state = CREATURE_FLEE;
        creature->velocity =
            vec_add(vec_scale(creature->velocity, 9, 10), random_vec(field, FIXED(1)));
    }
    creature->position = vec_add(creature->position, creature->velocity);
}

void field_advance(Field *field) {
    View *view = &field->offer.snapshot.view;
    for (int step = 0; step < TICKS_PER_SNAPSHOT; step++) {
        view->tick++;
        view->round.elapsed_ticks++;
        for (uint32_t i = 0; i < view->snake_count; i++) {
            step_snake(field, i, view->tick % 4 == 0);
        }
        for (uint32_t i = 0; i < view->creature_count; i++) {
            step_creature(field, &field->creatures[i]);
        }
    }
    if (view->snake_count > 0) {
        const ViewSnake *own = &field->snakes[0];
        view->self = (ViewSelf){own->player,
                                own->id,
                                own->head,
                                view->tick % 4,
                                FIXED_ONE,
                                .score = 70,
                                .catches = view->self.catches,
                                .last_style = view->self.last_style};
    }
    field->size = snapshot_encode(field->encoder, &field->offer, field->bytes, sizeof field->bytes);
}

const Snapshot *field_deliver(Field *field) {
    assert_int_equal(snapshot_decode(field->decoder, field->bytes, field->size), SNAPSHOT_OK);
    const Snapshot *decoded = snapshot_decoder_at(field->decoder, 0);
    assert_int_equal(snapshot_digest(decoded),
                     snapshot_digest(snapshot_encoder_last(field->encoder)));
    return decoded;
}

const Snapshot *field_exchange(Field *field) {
    field_advance(field);
    const Snapshot *decoded = field_deliver(field);
    snapshot_encoder_acknowledge(field->encoder, decoded->view.tick);
    return decoded;
}

static void expect_close(Vec got, Vec truth, Fixed tolerance) {
    assert_near(got.x, truth.x, tolerance);
    assert_near(got.y, truth.y, tolerance);
}

static void expect_snake(const ViewSnake *got, const ViewSnake *truth) {
    assert_non_null(got);
    expect_close(got->head.position, truth->head.position, FIXED_ONE / 4);
    assert_near(angle_offset(got->head.angle, truth->head.angle), 0, 128);
    assert_int_equal(got->player, truth->player);
    assert_int_equal(got->length, truth->length);
    assert_int_equal(got->meals, truth->meals);
    assert_int_equal(got->trail.count, truth->trail.count);
    for (uint32_t back = 0; back < truth->trail.count; back++) {
        expect_close(trail_point(&got->trail, back), trail_point(&truth->trail, back),
                     FIXED_ONE / 4);
    }
}

static void expect_creature(const View *view, const ViewCreature *truth) {
    uint32_t i = 0;
    while (i < view->creature_count && view->creatures[i].id != truth->id) {
        i++;
    }
    assert_true(i < view->creature_count);
    expect_close(view->creatures[i].position, truth->position, FIXED_ONE / 8);
    expect_close(view->creatures[i].velocity, truth->velocity, FIXED_ONE * 9 / 16);
    assert_int_equal(view->creatures[i].state, truth->state);
    assert_int_equal(view->creatures[i].kind, truth->kind);
}

void field_expect_all(const Field *field, const Snapshot *snapshot) {
    const View *truth = &field->offer.snapshot.view;
    const View *view = &snapshot->view;
    assert_int_equal(view->tick, truth->tick);
    assert_memory_equal(&view->round, &truth->round, sizeof(ViewRound));
    assert_int_equal(view->snake_count, truth->snake_count);
    assert_int_equal(view->creature_count, truth->creature_count);
    assert_int_equal(view->prop_count, truth->prop_count);
    expect_close(view->self.head.position, truth->self.head.position, 0);
    assert_int_equal(view->self.head.angle, truth->self.head.angle);
    for (uint32_t i = 0; i < truth->snake_count; i++) {
        expect_snake(view_find_snake(view, truth->snakes[i].id), &truth->snakes[i]);
    }
    for (uint32_t i = 0; i < truth->creature_count; i++) {
        expect_creature(view, &truth->creatures[i]);
    }
}
