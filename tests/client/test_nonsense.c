/* A server may send anything. The sanitizers see most of what these tests are for. */
#include "base/check.h"
#include "tests/client/puppet.h"

enum { THINGS_MAX = 6, RING_SIZE = 256 };

static Random chaos;
static Fixed largest;
static uint32_t skipped; /* ticks */

static bool one_in(uint32_t count) {
    return random_below(&chaos, count) == 0;
}

static Fixed any_size(void) {
    const Fixed limits[] = {1, FIXED(30), FIXED(300), largest};
    Fixed limit = limits[random_below(&chaos, COUNT_OF(limits))];
    return one_in(4) ? limit : random_between(&chaos, 0, limit);
}

static Vec any_vec(void) {
    Fixed x = any_size();
    Fixed y = any_size();
    uint32_t signs = random_below(&chaos, 4);
    return (Vec){signs & 1 ? -x : x, signs & 2 ? -y : y};
}

static ViewSnake any_snake(EntityId id, Vec *ring) {
    for (uint32_t i = 0; i < RING_SIZE; i++) {
        ring[i] = i > 0 && !one_in(20) ? ring[i - 1] : any_vec();
    }
    ViewSnake snake = {.id = id, .player = id, .trail = {ring, RING_SIZE - 1, 0, 2}};
    snake.trail.newest = random_below(&chaos, 8);
    snake.trail.count += random_below(&chaos, 60);
    snake.head.position = any_vec();
    snake.turn = random_between(&chaos, -ANGLE_HALF, ANGLE_HALF);
    snake.length = any_size();
    snake.growth = any_size();
    snake.meals = (uint32_t)any_size();
    snake.shielded = one_in(4);
    return snake;
}

static ViewCreature any_creature(EntityId id) {
    ViewCreature creature = {.id = id, .position = any_vec()};
    creature.velocity = any_vec();
    creature.speed = any_size();
    creature.run_speed = any_size();
    creature.kind = (uint8_t)random_below(&chaos, CREATURE_KIND_COUNT + 1);
    creature.state = (uint8_t)random_below(&chaos, CREATURE_STATE_COUNT + 1);
    creature.marks = (uint8_t)random_below(&chaos, 16);
    return creature;
}

static ViewProp any_prop(EntityId id) {
    ViewProp prop = {.id = id, .position = any_vec()};
    prop.radius = any_size();
    prop.kind = (uint8_t)random_below(&chaos, PROP_KIND_COUNT + 1);
    prop.cause = (uint8_t)random_below(&chaos, 256);
    prop.announced = one_in(3);
    return prop;
}

static void scramble(Snapshot *snapshot) {
    static Vec rings[THINGS_MAX][RING_SIZE];
    static ViewSnake snakes[THINGS_MAX];
    static ViewCreature creatures[THINGS_MAX];
    static ViewProp props[THINGS_MAX];
    static ViewPen pens[THINGS_MAX];
    View *view = &snapshot->view;
    const Fixed scales[] = {FIXED(700), FIXED(20000), FIXED(50000), 1 << 29};
    largest = scales[view->tick / 200 % COUNT_OF(scales)];
    for (uint32_t i = 0; i < THINGS_MAX; i++) {
        snakes[i] = any_snake(i + 1, rings[i]);
        creatures[i] = any_creature(i + 11);
        props[i] = any_prop(i + 21);
        uint32_t newest = snakes[i].trail.newest - random_below(&chaos, 8);
        pens[i] = (ViewPen){i + 1, random_below(&chaos, 99), newest - random_below(&chaos, 30),
                            newest, (uint32_t)any_size()};
    }
    skipped += one_in(100) ? (uint32_t)any_size() : 0;
    view->tick += skipped;
    view->snakes = snakes;
    view->creatures = creatures;
    view->props = props;
    view->pens = pens;
    view->pen_count = random_below(&chaos, THINGS_MAX + 1);
    view->self.last_style = random_below(&chaos, 9);
    view->self.catches = view->self.score = view->tick;
    view->snake_count = random_below(&chaos, THINGS_MAX + 1);
    view->creature_count = random_below(&chaos, THINGS_MAX + 1);
    view->prop_count = random_below(&chaos, THINGS_MAX + 1);
    view->self.snake = one_in(10) ? random_below(&chaos, THINGS_MAX + 2) : 1;
    view->self.head.position = any_vec();
    view->self.hunger = any_size();
    view->round.phase = one_in(20) ? random_below(&chaos, 4) : ROUND_PLAYING;
    view->round.wave = (uint32_t)any_size();
    snapshot->centre = any_vec();
    snapshot->watched = random_below(&chaos, THINGS_MAX);
    snapshot->input.waited_ms = (uint32_t)any_size();
}

static void assert_drawable(const Scene *scene) {
    assert_true(isfinite(scene->camera.x + scene->camera.y + scene->link.ping_ms));
    for (uint32_t i = 0; i < scene->snake_count; i++) {
        const SceneSnake *snake = &scene->snakes[i];
        assert_true(snake->point_count >= 2 && snake->player != NULL);
        assert_true(isfinite(apart(snake->points[0], snake->points[snake->point_count - 1])));
    }
    for (uint32_t i = 0; i < scene->creature_count; i++) {
        const SceneCreature *creature = &scene->creatures[i];
        assert_true(creature->kind < CREATURE_KIND_COUNT && creature->state < CREATURE_STATE_COUNT);
        assert_true(isfinite(creature->position.x + creature->heading + creature->speed));
    }
    for (uint32_t i = 0; i < scene->pen_count; i++) {
        const ScenePen *pen = &scene->pens[i];
        assert_true(pen->player != NULL && isfinite(apart(pen->points[0], pen->centre)));
    }
    for (uint32_t i = 0; i < scene->prop_count; i++) {
        assert_true(scene->props[i].kind < PROP_KIND_COUNT);
        assert_true(scene->props[i].cause < DEATH_CAUSE_COUNT);
    }
}

TEST(absurd_snapshots_still_give_a_drawable_scene) {
    const char *settings[] = {"pen_points_max=6 style_seconds=1", "mode=waves pen_points_max=6",
                              "snake_speed=3000 difficulty=frenzy",
                              "mode=waves snake_speed=10 arena_width=64000 arena_height=1250"};
    for (uint32_t trial = 0; trial < 2 * COUNT_OF(settings); trial++) {
        chaos = random_seeded(trial, 0);
        skipped = 0;
        Puppet *puppet = puppet_playing(settings[trial / 2], 150);
        Bot bot = bot_make(BOT_TRAPPER, BOT_SKILL_MAX, trial);
        client_set_autopilot(puppet->client, trial % 2 == 0 ? &bot : NULL);
        puppet->tamper = scramble;
        for (uint32_t frame = 0; frame < 1500; frame++) {
            if (trial % 2 == 1 && one_in(20)) {
                steering_pointer_down(client_steering(puppet->client), (Point){-700, 400});
            }
            assert_drawable(puppet_frame(puppet));
        }
        assert_in_range(client_counters(puppet->client).snapshots, 600, 800);
        puppet_destroy(puppet);
    }
}

TEST(a_client_that_makes_no_scenes_steers_on_through_absurd_snapshots) {
    chaos = random_seeded(2, 0);
    skipped = 0;
    Puppet *puppet = puppet_create("", (ClientDef){0});
    Bot bot = bot_make(BOT_TRAPPER, BOT_SKILL_MAX, 1);
    client_set_autopilot(puppet->client, &bot);
    puppet->sceneless = true;
    puppet->tamper = scramble;
    puppet_run(puppet, 25);
    assert_in_range(puppet->packets_received, 375, 800);
    puppet_destroy(puppet);
}

TEST(junk_is_dropped_and_counted_and_play_goes_on) {
    chaos = random_seeded(1, 0);
    Puppet *puppet = puppet_playing("", 0);
    uint8_t junk[64] = {0};
    client_link_received(puppet->client, CHANNEL_STATE, junk, sizeof junk, puppet->now);
    client_link_received(puppet->client, CHANNEL_CONTROL, junk, 3, puppet->now);
    client_link_received(puppet->client, CHANNEL_COUNT, junk, sizeof junk, puppet->now);
    puppet_send(puppet, CHANNEL_CONTROL, (const uint8_t[]){0x0A, 0x7F}, 2);
    puppet_send(puppet, CHANNEL_STATE, junk, 0);
    uint64_t snapshots = client_counters(puppet->client).snapshots;
    puppet_run(puppet, 1);
    assert_int_equal(client_counters(puppet->client).decode_errors, 5);
    assert_in_range(client_counters(puppet->client).snapshots - snapshots, 29, 31);
    puppet_destroy(puppet);
}

TEST(every_control_message_may_come_empty_or_unknown) {
    for (uint8_t field = 1; field < 16; field++) {
        Puppet *puppet = puppet_playing("", 0);
        puppet_send(puppet, CHANNEL_CONTROL, (const uint8_t[]){(uint8_t)(field << 3 | 2), 0}, 2);
        assert_drawable(puppet_run(puppet, 0.2));
        bool fatal = field == RS__SERVER_MESSAGE__BODY_FAREWELL ||
                     field == RS__SERVER_MESSAGE__BODY_ROUND_START;
        assert_int_equal(client_state(puppet->client), fatal ? CLIENT_ENDED : CLIENT_PLAYING);
        puppet_destroy(puppet);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(absurd_snapshots_still_give_a_drawable_scene),
        cmocka_unit_test(a_client_that_makes_no_scenes_steers_on_through_absurd_snapshots),
        cmocka_unit_test(junk_is_dropped_and_counted_and_play_goes_on),
        cmocka_unit_test(every_control_message_may_come_empty_or_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
