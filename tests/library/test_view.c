/* A seat's view, held against the whole world of the same tick. */
#include <math.h>

#include "tests/library/bot_match.h"
#include "tests/unit.h"

enum { VIEWER = 1, POINTS_MAX = 1024 };

static const char HUNT[] = "edition=2 seats=12 arena_width=4000 arena_height=3000 nest_seconds=3 "
                           "obstacle_seconds=2";
static const char WAVES[] = "edition=2 seats=3 mode=waves arena_width=3000 arena_height=2000 "
                            "weasel_first_wave=1 wave_quota=2";

typedef struct Sighting {
    RatsnakeWorld *world, *view;
    RatsnakeRound round;
    RatsnakeSnake self;
    int shown, hidden; /* over the match, so that a check cannot pass by finding nothing */
} Sighting;

/* How far a point lies beyond the screen's edge. It is not above 0 on the screen. */
static double beyond_screen(const Sighting *sighting, RatsnakePoint point) {
    double x = point.x - sighting->self.head.x;
    double y = point.y - sighting->self.head.y;
    if (sighting->round.arena_wraps) {
        x = remainder(x, sighting->round.arena_width);
        y = remainder(y, sighting->round.arena_height);
    }
    return fmax(fabs(x) - 800, fabs(y) - 500);
}

static void count(Sighting *sighting, bool shown) {
    sighting->shown += shown;
    sighting->hidden += !shown;
}

static void check_on_every_tick(void (*check)(Sighting *)) {
    const char *const rules[] = {HUNT, WAVES};
    for (size_t i = 0; i < 2; i++) {
        BotMatch match = bot_match_begin(5, rules[i]);
        Sighting sighting = {.world = match.world,
                             .view = ratsnake_view(match.world, VIEWER, NULL)};
        for (int tick = 0; tick < 1200; tick++) {
            bot_match_play(&match, 1);
            ratsnake_round(sighting.view, &sighting.round, sizeof sighting.round);
            assert_true(ratsnake_snake(match.world, VIEWER, &sighting.self, sizeof sighting.self));
            check(&sighting);
        }
        assert_true(sighting.shown > 0 && sighting.hidden > 0);
        ratsnake_destroy(match.world);
    }
}

static void check_creatures(Sighting *sighting) {
    RatsnakeCreature real, seen;
    size_t next = 0;
    for (size_t i = 0; ratsnake_creature(sighting->world, i, &real, sizeof real); i++) {
        bool shown = beyond_screen(sighting, real.position) <= 0;
        count(sighting, shown);
        if (!shown) {
            continue;
        }
        /* Another seat's look in between must not show through. */
        ratsnake_creature(ratsnake_view(sighting->world, 0, NULL), 0, &seen, sizeof seen);
        assert_true(ratsnake_creature(sighting->view, next++, &seen, sizeof seen));
        assert_true(seen.id == real.id && seen.state == real.state && seen.kind == real.kind);
        assert_true(seen.position.x == real.position.x && seen.velocity.y == real.velocity.y);
        assert_true(seen.run_speed == real.run_speed && seen.prize == real.prize);
        assert_true(seen.run_multiplier == 0 && seen.awareness == 0 && seen.awareness_drop == 0);
        assert_true(seen.walk_time == 0 && seen.pause_time == 0 && seen.tier == 0);
        assert_true(seen.pack == 0 && seen.spot == 0);
        assert_true(seen.owner == RATSNAKE_NO_SEAT && seen.quarry == RATSNAKE_NO_SEAT);
    }
    assert_false(ratsnake_creature(sighting->view, next, &seen, sizeof seen));
}

TEST(view_has_the_creatures_on_the_screen_without_their_secrets) {
    check_on_every_tick(check_creatures);
}

static void check_rival(Sighting *sighting, int32_t seat) {
    RatsnakePoint points[POINTS_MAX];
    size_t point_count = ratsnake_body(sighting->world, seat, points, POINTS_MAX);
    double nearest = INFINITY;
    for (size_t i = 0; i < point_count && i < POINTS_MAX; i++) {
        nearest = fmin(nearest, beyond_screen(sighting, points[i]));
    }
    RatsnakeSnake real, seen;
    bool shown = ratsnake_snake(sighting->view, seat, &seen, sizeof seen);
    count(sighting, shown);
    assert_true(shown ? nearest < 30 : nearest > 0); /* a body has a width */
    assert_int_equal(ratsnake_body(sighting->view, seat, NULL, 0), shown ? point_count : 0);
    if (shown) {
        ratsnake_snake(sighting->world, seat, &real, sizeof real);
        assert_true(seen.alive && seen.head.x == real.head.x && seen.angle == real.angle);
        assert_true(seen.length == real.length && seen.score == real.score);
        assert_true(seen.target == 0 && seen.hunger == 0 && seen.tier == 0 && seen.meals == 0);
    }
}

static void check_snakes(Sighting *sighting) {
    RatsnakeSnake own;
    assert_true(ratsnake_snake(sighting->view, VIEWER, &own, sizeof own));
    assert_true(own.hunger == sighting->self.hunger && own.target == sighting->self.target);
    assert_int_equal(own.meals, sighting->self.meals);
    for (int32_t seat = 0; seat < sighting->round.seats; seat++) {
        if (seat != VIEWER) {
            check_rival(sighting, seat);
        }
    }
}

TEST(view_has_all_of_its_own_snake_and_the_looks_of_rivals_on_the_screen) {
    check_on_every_tick(check_snakes);
}

static void check_props(Sighting *sighting) {
    RatsnakeProp real, seen;
    size_t next = 0;
    for (size_t i = 0; ratsnake_prop(sighting->world, i, &real, sizeof real); i++) {
        bool shown = ratsnake_prop(sighting->view, next, &seen, sizeof seen) && seen.id == real.id;
        double beyond = beyond_screen(sighting, real.position) - real.radius;
        assert_true(shown ? beyond <= (real.kind == RATSNAKE_BURROW ? 701 : 1) : beyond > 0);
        count(sighting, shown);
        next += shown;
    }
    assert_false(ratsnake_prop(sighting->view, next, &seen, sizeof seen));
}

TEST(view_has_the_props_that_reach_the_screen) {
    check_on_every_tick(check_props);
}

static void check_events(Sighting *sighting) {
    RatsnakeEvent real, seen;
    size_t next = 0;
    for (size_t i = 0; ratsnake_event(sighting->world, i, &real, sizeof real); i++) {
        bool shown = beyond_screen(sighting, real.position) <= 0 || real.seat == VIEWER ||
                     real.rival == VIEWER || real.type == RATSNAKE_EVENT_WAVE ||
                     real.type == RATSNAKE_EVENT_ROUND_OVER;
        count(sighting, shown);
        if (shown) {
            assert_true(ratsnake_event(sighting->view, next++, &seen, sizeof seen));
            assert_true(seen.type == real.type && seen.id == real.id);
        }
    }
    assert_false(ratsnake_event(sighting->view, next, &seen, sizeof seen));
}

TEST(view_has_the_events_that_its_player_would_notice) {
    check_on_every_tick(check_events);
}

TEST(empty_seat_sees_only_the_round) {
    BotMatch match = bot_match_begin(5, "seats=2 arena_width=1500 arena_height=900");
    bot_match_play(&match, 120);
    RatsnakeWorld *view = ratsnake_view(match.world, VIEWER, NULL);
    ratsnake_step(match.world, &(RatsnakeCommand){RATSNAKE_LEAVE, VIEWER, 0}, 1);
    RatsnakeRound round;
    RatsnakeSnake snake;
    RatsnakeCreature creature;
    ratsnake_round(view, &round, sizeof round);
    assert_int_equal(round.tick, 122);
    assert_true(ratsnake_creature(match.world, 0, &creature, sizeof creature));
    assert_false(ratsnake_creature(view, 0, &creature, sizeof creature));
    assert_false(ratsnake_snake(view, 0, &snake, sizeof snake));
    ratsnake_destroy(match.world);
}

TEST(bot_plays_the_same_from_its_view_as_from_the_world) {
    BotMatch match = bot_match_begin(5, HUNT);
    RatsnakeWorld *view = ratsnake_view(match.world, VIEWER, NULL);
    for (int tick = 0; tick < 300; tick++) {
        RatsnakeBot viewing = match.bots[VIEWER];
        RatsnakeCommand command;
        assert_true(ratsnake_bot_steer(&viewing, view, VIEWER, &command, NULL));
        bot_match_play(&match, 1);
        assert_memory_equal(&viewing, &match.bots[VIEWER], sizeof viewing);
    }
    ratsnake_destroy(match.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(view_has_the_creatures_on_the_screen_without_their_secrets),
        cmocka_unit_test(view_has_all_of_its_own_snake_and_the_looks_of_rivals_on_the_screen),
        cmocka_unit_test(view_has_the_props_that_reach_the_screen),
        cmocka_unit_test(view_has_the_events_that_its_player_would_notice),
        cmocka_unit_test(empty_seat_sees_only_the_round),
        cmocka_unit_test(bot_plays_the_same_from_its_view_as_from_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
