#include "tools/swarm/swarm.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"
#include "client/core/client.h"
#include "os/clock.h"
#include "tools/bots/online.h"

/* Each client has 60 turns a second. They take turns in groups, as real ones are out of step. */
enum { GROUPS = 4, TURNS_PER_SECOND = GROUPS * TICKS_PER_SECOND, JOINING_MAX = 64 };

#define LEAVING_MAX MILLISECONDS(1500)

typedef struct SwarmClient {
    SwarmPlayer player;
    OnlineBot *bot;
    Microseconds joined_at; /* 0 until it has */
    bool ended;
    bool skips_turn;
} SwarmClient;

typedef struct Swarm {
    const SwarmDef *def;
    SwarmReport *report;
    SwarmClient *members;
    uint32_t started, joining, ended;
    Microseconds began_at, last_join_at, next_turn_at;
    uint64_t turn;
    char party[PARTY_CODE_SIZE];
} Swarm;

static const BotCommand USUAL_BOT = {.kind = BOT_TRAPPER, .skill = BOT_SKILL_MAX};

static void start_member(Swarm *swarm) {
    const SwarmDef *def = swarm->def;
    SwarmClient *member = &swarm->members[swarm->started++];
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s %u", def->bot != NULL ? "Bot" : "Swarm", swarm->started);
    bool is_first = swarm->started == 1;
    ClientDef client = {.identity = is_first && def->identity != NULL ? *def->identity
                                                                      : key_pair_generate(),
                        .name = def->name != NULL ? def->name : name,
                        .room = def->room,
                        .password = def->password,
                        .party = swarm->party,
                        .opens_party = is_first && def->opens_party,
                        .is_bot = def->bot != NULL,
                        .no_reconnect = true};
    swarm_player_init(&member->player, &def->entrance, client);
    member->bot = online_start(member->player.client, def->bot != NULL ? def->bot : &USUAL_BOT,
                               random_mix(def->seed) + swarm->started, def->bot_timeout);
    swarm->joining++;
}

static void note_cause(SwarmReport *report, const char *text, SwarmMishap mishap,
                       uint32_t clients) {
    uint32_t i = 0;
    while (i < report->cause_count &&
           (strcmp(report->causes[i].text.text, text) != 0 || report->causes[i].mishap != mishap)) {
        i++;
    }
    if (i < SWARM_CAUSES_MAX) {
        report->cause_count += i == report->cause_count;
        error_set(&report->causes[i].text, "%s", text);
        report->causes[i].mishap = mishap;
        report->causes[i].clients += clients;
    }
}

static void tally(Swarm *swarm, SwarmClient *member, Microseconds now) {
    member->ended = true;
    swarm->ended++;
    online_dismiss(member->bot);
    if (member->joined_at == 0) {
        swarm->joining--;
        return;
    }
    SwarmReport *report = swarm->report;
    ClientCounters counters = client_counters(member->player.client);
    DialTraffic traffic = swarm_player_traffic(&member->player);
    report->decode_errors += counters.decode_errors;
    report->snapshots += counters.snapshots;
    report->mice_eaten += counters.meals;
    report->deaths += counters.deaths;
    report->bytes_down += traffic.bytes_down;
    report->bytes_up += traffic.bytes_up;
    report->client_seconds += (double)(now - member->joined_at) / 1e6;
}

static bool awaits_code(const Swarm *swarm) {
    return swarm->def->opens_party && swarm->started > 0 && swarm->party[0] == '\0';
}

static void follow_state(Swarm *swarm, SwarmClient *member) {
    if (awaits_code(swarm) && client_lobby(member->player.client) != NULL) {
        memcpy(swarm->party, client_lobby(member->player.client)->code, sizeof swarm->party);
        fprintf(stderr, "party %s\n", swarm->party);
    }
    ClientState state = client_state(member->player.client);
    if (state == CLIENT_PLAYING && member->joined_at == 0) {
        member->joined_at = swarm->last_join_at = member->player.now;
        swarm->joining--;
        swarm->report->joined++;
    } else if (state == CLIENT_ENDED) {
        bool had_joined = member->joined_at != 0;
        swarm->report->dropped += had_joined;
        note_cause(swarm->report, client_end(member->player.client).text,
                   had_joined ? SWARM_DROPPED : SWARM_NOT_JOINED, 1);
        tally(swarm, member, member->player.now);
    }
}

static void withdraw(Swarm *swarm, SwarmClient *member) {
    tally(swarm, member, member->player.now);
    client_leave(member->player.client);
}

/* The turn after a snapshot would find nothing, and the usual bot steers only when one comes. A
   program's answer may come at any time. */
static void run_member(Swarm *swarm, SwarmClient *member) {
    if (member->skips_turn) {
        member->skips_turn = false;
        return;
    }
    member->skips_turn = swarm_player_run(&member->player) && swarm->def->bot == NULL;
    if (!member->ended) {
        online_update(member->bot);
        follow_state(swarm, member);
    }
    if (!member->ended && online_fault(member->bot) != NULL) {
        withdraw(swarm, member);
    }
}

/* Turns that were missed are not made up for. */
static void take_turn(Swarm *swarm) {
    for (uint32_t i = (uint32_t)(swarm->turn++ % GROUPS); i < swarm->started; i += GROUPS) {
        run_member(swarm, &swarm->members[i]);
    }
    Microseconds period = SECONDS(1) / TURNS_PER_SECOND;
    Microseconds now = clock_now();
    swarm->next_turn_at =
        now > swarm->next_turn_at + GROUPS * period ? now : swarm->next_turn_at + period;
    if (swarm->next_turn_at > now) {
        nanosleep(&(struct timespec){.tv_nsec = (long)(swarm->next_turn_at - now) * 1000}, NULL);
    }
}

static double seconds_since(Microseconds then) {
    return (double)(clock_now() - then) / 1e6;
}

/* A server that lets nobody in is not tried by every client. */
static bool has_given_up(const Swarm *swarm) {
    return (swarm->report->joined == 0 && swarm->ended >= JOINING_MAX) ||
           (awaits_code(swarm) && swarm->ended > 0);
}

static void start_due_members(Swarm *swarm) {
    while (swarm->started < swarm->def->clients && swarm->joining < JOINING_MAX &&
           !awaits_code(swarm) &&
           swarm->started <= seconds_since(swarm->began_at) * swarm->def->joins_per_second) {
        start_member(swarm);
    }
}

static bool is_over(const Swarm *swarm) {
    bool all_tried = swarm->started == swarm->def->clients && swarm->joining == 0;
    return *swarm->def->interrupted || has_given_up(swarm) || swarm->ended == swarm->def->clients ||
           (all_tried && seconds_since(swarm->last_join_at) >= swarm->def->seconds);
}

static bool have_all_left(const Swarm *swarm) {
    for (uint32_t i = 0; i < swarm->started; i++) {
        if (!swarm_player_is_closed(&swarm->members[i].player)) {
            return false;
        }
    }
    return true;
}

static void leave(Swarm *swarm) {
    for (uint32_t i = 0; i < swarm->started; i++) {
        SwarmClient *member = &swarm->members[i];
        if (!member->ended) {
            withdraw(swarm, member);
        }
    }
    Microseconds deadline = clock_now() + LEAVING_MAX;
    while (!have_all_left(swarm) && clock_now() < deadline) {
        take_turn(swarm);
    }
}

static void note_those_cut_off(Swarm *swarm) {
    uint32_t cut_off = swarm->def->clients - swarm->started + swarm->joining;
    for (uint32_t i = 0; i < swarm->started; i++) {
        const SwarmClient *member = &swarm->members[i];
        const char *news = member->player.finder.news.text;
        if (!member->ended && member->joined_at == 0 && news[0] != '\0') {
            note_cause(swarm->report, news, SWARM_NOT_JOINED, 1);
            cut_off--;
        }
    }
    if (cut_off > 0) {
        note_cause(swarm->report, "The run ended first.", SWARM_NOT_JOINED, cut_off);
    }
}

static void release(Swarm *swarm, SwarmClient *member) {
    online_finish(member->bot);
    swarm->report->views_missed += online_views_missed(member->bot);
    if (online_fault(member->bot) != NULL) {
        swarm->report->faults++;
        note_cause(swarm->report, online_fault(member->bot), SWARM_BOT_FAULT, 1);
    }
    online_destroy(member->bot);
    swarm_player_release(&member->player);
}

void swarm_run(const SwarmDef *def, SwarmReport *report) {
    *report = (SwarmReport){.clients = def->clients};
    Swarm swarm = {.def = def,
                   .report = report,
                   .members = memory_new(def->clients, sizeof(SwarmClient)),
                   .began_at = clock_now()};
    memcpy(swarm.party, def->party, sizeof swarm.party);
    while (!is_over(&swarm)) {
        start_due_members(&swarm);
        take_turn(&swarm);
    }
    note_those_cut_off(&swarm);
    leave(&swarm);
    for (uint32_t i = 0; i < swarm.started; i++) {
        release(&swarm, &swarm.members[i]);
    }
    free(swarm.members);
}
