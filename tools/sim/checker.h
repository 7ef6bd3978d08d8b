/* Holds a match to a scenario's expectations, tick by tick. */
#pragma once

#include "tools/sim/names.h"
#include "tools/sim/scenario.h"

typedef struct Checker Checker;

/* The scenario must outlast it. Its `ticks` is the last tick that will be seen. */
Checker *checker_create(const Scenario *scenario);
void checker_destroy(Checker *checker);

/* Call for tick 0 and after every step. */
void checker_see(Checker *checker, World *world, Events events, const Names *names);

/* NULL if that expectation has held. Otherwise what was found instead, and when. */
const char *checker_failure(const Checker *checker, uint32_t index);
