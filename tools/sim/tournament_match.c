#include "tools/sim/tournament_match.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "os/file.h"
#include "tools/bots/interruption.h"
#include "tools/sim/placings.h"
#include "tools/sim/recording.h"

typedef struct TournamentMatch {
    const TournamentDef *def;
    uint64_t seed;
    ScriptedMatch *scripted;
    World *world;
    OfflineBots *bots;
    Recording *recording; /* may be NULL */
    char path[PATH_SIZE];
} TournamentMatch;

/* The seats turn by the seed itself, and not by its place in the range, so that one match can be
   played again alone. */
static uint32_t bot_in_seat(const TournamentMatch *match, uint32_t seat) {
    uint32_t count = match->def->bots.count;
    return (uint32_t)((seat + match->seed % count) % count);
}

static MatchScript make_script(const TournamentMatch *match) {
    const NamedBots *bots = &match->def->bots;
    MatchScript script = {.world = {.rules = match->def->rules, .seed = match->seed},
                          .snakes = memory_new(bots->count, sizeof(ScriptedSnake)),
                          .snake_count = bots->count};
    for (uint32_t seat = 0; seat < bots->count; seat++) {
        text_copy(script.snakes[seat].name, NAME_SIZE, bots->items[bot_in_seat(match, seat)].name);
    }
    return script;
}

static bool start_recording(TournamentMatch *match, Error *error) {
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "seed-%" PRIu64 ".rsr", match->seed);
    RecordingDef def = {.path = match->path,
                        .title = "tournament",
                        .seed = match->seed,
                        .cast = scripted_match_cast(match->scripted)};
    if (path_join(match->path, match->def->record_folder, name, error)) {
        match->recording = recording_begin(&def, match->world, error);
    }
    return match->recording != NULL;
}

/* A mode with no clock could go on for ever between good bots. */
static bool goes_on(const World *world) {
    ViewRound round = world_round(world);
    uint32_t limit = (uint32_t)world_rules(world)->round_seconds * TICKS_PER_SECOND;
    return round.phase == ROUND_PLAYING && round.elapsed_ticks < limit &&
           !interruption_is_pending();
}

static bool play(TournamentMatch *match, Error *error) {
    while (goes_on(match->world)) {
        Step step = scripted_match_step(match->scripted);
        offline_follow(match->bots, step.events);
        if (match->recording != NULL) {
            recording_add(match->recording, match->world, step);
        }
    }
    offline_finish(match->bots);
    if (match->recording != NULL) {
        recording_finish(match->recording, match->world);
    }
    return match->recording == NULL || recording_check(match->recording, error);
}

static void judge(const TournamentMatch *match, Showing *showings) {
    Names names = names_of_match(match->scripted);
    Placings placings = placings_of_world(match->world, &names);
    for (uint32_t i = 0; i < placings.count; i++) {
        const Placing *placing = &placings.items[i];
        uint32_t bot = bot_in_seat(match, placing->seat);
        showings[bot] = (Showing){.score = placing->standing.score,
                                  .meals = placing->standing.meals,
                                  .deaths = placing->standing.deaths,
                                  .won = i == 0 && placings_have_winner(placings),
                                  .fault = *offline_fault(match->bots, bot)};
    }
    free(placings.items);
}

bool tournament_play_match(const TournamentDef *def, uint64_t seed, Showing *showings,
                           uint32_t *ticks, Error *error) {
    TournamentMatch match = {.def = def, .seed = seed};
    MatchScript script = make_script(&match);
    ScriptRefusal refusal;
    match.scripted = scripted_match_create(&script, &refusal);
    if (match.scripted == NULL) {
        free(script.snakes);
        return error_set(error, "%s", refusal.error.text);
    }
    match.world = scripted_match_world(match.scripted);
    match.bots = offline_start(match.scripted, &def->bots, seed, def->bot_timeout, error);
    CHECK(match.bots != NULL);
    bool played =
        (def->record_folder == NULL || start_recording(&match, error)) && play(&match, error);
    judge(&match, showings);
    *ticks = world_tick(match.world);
    recording_destroy(match.recording);
    offline_destroy(match.bots);
    scripted_match_destroy(match.scripted);
    free(script.snakes);
    return played;
}
