#include <cJSON.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#include "base/check.h"
#include "client/link/site_probe.h"
#include "config/flags.h"
#include "os/file.h"
#include "tools/bots/program.h"
#include "tools/swarm/swarm.h"

enum { SPARE_FILES = 64 };

static const char PROGRAM[] = "ratsnake-swarm";

static volatile sig_atomic_t interrupted;

static void interrupt(int number) {
    (void)number;
    interrupted = 1;
}

static bool allow_sockets(uint32_t clients, Error *error) {
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_NOFILE, &limit) == 0);
    rlim_t needed = (rlim_t)clients + SPARE_FILES;
    limit.rlim_cur = limit.rlim_cur > needed ? limit.rlim_cur : needed;
    return setrlimit(RLIMIT_NOFILE, &limit) == 0 ||
           error_set(error, "%u clients need more open files than `ulimit -Hn` allows", clients);
}

/* It waits, which is harmless before any client runs. */
static bool ask_site(const char *url, SiteDescription *found) {
    Fetch *probe = site_probe_start(url);
    Error error;
    ProbeState state;
    while ((state = site_probe_poll(probe, url, found, &error)) == PROBE_PENDING) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    fetch_release(probe);
    if (state == PROBE_FAILED) {
        fprintf(stderr, "%s: %s Trying it as a server's address.\n", PROGRAM, error.text);
    }
    return state == PROBE_ANSWERED;
}

/* Without a site that answers, the page is taken to be on the game's port. */
static bool find_entrance(const GivenAddress *address, SwarmEntrance *entrance, Error *error) {
    SiteDescription found;
    if (address->site.url[0] != '\0' && ask_site(address->site.url, &found)) {
        entrance->site = address->site;
        entrance->site.is_hub = found.is_hub;
        entrance->server = found.invite;
    } else {
        entrance->server = address->invite;
        snprintf(entrance->site.url, sizeof entrance->site.url, "http://%s:%u/",
                 address->invite.host, address->invite.port);
    }
    Invite first =
        entrance->link->goes_to_site ? site_url_split(entrance->site.url).server : entrance->server;
    return entrance->site.is_hub || invite_resolve(&first, &entrance->address, error);
}

static double rate(uint64_t total, const SwarmReport *report) {
    double seconds = report->client_seconds;
    return seconds > 0 ? round(100 * (double)total / seconds) / 100 : 0;
}

static void print_report(const SwarmReport *report, bool as_json) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "clients", report->clients);
    cJSON_AddNumberToObject(json, "joined", report->joined);
    cJSON_AddNumberToObject(json, "dropped", report->dropped);
    cJSON_AddNumberToObject(json, "decode_errors", (double)report->decode_errors);
    cJSON_AddNumberToObject(json, "snapshots_per_client_second", rate(report->snapshots, report));
    cJSON_AddNumberToObject(json, "mice_eaten", (double)report->mice_eaten);
    cJSON_AddNumberToObject(json, "deaths", (double)report->deaths);
    cJSON_AddNumberToObject(json, "down_bytes_per_client_second", rate(report->bytes_down, report));
    cJSON_AddNumberToObject(json, "up_bytes_per_client_second", rate(report->bytes_up, report));
    cJSON_AddNumberToObject(json, "client_seconds", round(100 * report->client_seconds) / 100);
    cJSON_AddNumberToObject(json, "faults", report->faults);
    cJSON_AddNumberToObject(json, "views_missed", (double)report->views_missed);
    if (as_json) {
        char *text = cJSON_PrintUnformatted(json);
        puts(text);
        free(text);
    } else {
        for (const cJSON *item = json->child; item != NULL; item = item->next) {
            printf("%-30s %.15g\n", item->string, item->valuedouble);
        }
    }
    cJSON_Delete(json);
}

static void print_cause(const SwarmDef *def, const SwarmCause *cause) {
    if (cause->mishap == SWARM_BOT_FAULT) {
        fprintf(stderr, "%s: %u had a fault: bot \"", PROGRAM, cause->clients);
        for (char **word = def->bot->words; *word != NULL; word++) {
            fprintf(stderr, "%s%s", *word, word[1] != NULL ? " " : "");
        }
        fprintf(stderr, "\" %s\n", cause->text.text);
    } else {
        fprintf(stderr, "%s: %u %s: %s\n", PROGRAM, cause->clients,
                cause->mishap == SWARM_DROPPED ? "dropped" : "could not join", cause->text.text);
    }
}

static int run(const SwarmDef *def, bool as_json) {
    const struct sigaction action = {.sa_handler = interrupt};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    SwarmReport report;
    swarm_run(def, &report);
    print_report(&report, as_json);
    for (uint32_t i = 0; i < report.cause_count; i++) {
        print_cause(def, &report.causes[i]);
    }
    bool clean = report.joined == report.clients && report.dropped == 0 && report.faults == 0;
    return clean && report.decode_errors == 0 ? EXIT_OK : EXIT_FAILED;
}

static int run_with_bot(SwarmDef def, const char *command, bool as_json) {
    BotCommand bot;
    Error error;
    if (!bot_command_parse(command, &bot, &error)) {
        error_prefix(&error, "--bot: ");
        return flags_report(PROGRAM, &error, EXIT_BAD_INPUT);
    }
    bot_program_allow_many();
    def.bot = &bot;
    int status = run(&def, as_json);
    free(bot.words);
    return status;
}

int main(int argc, char **argv) {
    SwarmDef def = {
        .clients = 1, .seconds = 10, .joins_per_second = 200, .interrupted = &interrupted};
    bool as_json = false;
    uint32_t link = 0;
    const char *party = NULL, *key_file = NULL, *bot = NULL;
    const Flag flags[] = {
        {"clients", "N", "How many play (1).", .whole = &def.clients, .min = 1,
         .max = SWARM_CLIENTS_MAX},
        {"seconds", "S", "How long, from the last join (10).", .decimal = &def.seconds, .max = 1e7},
        {"bot", "COMMAND", "Let this program or built-in bot steer each, marked as a bot.",
         .text = &bot},
        bot_timeout_flag(&def.bot_timeout),
        {"name", "NAME", "The name that all of them ask for.", .text = &def.name},
        {"room", "ROOM", "The room to join.", .text = &def.room},
        {"party", "CODE", "The party to join, or new to open one.", .text = &party},
        {"identity", "FILE", "The first client's key, which is made if it is missing.",
         .text = &key_file},
        {"password", "TEXT", "The server's or the room's password.", .text = &def.password},
        {"join-rate", "N", "Joins a second, at most (200).", .decimal = &def.joins_per_second,
         .min = 0.1, .max = 10000},
        {"seed", "N", "Varies how the bots steer (0).", .whole64 = &def.seed},
        {"link", "LINK", "Play over enet, or as a browser does (enet).", .choice = &link,
         .choices = SWARM_LINK_NAMES},
        {"json", NULL, "Print the report as JSON.", .on = &as_json},
    };
    const Usage usage = {
        PROGRAM,
        "HOST:PORT",
        "Loads a server or a hub of your own with real clients, steered by bots.",
        flags,
        COUNT_OF(flags),
        1,
        1,
        "An invite, or the link of a page, a hub or a party, may stand for HOST:PORT.\n"
        "SIGINT ends the run early, with its report.\n"
        "Exits 1 if a client could not join, was dropped, or failed to decode a snapshot,\n"
        "or if a bot had a fault.\n"
        "For many clients, start the server with --set server.max_per_address=0,\n"
        "and a hub with --set hub.max_per_address=0."};
    Arguments arguments;
    int status;
    if (!flags_parse(&usage, argc, argv, &arguments, &status)) {
        return status;
    }
    GivenAddress address;
    Error error;
    uint8_t secret[KEY_SIZE] = {0};
    if (!address_parse(arguments.values[0], &address, &error) ||
        !party_take_flag(party, def.room != NULL ? def.room : address.room, address.party,
                         &address.opens_party, &error) ||
        (key_file != NULL &&
         !file_load_or_create_secret(key_file, secret, sizeof secret, &error))) {
        return flags_report(PROGRAM, &error, EXIT_BAD_INPUT);
    }
    KeyPair identity = key_pair_from_secret(secret);
    def.identity = key_file != NULL ? &identity : NULL;
    memcpy(def.party, address.party, sizeof def.party);
    def.room = def.room != NULL ? def.room : address.room;
    def.opens_party = address.opens_party;
    def.entrance.link = SWARM_LINKS[link];
    if (!find_entrance(&address, &def.entrance, &error) || !allow_sockets(def.clients, &error)) {
        return flags_report(PROGRAM, &error, EXIT_FAILED);
    }
    return flags_finish_output(PROGRAM,
                               bot != NULL ? run_with_bot(def, bot, as_json) : run(&def, as_json));
}
