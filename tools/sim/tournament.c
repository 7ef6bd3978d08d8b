/* The tournament command: its flags, and the threads that share its matches. */
#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/check.h"
#include "base/memory.h"
#include "os/file.h"
#include "tools/bots/interruption.h"
#include "tools/bots/program.h"
#include "tools/sim/commands.h"
#include "tools/sim/progress.h"
#include "tools/sim/scenario_flags.h"
#include "tools/sim/tournament_table.h"

static const char NAME[] = "ratsnake-sim tournament";

enum { MATCHES_USUAL = 20, JOBS_MAX = 1024, FAULTS_TOLD_MAX = 3 };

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

static void tell_faults(Tournament *tournament, uint64_t seed, const Showing *showings) {
    for (uint32_t i = 0; i < tournament->def.bots.count; i++) {
        uint32_t faults = tournament_table_faults(tournament->table, i);
        const char *name = tournament->def.bots.items[i].name;
        if (!showings[i].fault.happened || faults > FAULTS_TOLD_MAX + 1) {
            continue;
        }
        progress_end(&tournament->progress);
        if (faults <= FAULTS_TOLD_MAX) {
            fprintf(stderr, "%s: seed %" PRIu64 ", tick %u: bot %s %s\n", NAME, seed,
                    showings[i].fault.tick, name, showings[i].fault.cause.text);
        } else {
            fprintf(stderr, "%s: further faults of bot %s are only counted\n", NAME, name);
        }
    }
}

static void *play_matches(void *context) {
    Tournament *tournament = context;
    Showing *showings = memory_new(tournament->def.bots.count, sizeof *showings);
    for (uint64_t seed; take_seed(tournament, &seed);) {
        Error error;
        uint32_t ticks;
        bool played = tournament_play_match(&tournament->def, seed, showings, &ticks, &error);
        pthread_mutex_lock(&tournament->lock);
        if (!played) {
            tournament->failed = true;
            tournament->failure = error;
        } else if (!interruption_is_pending()) {
            tournament_table_add(tournament->table, seed, showings, ticks);
            tell_faults(tournament, seed, showings);
            progress_update(&tournament->progress, tournament_table_matches(tournament->table));
        }
        pthread_mutex_unlock(&tournament->lock);
    }
    free(showings);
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

static int hold(Tournament *tournament) {
    Error error;
    const char *folder = tournament->def.record_folder;
    if (!settle_rules(tournament, &error) ||
        (folder != NULL && !file_make_directories(folder, &error))) {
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

static Flag with_help(Flag flag, const char *help) {
    flag.help = help;
    return flag;
}

int tournament_command(int argc, char **argv) {
    Tournament tournament = {.flags = {.first_seed = 1, .seed_count = MATCHES_USUAL},
                             .jobs = usable_cores(),
                             .lock = PTHREAD_MUTEX_INITIALIZER};
    const Flag flags[] = {
        {"bot", "NAME=COMMAND", "A program, or a built-in bot such as trapper:80. Repeatable.",
         .each = named_bots_add, .context = &tournament.def.bots},
        with_help(seeds_flag(&tournament.flags), "Play a match with each of these seeds (1..20)."),
        with_help(rules_flag(&tournament.flags), "Change a rule. Repeatable."),
        {"record-dir", "DIR", "Write each match's replay there.",
         .text = &tournament.def.record_folder},
        bot_timeout_flag(&tournament.def.bot_timeout),
        {"jobs", "N", "Play so many matches at once (one for each core).",
         .whole = &tournament.jobs, .min = 1, .max = JOBS_MAX},
        {"json", NULL, "Print the standings as JSON.", .on = &tournament.json},
    };
    const Usage usage = {
        .name = NAME,
        .summary = "Has bots play each other over many seeds, and prints their standings.",
        .flags = flags,
        .flag_count = COUNT_OF(flags),
        .more_help =
            "The built-in bots are chaser, trapper, circler, griefer, penner, raider and ace.\n"
            "A bot's fault is counted in the standings, and leaves the exit status 0.\n"
            "SIGINT ends it early, with the standings so far. See docs/bots.md."};
    Arguments arguments;
    int status;
    if (flags_parse(&usage, argc, argv, &arguments, &status)) {
        status = hold(&tournament);
    }
    named_bots_free(&tournament.def.bots);
    return status;
}
