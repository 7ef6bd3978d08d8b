/* Small, busy matches that seeds are made from: one for each mode, with every kind of thing. */
#pragma once

#include "tools/sim/scenario.h"

typedef struct Sample {
    Scenario scenario;
    ScriptedMatch *match;
} Sample;

Sample *sample_create(Mode mode);
void sample_run(Sample *sample, uint32_t ticks);
void sample_destroy(Sample *sample);
