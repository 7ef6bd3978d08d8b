/* Plays built-in bots through the library, and prints every field that it gives, for test_trace.py.
 *
 *   print_ticks SEED RULES TICKS KIND...
 *
 * A line of JSON is printed for every tick with an event, and for some of the others. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "tests/library/bot_match.h"

/* A scenario draws its bots' seeds from this stream. */
enum { BOT_STREAM = 0xB07, SKILL = 90, QUIET_TICKS = 20 };

#define PUT(item, field) printf("\"" #field "\":%.17g,", (double)(item).field)
#define PUT_POINT(item, field)                                                                     \
    printf("\"" #field ".x\":%.17g,\"" #field ".y\":%.17g,", (item).field.x, (item).field.y)

/* Every object ends with this key and every list with a null, so that each comma has a follower. */
static void end_object(void) {
    printf("\"end\":0},");
}

static void print_round(RatsnakeWorld *world) {
    RatsnakeRound it;
    ratsnake_round(world, &it, sizeof it);
    PUT(it, tick);
    printf("\"round\":{");
    PUT(it, over), PUT(it, elapsed_ticks), PUT(it, limit_ticks), PUT(it, wave), PUT(it, lives);
    PUT(it, quota), PUT(it, quota_eaten), PUT(it, combo), PUT(it, night);
    end_object();
}

static void print_snakes(RatsnakeWorld *world) {
    RatsnakeSnake it;
    printf("\"snakes\":[");
    for (int32_t seat = 0; ratsnake_snake(world, seat, &it, sizeof it); seat++) {
        printf("{\"seat\":%d,", (int)seat);
        PUT_POINT(it, head), PUT_POINT(it, velocity), PUT(it, angle), PUT(it, target);
        PUT(it, length), PUT(it, hunger), PUT(it, score), PUT(it, alive), PUT(it, shielded);
        PUT(it, tier), PUT(it, meals), PUT(it, deaths), PUT(it, cause), PUT(it, pens);
        PUT(it, best_pen), PUT(it, bounties);
        end_object();
    }
    printf("null],");
}

static void print_creatures(RatsnakeWorld *world) {
    RatsnakeCreature it;
    printf("\"creatures\":[");
    for (size_t i = 0; ratsnake_creature(world, i, &it, sizeof it); i++) {
        printf("{");
        PUT_POINT(it, position), PUT_POINT(it, velocity), PUT(it, speed), PUT(it, id);
        PUT(it, kind), PUT(it, state), PUT(it, prize), PUT(it, penned), PUT(it, run_multiplier);
        PUT(it, awareness), PUT(it, awareness_drop), PUT(it, walk_time), PUT(it, pause_time);
        PUT(it, tier), PUT(it, owner), PUT(it, pack), PUT(it, quarry), PUT(it, spot);
        end_object();
    }
    printf("null],");
}

static void print_props(RatsnakeWorld *world) {
    RatsnakeProp it;
    printf("\"props\":[");
    for (size_t i = 0; ratsnake_prop(world, i, &it, sizeof it); i++) {
        printf("{");
        PUT_POINT(it, position), PUT(it, radius), PUT(it, id), PUT(it, kind), PUT(it, announced);
        PUT(it, seat), PUT(it, cause);
        end_object();
    }
    printf("null],");
}

static void print_events(RatsnakeWorld *world) {
    RatsnakeEvent it;
    printf("\"events\":[");
    for (size_t i = 0; ratsnake_event(world, i, &it, sizeof it); i++) {
        printf("{");
        PUT_POINT(it, position), PUT(it, type), PUT(it, seat), PUT(it, rival), PUT(it, cause);
        PUT(it, id), PUT(it, amount), PUT(it, style);
        end_object();
    }
    printf("null],");
}

static void print_tick(RatsnakeWorld *world) {
    printf("{");
    print_round(world);
    print_snakes(world);
    print_creatures(world);
    print_props(world);
    print_events(world);
    printf("\"hash\":\"%016" PRIx64 "\"}\n", ratsnake_hash(world));
}

int main(int argc, char **argv) {
    if (argc < 5) {
        return 2;
    }
    uint64_t seed = strtoull(argv[1], NULL, 10);
    BotMatch match = bot_match_begin(seed, argv[2]);
    Random seeds = random_seeded(seed, BOT_STREAM);
    for (int32_t seat = 0; seat < match.seats; seat++) {
        if (4 + seat >= argc || !ratsnake_bot_init(&match.bots[seat], argv[4 + seat], SKILL,
                                                   random_u64(&seeds), NULL)) {
            return 2;
        }
    }
    for (long tick = 1; tick <= strtol(argv[3], NULL, 10); tick++) {
        RatsnakeEvent event;
        if (tick % QUIET_TICKS == 0 || ratsnake_event(match.world, 0, &event, sizeof event)) {
            print_tick(match.world);
        }
        bot_match_play(&match, 1);
    }
    ratsnake_destroy(match.world);
}
