/* Says how two runs of a match differ, on standard output. */
#pragma once

#include "sim/inspect.h"
#include "tools/sim/names.h"

/* The name of the snake or placed thing that a field belongs to, or NULL. */
const char *name_of_field_owner(const WorldField *field, const World *world, const Names *names);

/* One of two things being compared. */
typedef struct DiffSide {
    const char *label; /* follows a value, as in "3 in a.rsr" */
    const Names *names;

    /* Either of these says who sat where on the tick that differs. */
    const World *world;
    const ReplayFrame *frame;
} DiffSide;

/* What one side made of a tick. */
typedef struct TickResult {
    uint64_t hash;
    Events events;
} TickResult;

bool tick_results_agree(TickResult a, TickResult b);

/* Ends a line with what differs, the hashes or else the events, and then lists the first event
   that differs as each side has it. */
void print_tick_difference(TickResult a, TickResult b, const DiffSide sides[2]);

/* Prints an indented line for each of the first few fields that differ, with both values in a
   trace's terms and units, and for each thing that only one world has. False, with nothing printed,
   if none does. */
bool print_world_difference(const World *a, const World *b, const DiffSide sides[2]);

/* The same under a heading, for worlds that were saved at or after the tick where hashes differ. */
void print_saved_difference(const World *a, const World *b, const DiffSide sides[2]);

bool events_are_same(const Event *a, const Event *b);

/* The index of the first that differs, or -1 if the lists are the same. */
int64_t commands_differ_at(Step a, Step b);
int64_t events_differ_at(Events a, Events b);

/* Prints one indented line. An index past the end stands for nothing. */
void print_command(Step step, uint32_t index, const DiffSide *side);
