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
} DiffSide;

/* Prints an indented line for each of the first few fields that differ, with both values.
   False, with nothing printed, if none does. */
bool print_world_difference(const World *a, const World *b, const DiffSide sides[2]);

/* The same under a heading, for worlds that were saved at or after the tick where hashes differ. */
void print_saved_difference(const World *a, const World *b, const DiffSide sides[2]);

/* The index of the first that differs, or -1 if the lists are the same. */
int64_t commands_differ_at(Step a, Step b);
int64_t events_differ_at(Events a, Events b);

/* Both print one indented line. An index past the end stands for nothing. */
void print_command(Step step, uint32_t index, PlayerId seated, const DiffSide *side);
void print_event(Events events, uint32_t index, const DiffSide *side);
