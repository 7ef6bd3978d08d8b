#include "server/hub/server_calls.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"
#include "server/host/log.h"
#include "server/hub/guests.h"

#define LEADERS_FRESH_FOR MILLISECONDS(500)

static const Rate REFUSALS_LOGGED = {SECONDS(10), 5};

static HttpReply refuse_server(Hub *hub, const ServerCall *call, unsigned status, const char *why) {
    char address[ADDRESS_TEXT_SIZE];
    hub->wrong_tokens += call->caller == CALLER_WRONG_TOKEN;
    if (limiter_take(&hub->refusals_logged, REFUSALS_LOGGED, call->now)) {
        LOG(LOG_WARNING, "a server is refused", {"reason", .text = why},
            {"address", .text = peer_address_format(call->source, address)});
    }
    return json_refusal(status, why);
}

static HttpReply refuse_token(Hub *hub, const ServerCall *call) {
    return refuse_server(hub, call, HTTP_UNAUTHORIZED,
                         call->caller == CALLER_WRONG_TOKEN
                             ? "the token is not this hub's"
                             : "the token is missing, and only members may do that on this hub");
}

static void refresh_leaders(Hub *hub, Microseconds now) {
    CachedJson *cache = &hub->leaders;
    if (now < cache->fresh_until) {
        return;
    }
    cJSON *list = cJSON_CreateArray();
    for (uint32_t edition = EDITION_FIRST; edition <= EDITION_NEWEST; edition++) {
        for (Mode mode = 0; mode < MODE_COUNT; mode++) {
            Leaderboard board = store_leaderboard(hub->data.store, edition, mode);
            for (uint32_t i = 0; i < board.count; i++) {
                json_write_fields(json_append_object(list), LEADER_FIELDS,
                                  &(SharedLeader){edition, mode, board.entries[i]});
            }
        }
    }
    http_shared_release(cache->json);
    *cache =
        (CachedJson){http_shared_create(json_finish(list)), .fresh_until = now + LEADERS_FRESH_FOR};
    for (const char *at = cache->json->text; *at != '\0'; at++) {
        cache->version = random_mix(cache->version + (uint8_t)*at);
    }
    cache->version = cache->version % JSON_LONG_MAX + 1;
}

static void take_parties(Hub *hub, const ServerEntry *server, const cJSON *parties,
                         Microseconds now) {
    const cJSON *item;
    cJSON_ArrayForEach(item, parties) {
        char code[PARTY_CODE_SIZE];
        if (item->string != NULL && json_is_whole(item, UINT32_MAX) &&
            party_code_parse(item->string, code, &(Error){0})) {
            party_codes_note(&hub->matchmaker.codes, code, (uint32_t)item->valuedouble, server,
                             now);
        }
    }
}

static void take_news(Hub *hub, ServerEntry *server, const cJSON *json, Microseconds now) {
    const cJSON *item;
    cJSON_ArrayForEach(item, json_get(json, "spent")) {
        if (json_is_whole(item, JSON_LONG_MAX)) {
            promises_settle(&hub->matchmaker.promises, server, (uint64_t)item->valuedouble);
        }
    }
    cJSON_ArrayForEach(item, json_get(json, "visits")) {
        Listing visit = {0};
        if (hub->config->seen_days > 0 &&
            json_read_fields(item, LISTING_FIELDS, &visit, &(Error){0}) &&
            listing_target_is_plain(visit.target) && !listing_is_on_address(&visit)) {
            store_put(hub->data.store, LIST_SEEN, &visit);
        }
    }
    cJSON_ArrayForEach(item, json_get(json, "offers")) {
        ListChange offer;
        if (list_change_read(item, &offer, &(Error){0})) {
            ledger_take_offer(hub->ledger, &offer);
        }
    }
    take_parties(hub, server, json_get(json, "parties"), now);
    const cJSON *webrtc = json_get(json, "webrtc");
    free(server->webrtc);
    server->webrtc = cJSON_IsObject(webrtc) ? cJSON_PrintUnformatted(webrtc) : NULL;
}

/* With twice the margin left, so that it is not allocated again at once. From now on the hub
   promises nothing there. */
static bool release_if_spare(Hub *hub, ServerEntry *server, Microseconds now) {
    Directory *directory = &hub->matchmaker.directory;
    bool may_owe_tickets_of_last_run = !hub->data.is_new && now < hub->started_at + PROMISE_LASTS;
    if (!server->told.idle || server->promised > 0 || may_owe_tickets_of_last_run) {
        return false;
    }
    server->told.on_standby = true;
    Census rest = directory_census(directory, now);
    server->told.on_standby = !directory->is_for_fleet || rest.spare >= 2 * rest.margin;
    return server->told.on_standby;
}

static void answer_member(Hub *hub, ServerEntry *server, const ServerCall *call,
                          HeartbeatReply *reply, cJSON *json) {
    const Heartbeat *told = &server->told;
    reply->released = (told->idle && told->on_standby) || release_if_spare(hub, server, call->now);

    /* A member that calls on loopback knows the hub by no address that a player could use. */
    if (hub->config->public_url[0] != '\0' || address_is_loopback(call->source)) {
        text_copy(reply->url, sizeof reply->url,
                  hub->config->public_url[0] != '\0' ? hub->config->public_url : hub->url);
    }
    ledger_answer(hub->ledger, told->revision, reply, json);
    if (told->wants_leaders) {
        refresh_leaders(hub, call->now);
        reply->leaders_version = (int64_t)hub->leaders.version;
    }
    if (told->wants_leaders && told->leaders_version != reply->leaders_version) {
        cJSON_AddRawToObject(json, "leaders", hub->leaders.json->text);
    }
    cJSON *codes = cJSON_AddArrayToObject(json, "codes");
    for (uint32_t i = 0; i < min_u32(told->codes_wanted, SPARE_CODES_MAX); i++) {
        cJSON_AddItemToArray(
            codes, json_text(party_codes_draw(&hub->matchmaker.codes, server, call->now)->code));
    }
}

static HttpReply enter_server(Hub *hub, const ServerCall *call, const cJSON *json) {
    Directory *directory = &hub->matchmaker.directory;
    bool is_member = call->caller == CALLER_MEMBER;
    Heartbeat heartbeat = {0};
    ServerEntry *server;
    Error error;
    if (!json_read_fields(json, HEARTBEAT_FIELDS, &heartbeat, &error)) {
        return refuse_server(hub, call, HTTP_BAD_REQUEST, error.text);
    }
    Entry entry =
        directory_enter(directory, &heartbeat, is_member, call->source, call->now, &server, &error);
    if (entry == ENTRY_REFUSED) {
        return refuse_server(hub, call, HTTP_CONFLICT, error.text);
    }
    hub->heartbeats++;
    HeartbeatReply reply = {.listed = is_member || server_is_listed(directory, server, call->now)};
    cJSON *answer = cJSON_CreateObject();
    json_add_text(answer, "hub", hub->config->game.name);
    if (is_member) {
        take_news(hub, server, json, call->now);
        answer_member(hub, server, call, &reply, answer);
    } else if (!heartbeat.leaving) {
        guests_check(hub->guests, server, call->now);
    }
    if (is_member && (entry == ENTRY_NEW || heartbeat.leaving)) {
        LOG(LOG_INFO, heartbeat.leaving ? "a member has left" : "a member has joined",
            {"address", .text = server->address}, {"name", .text = heartbeat.name});
    }
    return json_reply(json_write_fields(answer, HEARTBEAT_REPLY_FIELDS, &reply));
}

static void strike_off_guests(Directory *directory, PeerAddress source) {
    for (uint32_t i = 0; i < directory->count; i++) {
        ServerEntry *server = &directory->servers[i];
        if (server->is_used && !server->is_member && peer_address_equal(server->source, source)) {
            directory_remove(directory, server);
        }
    }
}

HttpReply take_heartbeat(Hub *hub, const ServerCall *call) {
    bool is_guest = call->caller == CALLER_STRANGER && hub->config->hub_is_open;
    if (call->caller != CALLER_MEMBER && !is_guest) {
        return refuse_token(hub, call);
    }
    if (is_guest && !guests_allow(hub->guests, call->source, call->now)) {
        return refuse_server(hub, call, HTTP_TOO_MANY,
                             "too many heartbeats come from this address");
    }
    if (is_guest && listings_find(store_listings(hub->data.store, LIST_BANS), &(PublicKey){0},
                                  call->source, time(NULL)) != NULL) {
        strike_off_guests(&hub->matchmaker.directory, call->source);
        return refuse_server(hub, call, HTTP_FORBIDDEN, "this address is struck off the list");
    }
    cJSON *json = cJSON_Parse(call->body);
    HttpReply reply = enter_server(hub, call, json);
    cJSON_Delete(json);
    return reply;
}

typedef struct ReportJob {
    Store *store;
    RoundRecord *round; /* NULL for a change of a list, which is in the store's queue already */
    void (*answer)(void *context, HttpReply reply);
    void *context;
} ReportJob;

static bool save_report(Database *database, const ReportJob *job, Error *error) {
    if (job->round == NULL) {
        *error = store_unsaved(job->store).cause;
        return error->text[0] == '\0';
    }
    int64_t id;
    if (!database_save_round(database, job->round, &id, error)) {
        return false;
    }
    if (id != 0) {
        LOG(LOG_INFO, "result saved", {"round", .number = id},
            {"server", .text = job->round->server}, {"room", .text = job->round->room},
            {"players", .number = job->round->player_count});
    }
    return true;
}

static void finish_report(Database *database, const Error *unusable, void *context) {
    ReportJob *job = context;
    Error error = *unusable;
    if (database != NULL && save_report(database, job, &error)) {
        job->answer(job->context, json_reply_true("saved"));
    } else {
        error_prefix(&error, "the hub cannot write to its database: ");
        job->answer(job->context, json_refusal(HTTP_FAILED, error.text));
    }
    free(job->round);
    free(job);
}

static bool read_report(Hub *hub, const cJSON *json, RoundRecord **round, Error *error) {
    const char *id = json_get_text(json, "id");
    if (id == NULL || strlen(id) != REPORT_ID_SIZE - 1) {
        return error_set(error, "id: expected %d hex digits", REPORT_ID_SIZE - 1);
    }
    if (json_get(json, "change") != NULL) {
        ListChange change;
        return list_change_read(json_get(json, "change"), &change, error) &&
               (ledger_take_change(hub->ledger, &change) || error_set(error, "the list is full"));
    }
    *round = round_record_read(json_get(json, "round"), error);
    if (*round != NULL) {
        text_copy((*round)->report_id, REPORT_ID_SIZE, id);
        (*round)->keep_since = config_rounds_since(hub->config, time(NULL));
    }
    return *round != NULL;
}

void take_report(Hub *hub, const ServerCall *call, void (*answer)(void *context, HttpReply reply),
                 void *context) {
    if (call->caller != CALLER_MEMBER) {
        answer(context, refuse_token(hub, call));
        return;
    }
    ReportJob job = {hub->data.store, .answer = answer, .context = context};
    Error error;
    cJSON *json = cJSON_Parse(call->body);
    if (read_report(hub, json, &job.round, &error)) {
        hub->reports++;
        store_run(job.store, finish_report, memcpy(memory_new(1, sizeof job), &job, sizeof job));
    } else {
        answer(context, refuse_server(hub, call, HTTP_BAD_REQUEST, error.text));
    }
    cJSON_Delete(json);
}
