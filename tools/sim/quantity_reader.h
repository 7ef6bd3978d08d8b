/* Reads quantities off a match as it goes: from its trace, and from the events so far. */
#pragma once

#include "scenario/expectation.h"
#include "tools/sim/names.h"

typedef struct QuantityReader QuantityReader;

QuantityReader *quantity_reader_create(void);
void quantity_reader_destroy(QuantityReader *reader);

/* Announces, before the first tick, a quantity that will be read. Only the events that one asks
   about are kept. The quantity must outlast the reader. */
void quantity_reader_prepare(QuantityReader *reader, const Quantity *quantity);

/* Call for every tick. The arguments must last until the last reading of that tick. */
void quantity_reader_see(QuantityReader *reader, World *world, Events events, const Names *names);

/* One reading, or for a field of a whole list one for each item. All zero is a valid start, and
   the items are the owner's to free(). */
typedef struct Readings {
    Reading *items;
    uint32_t count, capacity;
} Readings;

/* False, with the reason, if the quantity has no value at this tick. */
bool quantity_reader_read(QuantityReader *reader, const Quantity *quantity, Readings *readings,
                          Error *error);
