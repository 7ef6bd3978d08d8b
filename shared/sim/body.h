/* The trails of snakes, and finding the pieces of them that lie near a point. */
#pragma once

#include "sim/state.h"

/* The grid files this many pieces as one box, so its work does not grow with a body's length. */
enum { RUN_PIECES = 8 };

/* The points from one seat's ring to the next. The odd run keeps snakes of one age, whose heads
 * are at the same place in their rings, from crowding into the same sets of the cache. */
static inline uint32_t body_ring_stride(const World *world) {
    return world->capacity.ring + RUN_PIECES;
}

typedef struct PieceWalk {
    const World *world;
    GridWalk runs;
    Seat skipped;
    uint32_t next, end; /* the rest of the current run, as places in world->rings */

    /* What body_next_piece found. */
    Seat seat;
    Capsule piece;   /* relative to the walk's centre; `a` is the end nearer to the head */
    Fixed from_head; /* the length of body ahead of it */
} PieceWalk;

void body_lay_straight(World *world, Seat seat);
void body_follow_head(World *world, Seat seat);
void body_remove(World *world, Seat seat);

/* Asks early for the memory that body_follow_head will need, which a large world has not cached. */
void body_prepare_to_follow(const World *world, Seat seat);

/* Files and hashes points that were loaded. */
void body_restore(World *world, Seat seat);

Trail body_trail(const World *world, Seat seat);

/* From the head to the tail's tip. */
static inline Fixed body_length(const Snake *snake) {
    return snake->length - snake->growth;
}

Vec body_point_at(const World *world, Seat seat, Fixed from_head);

/* No other body is nearer than this to the seat's head. It looks no further than `reach`. */
Fixed body_rival_gap(const World *world, Seat seat, Fixed reach);

/* How many points, from the newest on, cannot be within `reach` of one of the same body that lies
   `behind` or more back from them, however the head turns. */
uint32_t body_points_clear_of_itself(const World *world, Seat seat, Fixed reach, uint32_t behind);

/* Walks the pieces that may come within `reach` of the centre, but for those of one seat. */
static inline PieceWalk body_walk(const World *world, Vec centre, Vec reach, Seat skipped) {
    return (PieceWalk){
        .world = world, .runs = grid_walk_box(&world->bodies, centre, reach), .skipped = skipped};
}

bool body_next_piece(PieceWalk *walk);

/* The same walk in two steps, for a caller that passes over some runs by their `seat`. */
bool body_next_run(PieceWalk *walk);
bool body_next_piece_of_run(PieceWalk *walk);
