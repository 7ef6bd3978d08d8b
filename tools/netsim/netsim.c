#include "tools/netsim/netsim.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "config/flags.h"
#include "config/value.h"
#include "tools/netsim/churn.h"
#include "tools/netsim/match.h"

#define NAME "ratsnake-sim netsim"

enum { CLIENTS_MAX = 1000, SEEDS_MAX = 1000000 };

/* The first flags of the table. Under --churn, the seed decides what the others would. */
enum { CHURN_FLAGS = 5 };

/* In the order of NetLink. */
static const char *const LINK_NAMES[] = {"enet", "webrtc", "websocket", NULL};

typedef struct NetsimJob {
    uint64_t seed;
    uint32_t seeds, clients, link;
    double seconds, loss_percent, outage_seconds;
    bool churn, change_ports, plain, json;
    NetMatchDef match;
    RuleChanges changes;
    Rules rules;
} NetsimJob;

static bool set_rule(void *context, const char *setting, Error *error) {
    NetsimJob *job = context;
    Assignment rule;
    if (!value_parse_assignment(setting, "rules", &rule, error)) {
        return false;
    }
    return rule_changes_parse(&job->changes, rule.key, rule.value, error);
}

static bool parse(NetsimJob *job, int argc, char **argv, int *status) {
    Conditions *link = &job->match.conditions;
    Flag flags[] = {
        {"seed", "N", "The seed of the match and of the network (1).", .whole64 = &job->seed},
        {"seeds", "N", "Pool this many matches, counting up from the seed (1).",
         .whole = &job->seeds, .min = 1, .max = SEEDS_MAX},
        {"clients", "N", "Players, each steered by a bot that sees the drawn scene (16).",
         .whole = &job->clients, .min = 1, .max = CLIENTS_MAX},
        {"seconds", "S", "How long they play (120).", .decimal = &job->seconds, .min = 1,
         .max = 86400},
        {"churn", NULL,
         "Let the seed decide all that follows, with players who come and go, and check that no "
         "seat, "
         "score or result is lost.",
         .on = &job->churn},
        {"link", "LINK", "What carries the packets (enet).", .choice = &job->link,
         .choices = LINK_NAMES},
        {"rtt", "MS", "The round trip (100).", .decimal = &link->rtt_ms, .max = 1000},
        {"jitter", "MS", "Each way, a datagram is up to this much early or late (0).",
         .decimal = &link->jitter_ms, .max = 1000},
        {"loss", "PERCENT", "The datagrams that are lost, each way (0).",
         .decimal = &job->loss_percent, .max = 100},
        {"burst", "N", "Lose this many in a row on average (1: independently).",
         .decimal = &link->burst, .min = 1, .max = 1000},
        {"stall", "MS", "Hold everything up for this long, about every five seconds (0).",
         .decimal = &link->stall_ms, .max = 5000},
        {"drift", "PPM", "A client's clock is up to this much fast or slow (100).",
         .decimal = &job->match.drift_ppm, .max = 20000},
        {"outage", "S", "Cut the network for this long, in the middle of the match (0).",
         .decimal = &job->outage_seconds, .max = 3600},
        {"change-ports", NULL, "Change every client's port in the middle of the match.",
         .on = &job->change_ports},
        {"fps", "N", "The clients' frames a second (60).", .decimal = &job->match.frames_per_second,
         .min = 10, .max = 1000},
        {"near-wrap", NULL, "Start the ticks and clocks just before they wrap.",
         .on = &job->match.near_wrap},
        {"plain", NULL, "For comparison, interpolate everything but the own snake.",
         .on = &job->plain},
        {"set", "rules.KEY=VALUE", "Set a rule. May be repeated.", .each = set_rule,
         .context = job},
        {"json", NULL, "Print JSON.", .on = &job->json},
    };
    const Usage usage = {
        .name = NAME,
        .summary = "Plays a whole networked match in one process, over a virtual network, and "
                   "measures how well what the players saw agrees with the server.",
        .flags = flags,
        .flag_count = COUNT_OF(flags),
        .more_help =
            "Exits 1 if a decoded view differs from what the server encoded, if a "
            "client does not converge once the network is healed, or if a check of --churn fails.",
    };
    Arguments arguments;
    bool given[COUNT_OF(flags)] = {false};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        flags[i].given = &given[i];
    }
    if (!flags_parse(&usage, argc, argv, &arguments, status)) {
        return false;
    }
    for (size_t i = CHURN_FLAGS; job->churn && i < COUNT_OF(flags); i++) {
        if (given[i]) {
            Error error;
            error_set(&error,
                      "--%s does not go with --churn, which takes only --seed, --seeds, --clients "
                      "and --seconds",
                      flags[i].name);
            *status = flags_report(NAME, &error, EXIT_BAD_INPUT);
            return false;
        }
    }
    return true;
}

static void add_clients(const NetsimJob *job, NetMatch *match, uint64_t seed) {
    for (uint32_t i = 0; i < job->clients; i++) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "Player %u", i + 1);
        Client *client = net_match_add_client(
            match, (ClientDef){.name = name, .plain_interpolation = job->plain});
        Bot bot = bot_make_filler(random_mix(seed) + i);
        bot.kind = BOT_PENNER; /* which is a trapper where there are no pens */
        client_set_autopilot(client, &bot);
    }
}

static void play(const NetsimJob *job, NetMatch *match) {
    double outage = job->outage_seconds < job->seconds ? job->outage_seconds : job->seconds;
    net_match_run(match, (job->seconds - outage) / 2);
    if (job->change_ports) {
        net_match_change_ports(match);
    }
    net_match_run_outage(match, outage);
    net_match_run(match, (job->seconds - outage) / 2);
}

static bool run_match(const NetsimJob *job, uint64_t seed, Error *error) {
    NetMatchDef def = job->match;
    def.seed = seed;
    uint64_t mismatched = def.tally->views_mismatched;
    uint64_t undecoded = def.tally->decode_errors;
    NetMatch *match = net_match_create(&def);
    add_clients(job, match, seed);
    play(job, match);
    bool converged = net_match_heal(match, error);
    net_match_destroy(match);
    if (def.tally->views_mismatched > mismatched) {
        return error_set(error, "a decoded view differs from what the server encoded");
    }
    if (def.tally->decode_errors > undecoded) {
        return error_set(error, "a client could not read a packet");
    }
    return converged;
}

/* The later flags override the earlier ones. No value that was accepted needs quoting. */
static void print_repeat(int argc, char **argv, uint64_t seed) {
    fputs("Repeat it with: " NAME, stderr);
    for (int i = 1; i < argc; i++) {
        fprintf(stderr, " %s", argv[i]);
    }
    fprintf(stderr, " --seed %" PRIu64 " --seeds 1\n", seed);
}

static int run(NetsimJob *job, int argc, char **argv) {
    ServerSettings *settings = memory_new(1, sizeof(ServerSettings));
    server_settings_default(settings);
    settings->rules = job->rules;
    settings->max_players = SERVER_PLAYERS_MAX;
    Tally tally = {0};
    job->match.settings = settings;
    job->match.tally = &tally;
    job->match.link = (NetLink)job->link;
    job->match.conditions.loss = job->loss_percent / 100;
    int status = EXIT_OK;
    for (uint32_t i = 0; i < job->seeds; i++) {
        Error error;
        if (!run_match(job, job->seed + i, &error)) {
            status = flags_report(NAME, &error, EXIT_FAILED);
            print_repeat(argc, argv, job->seed + i);
        }
    }
    (job->json ? tally_print_json : tally_print_table)(&tally);
    tally_free(&tally);
    free(settings);
    return status;
}

static int run_churn(const NetsimJob *job, int argc, char **argv) {
    EffectCounts counts = {0};
    int status = EXIT_OK;
    for (uint32_t i = 0; i < job->seeds; i++) {
        ChurnDef def = {job->seed + i, job->clients, job->seconds};
        Error error;
        if (!churn_run(&def, &counts, &error)) {
            status = flags_report(NAME, &error, EXIT_FAILED);
            print_repeat(argc, argv, def.seed);
        }
    }
    churn_print_counts(&counts);
    return status;
}

static int parse_and_run(int argc, char **argv, char **rearranged) {
    NetsimJob job = {
        .seed = 1,
        .seeds = 1,
        .clients = 16,
        .seconds = 120,
        .match = {.conditions = {.rtt_ms = 100}, .drift_ppm = 100, .frames_per_second = 60},
    };
    int status;
    if (!parse(&job, argc, rearranged, &status)) {
        return status;
    }
    if (job.churn) {
        return run_churn(&job, argc, argv);
    }
    job.rules = rule_changes_apply(&job.changes, EDITION_NEWEST);
    if (!rule_changes_name(&job.changes, rule_find("seats"))) {
        job.rules.seats = max_i32(job.rules.seats, (int32_t)job.clients);
    }
    Error error;
    if (!rules_check(&job.rules, &error)) {
        return flags_report(NAME, &error, EXIT_BAD_INPUT);
    }
    return run(&job, argc, argv);
}

int netsim_command(int argc, char **argv) {
    /* Parsing rearranges the words, and a failure must print them as they were typed. */
    char **copy = memory_new((size_t)argc + 1, sizeof(char *));
    memcpy(copy, argv, (size_t)argc * sizeof(char *));
    int status = parse_and_run(argc, argv, copy);
    free(copy);
    return status;
}
