/* The tournament command: its matches, and the threads that share them. */
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "tools/bots/interruption.h"
#include "tools/bots/program.h"
#include "tools/sim/commands.h"
#include "tools/sim/paths.h"
#include "tools/sim/placings.h"
#include "tools/sim/progress.h"
#include "tools/sim/recording.h"
#include "tools/sim/scenario_flags.h"
#include "tools/sim/tournament_table.h"

static const char NAME[] = "ratsnake-sim tournament";

enum { MATCHES_USUAL = 20, JOBS_MAX = 1024, FAULTS_TOLD_MAX = 3 };

/* One match. It depends only on the rules, the bots and its seed, so any thread may play it. */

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

static void judge(const TournamentMatch *match, BotOutcome *outcomes) {
    Names names = names_of_match(match->scripted);
    Placings placings = placings_of_world(match->world, &names);
    for (uint32_t i = 0; i < placings.count; i++) {
        const Placing *placing = &placings.items[i];
        uint32_t bot = bot_in_seat(match, placing->seat);
        outcomes[bot] = (BotOutcome){.score = placing->standing.score,
                                     .meals = placing->standing.meals,
                                     .deaths = placing->standing.deaths,
                                     .won = i == 0 && placings_have_winner(placings),
                                     .fault = *offline_fault(match->bots, bot)};
    }
    free(placings.items);
}

/* Fills in an outcome for each bot, in the order of the list, and gives the ticks played. They mean
   nothing if an interruption is pending. False if the match could not be played or recorded. */
static bool play_match(const TournamentDef *def, uint64_t seed, BotOutcome *outcomes,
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
    judge(&match, outcomes);
    *ticks = world_tick(match.world);
    recording_destroy(match.recording);
    offline_destroy(match.bots);
    scripted_match_destroy(match.scripted);
    free(script.snakes);
    return played;
}

/* The whole tournament. */

typedef struct Tournament {
    TournamentDef def;
    ScenarioFlags flags; /* its seeds and rules */
    uint32_t jobs;
    bool json;

    pthread_mutex_t lock; /* over the rest, and standard error */
    uint32_t started;
    TournamentTable *table;
    Progress progress;
    bool failed;
    Error failure;
} Tournament;

static bool settle_rules(Tournament *tournament, Error *error) {
    uint32_t count = tournament->def.bots.count;
    if (count == 0) {
        return error_set(error, "name who plays, as in --bot me=\"python3 bot.py\" "
                                "--bot rival=trapper:80");
    }
    Rules *rules = &tournament->def.rules;
    *rules = rule_changes_apply(&tournament->flags.rules, EDITION_NEWEST);
    if (rule_changes_name(&tournament->flags.rules, rule_find("bots")) && rules->bots != 0) {
        return error_set(error, "rules.bots cannot be set: only those named with --bot play");
    }
    rules->bots = 0;
    const RuleInfo *seats = rule_find("seats");
    if (!rule_changes_name(&tournament->flags.rules, seats)) {
        rules->seats = min_i32((int32_t)count, seats->max);
    }
    return rules_check(rules, error) &&
           (count <= rules_seats(rules) ||
            error_set(error, "there are %u bots, and these rules seat only %u", count,
                      rules_seats(rules)));
}

static bool take_seed(Tournament *tournament, uint64_t *seed) {
    pthread_mutex_lock(&tournament->lock);
    bool taken = tournament->started < tournament->flags.seed_count && !tournament->failed &&
                 !interruption_is_pending();
    *seed = tournament->flags.first_seed + tournament->started;
    tournament->started += taken;
    pthread_mutex_unlock(&tournament->lock);
    return taken;
}

static void tell_faults(Tournament *tournament, uint64_t seed, const BotOutcome *outcomes) {
    for (uint32_t i = 0; i < tournament->def.bots.count; i++) {
        uint32_t faults = tournament_table_faults(tournament->table, i);
        const char *name = tournament->def.bots.items[i].name;
        if (!outcomes[i].fault.happened || faults > FAULTS_TOLD_MAX + 1) {
            continue;
        }
        progress_end(&tournament->progress);
        if (faults <= FAULTS_TOLD_MAX) {
            fprintf(stderr, "%s: seed %" PRIu64 ", tick %u: bot %s %s\n", NAME, seed,
                    outcomes[i].fault.tick, name, outcomes[i].fault.cause.text);
        } else {
            fprintf(stderr, "%s: further faults of bot %s are only counted\n", NAME, name);
        }
    }
}

static void *play_matches(void *context) {
    Tournament *tournament = context;
    BotOutcome *outcomes = memory_new(tournament->def.bots.count, sizeof *outcomes);
    for (uint64_t seed; take_seed(tournament, &seed);) {
        Error error;
        uint32_t ticks;
        bool played = play_match(&tournament->def, seed, outcomes, &ticks, &error);
        pthread_mutex_lock(&tournament->lock);
        if (!played) {
            tournament->failed = true;
            tournament->failure = error;
        } else if (!interruption_is_pending()) {
            tournament_table_add(tournament->table, seed, outcomes, ticks);
            tell_faults(tournament, seed, outcomes);
            progress_update(&tournament->progress, tournament_table_matches(tournament->table));
        }
        pthread_mutex_unlock(&tournament->lock);
    }
    free(outcomes);
    return NULL;
}

static uint32_t usable_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
}

/* This thread plays too, so the matches get played even if no other can be had. */
static void play_on_threads(Tournament *tournament) {
    uint32_t wanted = min_u32(tournament->jobs, tournament->flags.seed_count) - 1;
    pthread_t *threads = memory_new(wanted, sizeof *threads);
    uint32_t count = 0;
    while (count < wanted && pthread_create(&threads[count], NULL, play_matches, tournament) == 0) {
        count++;
    }
    play_matches(tournament);
    while (count > 0) {
        pthread_join(threads[--count], NULL);
    }
    free(threads);
}

static int run_tournament(Tournament *tournament) {
    Error error;
    const char *folder = tournament->def.record_folder;
    if (!settle_rules(tournament, &error) ||
        (folder != NULL && !path_make_folder(folder, &error))) {
        return flags_report(NAME, &error, EXIT_BAD_INPUT);
    }
    bot_program_allow_many();
    tournament->table = tournament_table_create(&tournament->def);
    tournament->progress = progress_begin("tournament", tournament->flags.seed_count);
    tournament->progress.unit = "matches";
    interruption_defer();
    play_on_threads(tournament);
    progress_end(&tournament->progress);
    if (tournament_table_matches(tournament->table) > 0) {
        tournament_table_print(tournament->table, tournament->json);
    }
    tournament_table_destroy(tournament->table);
    interruption_deliver();
    return tournament->failed ? flags_report(NAME, &tournament->failure, EXIT_FAILED) : EXIT_OK;
}

/* A stray word is nearly always the rest of a command that lacked its quotes. */
static int refuse_argument(const char *word) {
    Error error;
    error_set(&error,
              "unexpected argument \"%.100s\"; put a command of several words in quotes, as in "
              "--bot me=\"python3 bot.py\"",
              word);
    return flags_report(NAME, &error, EXIT_BAD_INPUT);
}

static Flag with_help(Flag flag, const char *help) {
    flag.help = help;
    return flag;
}

int tournament_command(int argc, char **argv) {
    Tournament tournament = {.flags = {.first_seed = 1, .seed_count = MATCHES_USUAL},
                             .jobs = usable_cores(),
                             .lock = PTHREAD_MUTEX_INITIALIZER};
    const Flag flags[] = {
        {"bot", "NAME=COMMAND", "A program, or a built-in bot such as trapper:80. May be repeated.",
         .each = named_bots_add, .context = &tournament.def.bots},
        with_help(seeds_flag(&tournament.flags), "Play a match with each of these seeds (1..20)."),
        with_help(rules_flag(&tournament.flags), "Change a rule. May be repeated."),
        {"record-dir", "DIR", "Write each match's replay here, as seed-N.rsr.",
         .text = &tournament.def.record_folder},
        bot_timeout_flag(&tournament.def.bot_timeout),
        {"jobs", "N", "Play this many matches at once (one for each core).",
         .whole = &tournament.jobs, .min = 1, .max = JOBS_MAX},
        {"json", NULL, "Print the standings as JSON.", .on = &tournament.json},
    };
    const Usage usage = {
        .name = NAME,
        .summary = "Has bots play each other over many seeds, and prints their standings.",
        .flags = flags,
        .flag_count = COUNT_OF(flags),
        .max_arguments = INT_MAX, /* to be refused with a hint */
        .more_help =
            "Example: ratsnake-sim tournament --bot me=\"python3 bot.py\" --bot "
            "rival=trapper:80\n\n"
            "The built-in bots are chaser, trapper, circler, griefer, penner, raider and ace.\n"
            "The number after a colon is a skill, from 0 to 100.\n"
            "A bot's fault is counted in the standings, and leaves the exit status 0.\n"
            "SIGINT ends it early, with the standings so far. See docs/bots.md."};
    Arguments arguments;
    int status;
    if (flags_parse(&usage, argc, argv, &arguments, &status)) {
        status = arguments.count > 0 ? refuse_argument(arguments.values[0])
                                     : run_tournament(&tournament);
    }
    named_bots_free(&tournament.def.bots);
    return status;
}
