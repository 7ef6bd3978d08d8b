#include "tests/fuzz/samples.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"

/* Within a few ticks, Ada eats and Grace crashes. */
#define SCENARIO                                                                                   \
    "[match]\nseed = 5\nticks = 3600\n"                                                            \
    "[rules]\nmode = %s\nseats = 3\nbots = 3\nmax_length = 600\nrespawn_seconds = 0.1\n"           \
    "obstacle_seconds = 1\nweasel_first_wave = 1\njelly_catches = 1\nwave_quota = 1\n"             \
    "[snake.ada]\nposition = 0 0\nangle = 0\nlength = 200\nbot = trapper\n"                        \
    "[snake.grace]\nposition = -300 200\nangle = 180\n"                                            \
    "[mouse.pip]\nposition = 30 0\nawareness = 1\n"                                                \
    "[rock.big]\nposition = -380 200\nradius = 60\n"

Sample *sample_create(Mode mode) {
    char text[sizeof SCENARIO + NAME_SIZE];
    snprintf(text, sizeof text, SCENARIO, MODE_NAMES[mode]);
    Sample *sample = memory_new(1, sizeof *sample);
    ScriptRefusal refusal;
    CHECK(scenario_read_text(&(ScenarioContext){0}, "sample", text, strlen(text), &sample->scenario,
                             &refusal.error));
    sample->match = scripted_match_create(&sample->scenario.match, &refusal);
    return sample;
}

void sample_run(Sample *sample, uint32_t ticks) {
    for (uint32_t tick = 0; tick < ticks; tick++) {
        scripted_match_step(sample->match);
    }
}

void sample_destroy(Sample *sample) {
    scripted_match_destroy(sample->match);
    scenario_free(&sample->scenario);
    free(sample);
}
