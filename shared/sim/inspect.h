/* What no player sees: the whole truth of a world, for traces, tests and finding desyncs. */
#pragma once

#include "sim/place.h"
#include "sim/rank.h"

/* A dead snake keeps the values that it died with. */
typedef struct SnakeInfo {
    PlayerId player; /* 0 for an empty seat */
    EntityId id;     /* of its latest life; 0 before the first */
    bool alive;
    bool shielded;
    Pose head;
    Angle target;
    Fixed length;
    Fixed hunger;
    Fixed tier;
    uint32_t score;
} SnakeInfo;

typedef struct CreatureInfo {
    EntityId id;
    CreatureKind kind;
    CreatureState state;
    Vec position;
    Traits traits;
    Fixed tier;
    Seat owner; /* the snake whose quota it fills, or SEAT_NONE */
    bool prize;
    Seat penned_by; /* the last snake to close a pen on it, while that pen lasts, or SEAT_NONE */

    /* Only for a weasel. */
    uint32_t pack;
    Seat quarry; /* the snake that it hunts, or SEAT_NONE */
    Fixed spot;  /* the place that it has reserved: how far ahead of the tail's tip */
} CreatureInfo;

SnakeInfo world_inspect_snake(const World *world, Seat seat);

/* The seats that are taken, best first by the mode's measure. Returns how many there are. `seats`
 * must have room for all of the world's. */
uint32_t world_rank_seats(const World *world, RankedSeat *seats);

/* Oldest first. Props are all in world_view_all, and the state of Waves in world_round. */
uint32_t world_creature_count(const World *world);
CreatureInfo world_inspect_creature(const World *world, uint32_t index);

/* From now on the world comes upon nearby things in the opposite order. No result may depend on
 * that order, so it must go on exactly as it would have. Call it at most once. */
void world_reverse_order(World *world);

typedef enum FieldType { FIELD_WHOLE, FIELD_DECIMAL, FIELD_ANGLE, FIELD_SEAT } FieldType;

/* One 32-bit field of a save. Its strings are constants. */
typedef struct WorldField {
    const char *entity; /* "rules", "world", "snake", or the name of a creature's or prop's kind */
    uint32_t id;        /* a snake's seat, a creature's or prop's EntityId, or else 0 */
    const char *name;   /* such as "hunger" or "trail_x" */
    int32_t index;      /* the place in a list, such as the trail, or else -1 */
    FieldType type;
    int64_t value;
    size_t offset; /* of its four little-endian bytes in the save: flip a bit there, and load */
} WorldField;

typedef void FieldVisitor(const WorldField *field, void *context);

/* Visits every field that the save and the hash cover, in the save's order. A list's count comes
 * before its items, so two worlds give the same fields up to the first value that differs. */
void world_visit_fields(const World *world, FieldVisitor *visit, void *context);
