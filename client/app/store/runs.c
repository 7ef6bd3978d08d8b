#include "client/app/store/runs.h"

#include <string.h>

#include "base/check.h"

#define FIELD(field) OPTION_FIELD(RunSummary, field)

static const char *const CAUSES[DEATH_CAUSE_COUNT + 1] = {"none",  "wall",   "rock",    "bush",
                                                          "rival", "hunger", "mushroom"};

static const Option OPTIONS[] = {
    {"run", "time", OPTION_WHOLE, FIELD(time), .max = UINT32_MAX},
    {"run", "mode", OPTION_CHOICE, FIELD(mode), .choices = MODE_NAMES},
    {"run", "difficulty", OPTION_CHOICE, FIELD(difficulty), .choices = DIFFICULTY_NAMES},
    {"run", "bots", OPTION_WHOLE, FIELD(bots), .max = UINT32_MAX},
    {"run", "score", OPTION_WHOLE, FIELD(score), .max = UINT32_MAX},
    {"run", "length", OPTION_WHOLE, FIELD(length), .max = UINT32_MAX},
    {"run", "wave", OPTION_WHOLE, FIELD(wave), .max = UINT32_MAX},
    {"run", "seconds", OPTION_WHOLE, FIELD(seconds), .max = UINT32_MAX},
    {"run", "cause", OPTION_CHOICE, FIELD(cause), .choices = CAUSES},
    {"run", "given_up", OPTION_BOOL, FIELD(given_up)},
    {"run", "edition", OPTION_WHOLE, FIELD(edition), .initial = "1", .min = EDITION_FIRST,
     .max = EDITION_NEWEST},
};

static const RecordFile FILE_OF_RUNS = {
    {FOLDER_DATA, "runs.ini"}, {OPTIONS, COUNT_OF(OPTIONS)}, sizeof(RunSummary), RUNS_MAX};

_Static_assert(RUNS_MAX > HIGH_SCORES_MAX * MODE_COUNT * DIFFICULTY_COUNT * EDITION_NEWEST,
               "a full list has a run that is no high score");

void runs_load(Notices *notices, Runs *runs) {
    runs->count = store_read_records(notices, &FILE_OF_RUNS, runs->items);
}

uint32_t runs_rank(const Runs *runs, const RunSummary *listed) {
    uint32_t rank = 1;
    for (const RunSummary *other = runs->items; other < runs->items + runs->count; other++) {
        bool comparable = other->edition == listed->edition && other->mode == listed->mode &&
                          other->difficulty == listed->difficulty;
        rank += comparable &&
                (other->score > listed->score || (other->score == listed->score && other < listed));
    }
    return rank;
}

const RunSummary *runs_ranked(const Runs *runs, uint32_t mode, uint32_t difficulty, uint32_t rank) {
    for (const RunSummary *run = runs->items; run < runs->items + runs->count; run++) {
        if (run->edition == EDITION_NEWEST && run->mode == mode && run->difficulty == difficulty &&
            runs_rank(runs, run) == rank) {
            return run;
        }
    }
    return NULL;
}

static void drop_oldest_ordinary_run(Runs *runs) {
    uint32_t index = 0;
    while (runs_rank(runs, &runs->items[index]) <= HIGH_SCORES_MAX) {
        index++;
    }
    runs->count--;
    memmove(&runs->items[index], &runs->items[index + 1],
            (runs->count - index) * sizeof(RunSummary));
}

bool runs_add(Notices *notices, Runs *runs, const RunSummary *run) {
    runs_load(notices, runs);
    if (runs->count == RUNS_MAX) {
        drop_oldest_ordinary_run(runs);
    }
    runs->items[runs->count++] = *run;
    return store_write_records(notices, &FILE_OF_RUNS, runs->items, runs->count);
}
