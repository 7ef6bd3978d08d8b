/* How each class of entity goes on the wire. Private to the snapshot codec. */
#pragma once

#include "proto/snapshot/frame.h"
#include "proto/snapshot/grain.h"

enum { ID_ORDER = 10, POSITION_ORDER = 12 };

/* A decoded point of a body, held back until the whole snapshot has proved sound. */
typedef struct StagedPoint {
    uint32_t snake; /* its index in the new list */
    uint32_t number;
    Vec position;
} StagedPoint;

typedef struct StagedPoints {
    StagedPoint *items;
    uint32_t count, capacity;
    uint32_t snake; /* the one being read */
} StagedPoints;

typedef struct Coding {
    BitStream stream;
    Tick tick;
    StagedPoints *staged; /* when reading */
} Coding;

/* Room for one entity of any class. Each begins with its id. */
typedef union AnyEntity {
    EntityId id;
    ViewSnake snake;
    ViewCreature creature;
    ViewProp prop;
} AnyEntity;

/* What each class provides. `base` is the entity as the baseline has it, and an entity's bits
   depend on nothing else about the viewer. */

/* Copies an offered entity with its values rounded to the wire's grains. */
typedef void EntityRound(void *entity, const void *offered, Tick tick);

/* FATE_GONE if it cannot be told as a change to `base`, and must be introduced again. */
typedef Fate EntityCompare(const void *entity, const void *base);

/* Makes what FATE_SAME stands for. A snake is never the same. */
typedef void EntityCarry(void *entity, const void *base, Tick tick);

/* When reading, an update gets a copy of `base` to change, and a new entity gets zeros. */
typedef void EntityUpdate(Coding *coding, void *entity, const void *base);
typedef void EntityNew(Coding *coding, void *entity);

/* Lower goes first when not everything fits: the distance, weighted by how dangerous it is. */
typedef int64_t EntityRemoteness(const void *entity, const Arena *arena, Vec centre);

EntityRound snake_wire_round, creature_wire_round, prop_wire_round;
EntityCompare snake_wire_compare, creature_wire_compare, prop_wire_compare;
EntityCarry creature_wire_carry, prop_wire_carry;
EntityUpdate snake_wire_update, creature_wire_update, prop_wire_update;
EntityNew snake_wire_new, creature_wire_new, prop_wire_new;
EntityRemoteness snake_wire_remoteness, creature_wire_remoteness, prop_wire_remoteness;

typedef struct EntityCodec {
    size_t size;
    EntityRound *round;
    EntityCompare *compare;
    EntityCarry *carry_forward;
    EntityUpdate *code_update;
    EntityNew *code_new;
    EntityRemoteness *remoteness;
} EntityCodec;

/* Most of a crowded server's time goes to the loops over entities. Each is written once, as
   ALWAYS_INLINE, and called with each list's constant from a function that is INLINE_EVERYTHING.
   The compiler then makes one loop for each class and direction, with no calls left in it. */
#define INLINE_EVERYTHING __attribute__((flatten))

ALWAYS_INLINE const EntityCodec *entity_codec(ListId list) {
    static const EntityCodec CODECS[LIST_COUNT] = {
        {sizeof(ViewSnake), snake_wire_round, snake_wire_compare, NULL, snake_wire_update,
         snake_wire_new, snake_wire_remoteness},
        {sizeof(ViewCreature), creature_wire_round, creature_wire_compare, creature_wire_carry,
         creature_wire_update, creature_wire_new, creature_wire_remoteness},
        {sizeof(ViewProp), prop_wire_round, prop_wire_compare, prop_wire_carry, prop_wire_update,
         prop_wire_new, prop_wire_remoteness},
    };
    return &CODECS[list];
}

static inline const void *entity_at(const void *items, size_t size, uint32_t index) {
    return (const uint8_t *)items + size * index;
}

static inline EntityId entity_id(const void *entity) {
    return *(const EntityId *)entity;
}

/* The list must have room. */
static inline void *entity_append(EntityList *list, size_t size) {
    return (uint8_t *)list->items + size * list->count++;
}
