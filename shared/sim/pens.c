#include "sim/pens.h"

#include <string.h>

#include "sim/body.h"
#include "sim/loop.h"
#include "sim/snakes.h"

Pen *pens_find(const World *world, PenClaim claim) {
    for (uint32_t i = 0; claim.number != 0 && i < world->snakes[claim.seat].pen_count; i++) {
        if (world->pens[claim.seat][i].number == claim.number) {
            return &world->pens[claim.seat][i];
        }
    }
    return NULL;
}

void pens_let_go(World *world, const Creature *creature) {
    for (uint32_t i = 0; i < PENS_PER_CREATURE; i++) {
        Pen *pen = pens_find(world, creature->claims[i]);
        if (pen != NULL) {
            pen->left--;
        }
    }
}

void pens_forget_seat(World *world, Seat seat) {
    for (uint32_t i = 0; i < world->creature_count && world->snakes[seat].feats.pens > 0; i++) {
        for (uint32_t j = 0; j < PENS_PER_CREATURE; j++) {
            PenClaim *claim = &world->creatures[i].claims[j];
            *claim = claim->seat == seat ? (PenClaim){0} : *claim;
        }
    }
}

void pens_restore(World *world) {
    for (uint32_t i = 0; i < world->creature_count; i++) {
        for (uint32_t j = 0; j < PENS_PER_CREATURE; j++) {
            Pen *pen = pens_find(world, world->creatures[i].claims[j]);
            if (pen != NULL) {
                pen->left++;
            }
        }
    }
}

static void remove_pen(World *world, Seat seat, uint32_t index) {
    Pen *pens = world->pens[seat];
    size_t later = --world->snakes[seat].pen_count - index;
    memmove(&pens[index], &pens[index + 1], later * sizeof *pens);
}

static bool has_opened(const World *world, const Snake *snake, const Pen *pen) {
    int64_t from_head = (int64_t)snake->body.lay_phase * world->motion.step +
                        (int64_t)(snake->body.newest - pen->oldest) * world->motion.spacing;
    return from_head > body_length(snake);
}

static void remove_finished(World *world, Seat seat) {
    const Snake *snake = &world->snakes[seat];
    for (uint32_t i = snake->pen_count; i-- > 0;) {
        const Pen *pen = &world->pens[seat][i];
        if (pen->left == 0 || has_opened(world, snake, pen)) {
            remove_pen(world, seat, i);
        }
    }
}

/* What one loop has closed on. */
typedef struct Enclosed {
    uint32_t fresh;                /* prey that had counted toward no pen of this snake */
    uint32_t held[PENS_PER_SNAKE]; /* prey of each pen that it has already */
} Enclosed;

/* Prey forgets the oldest of its pens that has opened. Were it to forget one that stands, three
   snakes that circle it together would take it from each other, and close a pen, at every point. */
static bool make_room(const World *world, PenClaim claims[PENS_PER_CREATURE]) {
    for (uint32_t i = PENS_PER_CREATURE; i-- > 0;) {
        if (pens_find(world, claims[i]) == NULL) {
            memmove(claims + 1, claims, i * sizeof *claims);
            return true;
        }
    }
    return false;
}

static void take_in(World *world, Seat seat, Creature *creature, Enclosed *enclosed) {
    PenClaim *claims = creature->claims;
    for (uint32_t i = 0; i < PENS_PER_CREATURE; i++) {
        if (claims[i].number != 0 && claims[i].seat == seat) {
            const Pen *pen = pens_find(world, claims[i]);
            if (pen != NULL) {
                enclosed->held[pen - world->pens[seat]]++;
            }
            return;
        }
    }
    if (make_room(world, claims)) {
        claims[0] = (PenClaim){world->snakes[seat].feats.pens + 1, seat};
        enclosed->fresh++;
    }
}

static bool can_be_penned(const World *world, const Creature *creature) {
    return !creature->gone && !creature->freed && species_of(creature->kind)->is_prey &&
           world->round.elapsed_ticks - creature->born_at >= PEN_AGE_TICKS;
}

static Enclosed enclose(World *world, Seat seat, const Trail *trail, const Loop *loop, Vec centre) {
    Enclosed enclosed = {0};
    world_file_creatures(world);
    for (GridWalk walk = grid_walk_box(&world->sightings, centre, loop->half); grid_next(&walk);) {
        Creature *creature = &world->creatures[walk.item];
        if (can_be_penned(world, creature) &&
            loop_encloses(&world->motion.arena, trail, loop, creature->position)) {
            take_in(world, seat, creature, &enclosed);
        }
    }
    return enclosed;
}

static void add_pen(World *world, Seat seat, Pen pen, Vec centre) {
    Snake *snake = &world->snakes[seat];
    if (snake->pen_count == PENS_PER_SNAKE) {
        remove_pen(world, seat, 0);
    }
    pen.number = ++snake->feats.pens;
    world->pens[seat][snake->pen_count++] = pen;
    snake->feats.best_pen = max_u32(snake->feats.best_pen, pen.size);
    Event *event = world_emit(world, EVENT_PEN, 0, centre);
    event->seat = seat;
    event->amount = pen.size;
}

static void close_loop(World *world, Seat seat) {
    const Snake *snake = &world->snakes[seat];
    Trail trail = body_trail(world, seat);
    Loop loop;
    if (!loop_find(&world->motion, &trail, body_length(snake), loop_touching(&world->rules),
                   &loop)) {
        return;
    }
    Vec centre = arena_wrap(&world->motion.arena, vec_add(snake->head.position, loop.centre));
    Enclosed enclosed = enclose(world, seat, &trail, &loop, centre);
    Pen closed = {.oldest = trail.newest - (loop.points - 1),
                  .newest = trail.newest,
                  .size = enclosed.fresh,
                  .left = enclosed.fresh};

    /* A snake that goes round again keeps its pen shut: the newer loop becomes its wall. */
    for (uint32_t i = 0; i < snake->pen_count; i++) {
        Pen *pen = &world->pens[seat][i];
        if (enclosed.held[i] == pen->left && (int32_t)(closed.oldest - pen->oldest) > 0) {
            pen->oldest = closed.oldest;
            pen->newest = closed.newest;
        }
    }
    if (enclosed.fresh > 0) {
        add_pen(world, seat, closed, centre);
    }
}

/* Most heads are far from the rest of their bodies. Like culling.h, this only saves work. */
static bool loop_may_close(World *world, Seat seat) {
    Snake *snake = &world->snakes[seat];
    if (snake->loopless_points == 0) {
        Fixed touching = loop_touching(&world->rules);
        uint32_t clear = body_points_clear_of_itself(world, seat, touching,
                                                     loop_shortest(&world->motion, touching));
        snake->loopless_points = (uint8_t)min_u32(clear, UINT8_MAX);
    }
    bool may_close = snake->loopless_points == 0;
    snake->loopless_points -= !may_close;
    return may_close;
}

enum { CLOSER_LIST_BITS = 6, CLOSER_LISTS = 1 << CLOSER_LIST_BITS };

/* Prey has room for only two pens, so who closes first matters. A lot decides, and not the seat.
   Its top bits choose the list, which keeps the lists short in a crowd. */
static void list_closer(World *world, Seat lists[CLOSER_LISTS], Seat seat) {
    uint64_t lot = snake_lot(world, seat, 0);
    Seat *link = &lists[lot >> (64 - CLOSER_LIST_BITS)];
    while (*link != SEAT_NONE && snake_lot(world, *link, 0) < lot) {
        link = &world->snakes[*link].next_closer;
    }
    world->snakes[seat].next_closer = *link;
    *link = seat;
}

void pens_update(World *world) {
    Seat seats = rules_have_pens(&world->rules) ? world->seat_count : 0;

    /* All open before any closes, so that the order of seats does not decide which prey is free. */
    for (Seat seat = 0; seat < seats; seat++) {
        remove_finished(world, seat);
    }
    Seat lists[CLOSER_LISTS];
    memset(lists, UINT8_MAX, sizeof lists); /* SEAT_NONE */
    for (Seat seat = 0; seat < seats; seat++) {
        const Snake *snake = &world->snakes[seat];

        /* A wall is made of points, so a loop closes as the head lays one. */
        if (snake->alive && snake->body.lay_phase == 0 && loop_may_close(world, seat)) {
            list_closer(world, lists, seat);
        }
    }
    for (uint32_t i = 0; i < CLOSER_LISTS; i++) {
        for (Seat seat = lists[i]; seat != SEAT_NONE; seat = world->snakes[seat].next_closer) {
            close_loop(world, seat);
        }
    }
    world_forget_views(world);
}
