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

/* `base` is the entity as the baseline has it. Its bits depend on nothing else about the viewer. */
typedef struct EntityCodec {
    size_t size;

    /* Copies an offered entity with its values rounded to the wire's grains. */
    void (*round)(void *entity, const void *offered, Tick tick);

    /* FATE_GONE if it cannot be told as a change to `base`, and must be introduced again. */
    Fate (*compare)(const void *entity, const void *base);

    /* Makes what FATE_SAME stands for. NULL if the class is never the same. */
    void (*carry_forward)(void *entity, const void *base, Tick tick);

    /* When reading, code_update gets a copy of `base` to change, and code_new gets zeros. */
    void (*code_update)(Coding *coding, void *entity, const void *base);
    void (*code_new)(Coding *coding, void *entity);

    /* Lower goes first when not everything fits: the distance, weighted by how dangerous it is. */
    int64_t (*remoteness)(const void *entity, const Arena *arena, Vec centre);
} EntityCodec;

extern const EntityCodec SNAKE_CODEC, CREATURE_CODEC, PROP_CODEC;

static inline const EntityCodec *entity_codec(ListId list) {
    return list == LIST_SNAKES ? &SNAKE_CODEC : list == LIST_PROPS ? &PROP_CODEC : &CREATURE_CODEC;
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
