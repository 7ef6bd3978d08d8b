#include "server/host/member/membership.h"

#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "os/clock.h"
#include "proto/io/http/http_client.h"
#include "server/host/fleet/agones.h"
#include "server/host/log.h"
#include "server/host/member/mirror.h"
#include "server/host/web/site.h"

#define HEARTBEAT_GAP_MIN MILLISECONDS(200)
#define RETRY_PAUSE SECONDS(1)

/* How long the last reports may take, and how long if they would end with this server's disk. */
#define FAREWELL_TIMEOUT SECONDS(2)
#define LAST_CHANCE_TIMEOUT SECONDS(20)

enum {
    TIMER_MS = 50,
    HEARTBEAT_TIMEOUT_MS = 4000,
    REPORT_TIMEOUT_MS = 15000,
    REPLY_BYTES_MAX = 256 << 10,
    VISITS_WAITING_MAX = 256,
};

/* One of the two conversations, each of which has one call in flight at most. */
typedef struct HubCall {
    bool in_flight;
    Microseconds not_before;
    Error trouble; /* as last logged; empty while all is well */
} HubCall;

typedef enum ReportState { REPORT_UNSENT, REPORT_IN_FLIGHT, REPORT_DONE } ReportState;

typedef struct SpentTicket {
    Ticket ticket;
    ReportState state;
} SpentTicket;

struct Membership {
    Host *host;
    uv_timer_t timer;
    HttpClient *http;
    Outbox *outbox;
    Mirror mirror;
    HubCall heartbeats, reports;

    Heartbeat told; /* without what changes by itself, such as the clock */
    Microseconds heartbeat_due_at;
    bool has_news, is_leaving, has_left, is_listed;
    bool called_as_member; /* in the last heartbeat, which a reload may have overtaken */
    char link[URL_SIZE];   /* empty until the hub has taken this server as a member */

    SpentTicket *spent;
    uint32_t spent_count, spent_capacity;
    Listing visits[VISITS_WAITING_MAX];
    uint32_t visit_count, visits_in_flight;
    char spare_codes[SPARE_CODES_MAX][PARTY_CODE_SIZE];
    uint32_t spare_code_count;
};

static bool is_member(const Membership *membership) {
    return membership != NULL && config_is_member(membership->host->config);
}

void membership_follow_settings(Membership *membership) {
    if (membership != NULL) {
        mirror_set_reporting(&membership->mirror, is_member(membership));
    }
}

static void send_to_hub(Membership *membership, HubCall *call, const char *json, HttpDone done) {
    const HostConfig *config = membership->host->config;
    bool is_report = call == &membership->reports;
    call->in_flight = true;
    http_client_send(membership->http,
                     &(HttpCall){.url = config->hub_url,
                                 .method = "POST",
                                 .path = is_report ? "v1/report" : "v1/heartbeat",
                                 .token = is_member(membership) ? config->hub_token : NULL,
                                 .json = json,
                                 .timeout_ms = is_report ? REPORT_TIMEOUT_MS : HEARTBEAT_TIMEOUT_MS,
                                 .reply_max = REPLY_BYTES_MAX,
                                 /* The hub lists a guest where it calls from, and ENet is IPv4. */
                                 .ipv4_only = !is_member(membership)},
                     done, membership);
}

static Error describe_refusal(const HttpAnswer *answer) {
    Error trouble = answer->error;
    cJSON *json = cJSON_Parse(answer->body);
    const char *reason = json_get_text(json, "error");
    if (answer->body != NULL) {
        error_set(&trouble, "%u: %.300s", answer->status,
                  reason != NULL ? reason : "what answered at hub.url is not a Ratsnake hub");
    }
    cJSON_Delete(json);
    return trouble;
}

/* The same trouble is logged once. */
static void note_trouble(HubCall *call, const char *message, const HttpAnswer *answer) {
    Error trouble = describe_refusal(answer);
    if (strcmp(trouble.text, call->trouble.text) != 0) {
        LOG(answer->body != NULL ? LOG_ERROR : LOG_WARNING, message,
            {"error", .text = trouble.text});
    }
    call->trouble = trouble;
    call->not_before = clock_now() + RETRY_PAUSE;
}

static void take_report_answer(void *context, const HttpAnswer *answer) {
    Membership *membership = context;
    HubCall *call = &membership->reports;
    call->in_flight = false;
    cJSON *json = cJSON_Parse(answer->body);
    bool was_taken =
        answer->status == HTTP_OK && cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(json, "saved"));
    cJSON_Delete(json);
    if (was_taken) {
        call->trouble.text[0] = '\0';
    } else {
        note_trouble(call, "the hub has not taken a report, which is kept", answer);
    }
    if (was_taken || answer->status == HTTP_BAD_REQUEST || answer->status == HTTP_TOO_LARGE) {
        outbox_remove_first(membership->outbox, was_taken);
    }
}

static void take_codes(Membership *membership, const cJSON *codes) {
    const cJSON *item;
    cJSON_ArrayForEach(item, codes) {
        if (cJSON_IsString(item) && membership->spare_code_count < SPARE_CODES_MAX) {
            membership->spare_code_count += party_code_parse(
                item->valuestring, membership->spare_codes[membership->spare_code_count],
                &(Error){0});
        }
    }
}

/* A spent ticket is remembered until it has expired, and the hub has heard of it. */
static void drop_what_hub_has_heard(Membership *membership) {
    uint32_t kept = 0, now = host_seconds(membership->host);
    for (uint32_t i = 0; i < membership->spent_count; i++) {
        SpentTicket spent = membership->spent[i];
        spent.state = spent.state == REPORT_IN_FLIGHT ? REPORT_DONE : spent.state;
        if (spent.state != REPORT_DONE || now <= spent.ticket.expiry) {
            membership->spent[kept++] = spent;
        }
    }
    membership->spent_count = kept;
    membership->visit_count -= membership->visits_in_flight;
    memmove(membership->visits, membership->visits + membership->visits_in_flight,
            membership->visit_count * sizeof(Listing));
}

static void take_members_reply(Membership *membership, const HeartbeatReply *reply,
                               const cJSON *json) {
    Host *host = membership->host;
    text_copy(membership->link, sizeof membership->link,
              reply->url[0] != '\0' ? reply->url : host->config->hub_url);
    drop_what_hub_has_heard(membership);
    take_codes(membership, cJSON_GetObjectItemCaseSensitive(json, "codes"));
    agones_hear_from_hub(host->agones, reply->released);
    if (mirror_take(&membership->mirror, reply, json, clock_now())) {
        server_enforce_bans(host->server);
    }
    membership->has_news |= mirror_is_busy(&membership->mirror);
}

static const char *describe_failure(const Membership *membership, const HttpAnswer *answer) {
    if (answer->status == HTTP_UNAUTHORIZED) {
        return "the hub refuses this server's token; check hub.token";
    }
    if (answer->body != NULL) {
        return "the hub refuses this server";
    }
    return is_member(membership)
               ? "the hub does not answer; play goes on, and results are kept for it"
               : "the hub does not answer; play goes on, and with no hub.token no result is kept "
                 "for it";
}

static void take_heartbeat_answer(void *context, const HttpAnswer *answer) {
    Membership *membership = context;
    HubCall *call = &membership->heartbeats;
    call->in_flight = false;
    membership->has_left = membership->told.leaving;
    cJSON *json = answer->status == HTTP_OK ? cJSON_Parse(answer->body) : NULL;
    HeartbeatReply reply = {0};
    if (json_get_text(json, "hub") == NULL ||
        !json_read_fields(json, HEARTBEAT_REPLY_FIELDS, &reply, &(Error){0})) {
        note_trouble(call, describe_failure(membership, answer), answer);
        membership->has_news = true;
    } else {
        call->trouble.text[0] = '\0';
        if (membership->called_as_member) {
            take_members_reply(membership, &reply, json);
        }
    }
    if (reply.listed && !membership->is_listed) {
        LOG(LOG_INFO,
            membership->called_as_member ? "a member of the hub" : "listed as a guest of the hub",
            {"hub", .text = json_get_text(json, "hub")});
    }
    membership->is_listed = reply.listed;
    cJSON_Delete(json);
}

/* It is zeroed first, so that two of them can be compared as bytes. */
static void describe_server(const Membership *membership, Heartbeat *heartbeat) {
    const Host *host = membership->host;
    const ServerSettings *game = &host->config->game;
    memset(heartbeat, 0, sizeof *heartbeat);
    heartbeat->run = host->run;
    text_copy(heartbeat->name, sizeof heartbeat->name, game->name);
    text_copy(heartbeat->invite, sizeof heartbeat->invite, host->invite);
    text_copy(heartbeat->region, sizeof heartbeat->region, host->config->region);
    heartbeat->address_is_guess = !host->knows_own_address;
    heartbeat->mode = (uint32_t)game->rules.mode;
    heartbeat->edition = (uint32_t)game->rules.edition;
    heartbeat->vacancies = server_vacancies(host->server);
    heartbeat->max_players = game->max_players;
    heartbeat->has_password = game->password[0] != '\0';
    heartbeat->has_whitelist = game->whitelist;
    heartbeat->draining = server_is_draining(host->server);
    heartbeat->leaving = membership->is_leaving;
    heartbeat->on_standby = agones_is_on_standby(host->agones);
    heartbeat->idle = agones_is_idle(host->agones);
}

static void add_party(void *parties, const char *code, uint32_t people) {
    cJSON_AddNumberToObject(parties, code, people);
}

static void add_members_news(Membership *membership, Heartbeat *heartbeat, cJSON *json) {
    cJSON *parties = cJSON_AddObjectToObject(json, "parties");
    server_each_party(membership->host->server, add_party, parties);
    for (uint32_t i = 0; i < membership->spare_code_count; i++) {
        add_party(parties, membership->spare_codes[i], 0);
    }
    heartbeat->codes_wanted = SPARE_CODES_MAX - membership->spare_code_count;
    cJSON *spent = cJSON_AddArrayToObject(json, "spent");
    for (SpentTicket *at = membership->spent; at < membership->spent + membership->spent_count;
         at++) {
        if (at->state != REPORT_DONE) {
            at->state = REPORT_IN_FLIGHT;
            cJSON_AddItemToArray(spent, cJSON_CreateNumber((double)at->ticket.nonce));
        }
    }
    cJSON *visits = cJSON_AddArrayToObject(json, "visits");
    for (uint32_t i = 0; i < membership->visit_count; i++) {
        json_write_fields(json_append_object(visits), LISTING_FIELDS, &membership->visits[i]);
    }
    membership->visits_in_flight = membership->visit_count;
    mirror_ask(&membership->mirror, heartbeat, json, clock_now());
}

static void send_heartbeat(Membership *membership) {
    Host *host = membership->host;
    membership->is_listed &= membership->called_as_member == is_member(membership);
    membership->called_as_member = is_member(membership);
    describe_server(membership, &membership->told);
    Heartbeat heartbeat = membership->told;
    heartbeat.clock = host_seconds(host);
    cJSON *json = cJSON_CreateObject();
    if (host->site != NULL) {
        site_describe(host->site, &heartbeat, is_member(membership) ? json : NULL);
    }
    if (is_member(membership)) {
        add_members_news(membership, &heartbeat, json);
    }
    char *text = json_finish(json_write_fields(json, HEARTBEAT_FIELDS, &heartbeat));
    send_to_hub(membership, &membership->heartbeats, text, take_heartbeat_answer);
    free(text);
    membership->has_news = false;
    membership->heartbeat_due_at = clock_now() + SECONDS(HEARTBEAT_SECONDS);
    membership->heartbeats.not_before =
        clock_now() + (is_member(membership) ? HEARTBEAT_GAP_MIN : RETRY_PAUSE);
}

static bool may_call(const HubCall *call) {
    return !call->in_flight && clock_now() >= call->not_before;
}

static bool has_changed(const Membership *membership) {
    Heartbeat now;
    describe_server(membership, &now);
    return memcmp((const char *)&now, (const char *)&membership->told, sizeof now) != 0;
}

static void talk_to_hub(Membership *membership) {
    http_client_collect(membership->http);
    server_pass_time(membership->host->server, clock_now());
    if (may_call(&membership->heartbeats) && !membership->has_left &&
        (membership->has_news || clock_now() >= membership->heartbeat_due_at ||
         membership->called_as_member != is_member(membership) || has_changed(membership))) {
        send_heartbeat(membership);
    }
    const char *report = outbox_first(membership->outbox);
    bool hub_is_there = membership->is_listed || membership->is_leaving;
    if (report != NULL && is_member(membership) && hub_is_there && may_call(&membership->reports)) {
        send_to_hub(membership, &membership->reports, report, take_report_answer);
    }
}

static void on_timer(uv_timer_t *timer) {
    talk_to_hub(timer->data);
}

Membership *membership_start(Host *host) {
    Membership *membership = memory_new(1, sizeof *membership);
    membership->host = host;
    membership->http = http_client_create();
    membership->outbox = outbox_create(host->data.store);
    mirror_init(&membership->mirror, host->data.store, membership->outbox);
    membership_follow_settings(membership);
    membership->timer.data = membership;
    CHECK(uv_timer_init(&host->loop, &membership->timer) == 0);
    uv_timer_start(&membership->timer, on_timer, 0, TIMER_MS);
    return membership;
}

void membership_hurry(Membership *membership) {
    if (membership != NULL) {
        membership->heartbeats.not_before = 0;
        talk_to_hub(membership);
    }
}

void membership_note_visit(Membership *membership, const Listing *visit) {
    if (is_member(membership) && membership->visit_count < VISITS_WAITING_MAX) {
        membership->visits[membership->visit_count++] = *visit;
        membership->has_news = true;
    }
}

void membership_report_round(Membership *membership, const RoundResult *result, int64_t now) {
    if (is_member(membership)) {
        RoundRecord *round = round_record_of(result, now);
        const char *invite = membership->host->invite;
        snprintf(round->server, sizeof round->server, "%.*s", (int)strcspn(invite, "/"), invite);
        outbox_add(membership->outbox, "round", round_record_write(round));
        free(round);
    }
}

bool membership_spend_ticket(Membership *membership, const char *text, const char *party) {
    Ticket ticket;
    if (membership == NULL || !ticket_read(host_ticket_key(membership->host), text, party,
                                           host_seconds(membership->host), &ticket)) {
        return false;
    }
    for (uint32_t i = 0; i < membership->spent_count; i++) {
        if (membership->spent[i].ticket.nonce == ticket.nonce) {
            return false;
        }
    }
    membership->spent = memory_reserve(membership->spent, &membership->spent_capacity,
                                       membership->spent_count + 1, sizeof(SpentTicket));
    membership->spent[membership->spent_count++] = (SpentTicket){ticket, REPORT_UNSENT};
    membership->has_news = true;
    return true;
}

bool membership_take_party_code(Membership *membership, char code[PARTY_CODE_SIZE]) {
    if (membership == NULL || membership->spare_code_count == 0) {
        return false;
    }
    memcpy(code, membership->spare_codes[--membership->spare_code_count], PARTY_CODE_SIZE);
    return true;
}

const char *membership_link(const Membership *membership) {
    return is_member(membership) ? membership->link : "";
}

const Leaderboard *membership_leaderboard(const Membership *membership, uint32_t edition,
                                          Mode mode) {
    return is_member(membership) && membership->mirror.leaders_version != 0
               ? &membership->mirror.leaders[edition - EDITION_FIRST][mode]
               : NULL;
}

MembershipStatus membership_status(const Membership *membership) {
    return membership == NULL ? (MembershipStatus){0}
                              : (MembershipStatus){membership->heartbeats.trouble.text[0] != '\0',
                                                   outbox_count(membership->outbox)};
}

static bool has_reports(const Membership *membership) {
    return is_member(membership) && outbox_count(membership->outbox) > 0;
}

void membership_end(Membership *membership) {
    if (membership == NULL) {
        return;
    }
    const Host *host = membership->host;
    bool disk_lasts = host->data.usable && host->agones == NULL;
    Microseconds began = clock_now();
    membership->is_leaving = true;
    membership->heartbeats.not_before = 0;
    while (!membership->has_left || has_reports(membership)) {
        bool is_last_chance = has_reports(membership) && !disk_lasts;
        if (clock_now() - began > (is_last_chance ? LAST_CHANCE_TIMEOUT : FAREWELL_TIMEOUT)) {
            break;
        }
        talk_to_hub(membership);
        uv_sleep(2);
    }
    if (has_reports(membership)) {
        LOG(disk_lasts ? LOG_WARNING : LOG_ERROR,
            "stopping with reports that the hub lacks; a start in this data directory sends them",
            {"reports", .number = outbox_count(membership->outbox)});
    }
    mirror_set_reporting(&membership->mirror, false);
}

void membership_destroy(Membership *membership) {
    if (membership != NULL) {
        http_client_destroy(membership->http);
        outbox_destroy(membership->outbox);
        free(membership->spent);
        free(membership);
    }
}
