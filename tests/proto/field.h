/* A made-up field whose contents a test controls, with an encoder and a decoder joined to it. */
#pragma once

#include "base/random.h"
#include "proto/snapshot/snapshot.h"
#include "proto/wire.h"

enum { FIELD_SNAKES = 80, FIELD_CREATURES = 4000, FIELD_PROPS = 100, FIELD_RING = 1024 };

typedef struct Field {
    Random random;
    EntityId last_id;
    SnapshotOffer offer;
    ViewSnake snakes[FIELD_SNAKES];
    Vec rings[FIELD_SNAKES][FIELD_RING];
    ViewCreature creatures[FIELD_CREATURES];
    ViewProp props[FIELD_PROPS];

    SnapshotEncoder *encoder;
    SnapshotDecoder *decoder;
    uint8_t bytes[SNAPSHOT_MAX];
    size_t size;
} Field;

/* The first snake, if there is one, is the viewer's. */
Field *field_create(uint32_t snakes, uint32_t points, uint32_t creatures, uint32_t props);
void field_destroy(Field *field);

/* Gives the thing at that index a new identity and place. */
void field_renew_snake(Field *field, uint32_t index, uint32_t points);
void field_renew_creature(Field *field, uint32_t index);

/* Moves everything on by two ticks, and encodes the result into `bytes`. */
void field_advance(Field *field);

/* Decodes `bytes`, checks it against what the encoder meant, and returns it. */
const Snapshot *field_deliver(Field *field);

/* Advances, delivers and acknowledges. */
const Snapshot *field_exchange(Field *field);

/* Fails unless the snapshot holds the whole field as it is now, to within the wire's rounding. */
void field_expect_all(const Field *field, const Snapshot *snapshot);
