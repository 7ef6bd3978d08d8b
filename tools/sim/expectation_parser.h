/* Gives a line of [expect] its meaning, which takes the names of a trace's fields. */
#pragma once

#include "scenario/reader.h"

/* Reads the expectation's `text` and fills in what follows `line`. */
bool expectation_parse(Expectation *expectation, const Scenario *scenario, Error *error);
