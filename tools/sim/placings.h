/* The standings of one tick, with names, best first. */
#pragma once

#include <cJSON.h>

#include "sim/rank.h"
#include "tools/sim/names.h"

typedef struct Placing {
    PlayerInfo player; /* its name is empty if nobody knows it */
    Seat seat;
    Standing standing;
    uint32_t rank;
} Placing;

/* The items are the caller's to free(). */
typedef struct Placings {
    Placing *items;
    uint32_t count;
} Placings;

Placings placings_of_world(const World *world, const Names *names);
Placings placings_of_frame(const ReplayFrame *frame, const Rules *rules, const Names *names);

/* The first has won if somebody else is behind, and nobody is level. */
bool placings_have_winner(Placings placings);

/* Adds them to the object as `standings`. */
void placings_put_json(cJSON *object, Placings placings);

/* A table, on standard output. */
void placings_print(Placings placings);
