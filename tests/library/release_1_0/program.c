/* A program of release 1.0. It calls every function of that release's header, which lies beside it
 * unchanged, and sums up every field. expected.txt is what it printed with that release's library.
 */
#include <inttypes.h>
#include <ratsnake.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SEATS = 3, TICKS = 1500, GUARD = 0xA5 };

/* The library must write nothing beyond a struct, however much it has grown since. */
static struct {
    union {
        RatsnakeRound round;
        RatsnakeSnake snake;
        RatsnakeCreature creature;
        RatsnakeProp prop;
        RatsnakeEvent event;
        RatsnakeError error;
    } as;
    unsigned char beyond[256];
} slot;

static uint64_t digest;

static void guard(void) {
    memset(&slot, GUARD, sizeof slot);
}

static void check_guard(size_t size) {
    const unsigned char *bytes = (const unsigned char *)&slot;
    for (size_t i = size; i < sizeof slot; i++) {
        if (bytes[i] != GUARD) {
            printf("byte %zu of a struct of %zu was written\n", i, size);
            exit(1);
        }
    }
}

static void add(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        digest = (digest ^ (uint64_t)(int64_t)(values[i] * 65536)) * 0x100000001B3 + 1;
    }
}

#define ADD(...) add((double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))

static void read_snake(RatsnakeWorld *world, int32_t seat) {
    RatsnakeSnake *it = &slot.as.snake;
    guard();
    if (ratsnake_snake(world, seat, it, sizeof *it)) {
        ADD(it->head.x, it->head.y, it->angle, it->target, it->length, it->hunger, it->score,
            it->alive, it->shielded);
        RatsnakePoint points[4] = {{0, 0}};
        double count = (double)ratsnake_body(world, seat, points, 4);
        ADD(count, points[3].x, ratsnake_distance(world, points[0], points[3]),
            ratsnake_direction(world, points[0], points[3]));
    }
    check_guard(sizeof *it);
}

static void read_lists(RatsnakeWorld *world) {
    guard();
    RatsnakeCreature *mouse = &slot.as.creature;
    for (size_t i = 0; ratsnake_creature(world, i, mouse, sizeof *mouse); i++) {
        ADD(mouse->position.x, mouse->position.y, mouse->speed, mouse->run_speed, mouse->id,
            mouse->kind, mouse->state);
    }
    check_guard(sizeof *mouse);

    guard();
    RatsnakeProp *prop = &slot.as.prop;
    for (size_t i = 0; ratsnake_prop(world, i, prop, sizeof *prop); i++) {
        ADD(prop->position.x, prop->position.y, prop->radius, prop->id, prop->kind,
            prop->announced);
    }
    check_guard(sizeof *prop);

    guard();
    RatsnakeEvent *event = &slot.as.event;
    for (size_t i = 0; ratsnake_event(world, i, event, sizeof *event); i++) {
        ADD(event->position.x, event->position.y, event->type, event->seat, event->rival,
            event->cause, event->id, event->amount);
    }
    check_guard(sizeof *event);
}

static void read_all(RatsnakeWorld *world) {
    guard();
    RatsnakeRound *it = &slot.as.round;
    ratsnake_round(world, it, sizeof *it);
    ADD(it->tick, it->seats, it->arena_width, it->arena_height, it->arena_wraps, it->over, it->wave,
        it->lives);
    check_guard(sizeof *it);
    for (int32_t seat = 0; seat < SEATS; seat++) {
        read_snake(world, seat);
    }
    read_lists(world);
}

static RatsnakeWorld *reload(RatsnakeWorld *world) {
    size_t size = ratsnake_save(world, NULL, 0);
    unsigned char *bytes = malloc(size);
    ratsnake_save(world, bytes, size);
    ratsnake_destroy(world);
    for (size_t i = 0; i < size; i++) {
        ADD(bytes[i]);
    }
    world = ratsnake_load(bytes, size, NULL);
    free(bytes);
    return world;
}

static void play(const char *rules) {
    RatsnakeWorld *world = ratsnake_create(11, rules, NULL);
    for (int tick = 0; tick < TICKS; tick++) {
        RatsnakeCommand commands[SEATS];
        for (int32_t seat = 0; seat < SEATS; seat++) {
            commands[seat] =
                (RatsnakeCommand){tick == 0 ? RATSNAKE_JOIN : RATSNAKE_STEER, seat, tick * seat};
        }
        commands[1].type = tick == TICKS - 100 ? RATSNAKE_LEAVE : commands[1].type;
        ratsnake_step(world, commands, SEATS);
        read_all(world);
        world = tick == TICKS / 2 ? reload(world) : world;
    }
    printf("fields %016" PRIx64 ", hash %016" PRIx64 "\n", digest, ratsnake_hash(world));
    ratsnake_destroy(world);
}

int main(void) {
    printf("version %c, rules revision %" PRIu32 "\n", ratsnake_version()[0],
           ratsnake_rules_revision());
    guard();
    printf("bad rules are %s\n", ratsnake_create(1, "seats", &slot.as.error) ? "taken" : "refused");
    check_guard(sizeof slot.as.error);
    play("seats=3 obstacle_seconds=2");
    play("seats=3 mode=survival");
    play("seats=3 mode=waves weasel_first_wave=1");
}
