/* Holds a match to a scenario's expectations, tick by tick. */
#pragma once

#include "tools/sim/names.h"
#include "tools/sim/scenario.h"

typedef struct Checker Checker;

/* The scenario must outlast it. Its `ticks` are all that will be seen. */
Checker *checker_create(const Scenario *scenario);
void checker_destroy(Checker *checker);

/* Call for the first tick and after every step. Returns the first expectation that has failed on
   this tick, or NULL. */
const Expectation *checker_see(Checker *checker, World *world, Events events, const Names *names);

/* NULL if that expectation has held. Otherwise what was found instead, and when. */
const char *checker_failure(const Checker *checker, uint32_t index);

/* The tick on which an expectation was seen to fail. */
Tick checker_failure_tick(const Checker *checker, uint32_t index);
