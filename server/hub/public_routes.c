#include "server/hub/public_routes.h"

#include <string.h>

#include "os/clock.h"
#include "server/host/admin/admin.h"
#include "server/host/web/page.h"
#include "server/host/web/page_files.h"
#include "server/host/web/visitor.h"
#include "server/hub/relay.h"
#include "server/hub/server_calls.h"

enum {
    /* Each member keeps one or two open. Behind a proxy all share one address's half. */
    CONNECTIONS_MAX = 8192,
    MEMBER_BODY_MAX = 4 << 20,

    /* As on a server: a player may have a dead one beside the live one, and one that browses. */
    RELAYS_PER_PLAYER = 4,
};

/* The list takes about a microsecond a field to make, so this keeps it under 1% of the time. */
#define LIST_FRESH_PER_SERVER MILLISECONDS(1)

static const HttpHeader NO_STORE = {"Cache-Control", "no-store"};
static const HttpHeader FOR_ANY_SITE = {"Access-Control-Allow-Origin", "*"};

static const struct {
    unsigned status;
    const char *retry_after, *sentence;
} REFUSALS[VERDICT_COUNT] = {
    [VERDICT_NO_SERVER] = {HTTP_UNAVAILABLE, "2", "No server is open for that game just now."},
    [VERDICT_FULL] = {HTTP_UNAVAILABLE, "2", "Every server is full just now."},
    [VERDICT_PARTY_FULL] = {HTTP_UNAVAILABLE, "2", "That party's server is full just now."},
    [VERDICT_PARTY_MOVING] = {HTTP_UNAVAILABLE, "1", "That party is between servers just now."},
    [VERDICT_PARTY_OUT_OF_REACH] = {HTTP_CONFLICT, NULL,
                                    "That party is on a server that takes no browsers."},
    [VERDICT_ADDRESS_LIMIT] = {HTTP_UNAVAILABLE, "1",
                               "Too many seats are being held for your address just now."},
    [VERDICT_WRONG_CODE] = {HTTP_NOT_FOUND, NULL,
                            "No party has that code. It may be mistyped, or have expired: a party "
                            "closes a minute after its last person leaves."},
    [VERDICT_TOO_MANY_CODES] = {HTTP_TOO_MANY, "10",
                                "Too many wrong codes. Wait a little, then try again."},
};

static HttpReply play(Hub *hub, const HttpRequest *request) {
    SeatWish wish;
    Placement placement;
    Error error;
    if (!seat_wish_read(request->body, &wish, &error)) {
        return json_refusal(HTTP_BAD_REQUEST, error.text);
    }
    SeatVerdict verdict = matchmaker_place(
        &hub->matchmaker, &wish, visitor_address(request, hub->config), clock_now(), &placement);
    hub->verdicts[verdict]++;
    if (verdict != VERDICT_SEATED) {
        HttpReply reply = json_refusal(REFUSALS[verdict].status, REFUSALS[verdict].sentence);
        const char *pause = REFUSALS[verdict].retry_after;
        reply.headers[0] = (HttpHeader){pause != NULL ? "Retry-After" : NULL, pause};
        return reply;
    }
    char ticket[TICKET_TEXT_SIZE];
    ticket_write((TicketKey){hub->token, placement.server->told.run}, placement.ticket,
                 placement.party, ticket);
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "invite", placement.server->invite);
    json_add_text(json, "ticket", ticket);
    if (placement.party[0] != '\0') {
        json_add_text(json, "party", placement.party);
        json_add_bool(json, "opens_party", placement.opens_party);
    }
    return json_reply(json);
}

/* A guest's page is where the hub has heard from it, like its game port. */
void describe_listed_server(const ServerEntry *server, cJSON *json) {
    const Heartbeat *told = &server->told;
    char page[URL_SIZE] = "";
    if (!server->is_member && told->public_web_port != 0) {
        snprintf(page, sizeof page, "http://%.*s:%u/", (int)strcspn(server->address, ":"),
                 server->address, told->public_web_port);
    }
    json_add_text(json, "name", told->name);
    json_add_text(json, "invite", server->invite);
    json_add_number(json, "players", told->vacancies.people);
    json_add_number(json, "max_players", told->max_players);
    json_add_text(json, "mode", mode_name(told->mode));
    json_add_text(json, "region", told->region);
    json_add_bool(json, "member", server->is_member);
    json_add_bool(json, "has_password", told->has_password);
    json_add_text(json, "page", page);
}

static void add_listed(const Directory *directory, bool members, Microseconds now, cJSON *list) {
    for (uint32_t i = 0; i < directory->count; i++) {
        const ServerEntry *server = &directory->servers[i];
        if (server->is_member == members && server_is_listed(directory, server, now)) {
            describe_listed_server(server, json_append_object(list));
        }
    }
}

static HttpReply list_servers(Hub *hub, const HttpRequest *request) {
    (void)request;
    const Directory *directory = &hub->matchmaker.directory;
    Microseconds now = clock_now();
    if (hub->list.json == NULL ||
        (hub->list.version != directory->version && now >= hub->list.fresh_until)) {
        cJSON *list = cJSON_CreateArray();
        add_listed(directory, true, now, list);
        add_listed(directory, false, now, list);
        http_shared_release(hub->list.json);
        hub->list = (CachedJson){http_shared_create(json_finish(list)), directory->version,
                                 now + directory->count * LIST_FRESH_PER_SERVER};
    }
    return (HttpReply){HTTP_OK, "application/json", .shared = hub->list.json,
                       .headers = {NO_STORE, FOR_ANY_SITE}};
}

static HttpReply show_leaderboard(Hub *hub, const HttpRequest *request) {
    HttpReply reply = admin_leaderboard(
        &(AdminCall){.config = hub->config,
                     .store = hub->data.store,
                     .edition = directory_census(&hub->matchmaker.directory, clock_now()).edition,
                     .request = request});
    reply.headers[0] = FOR_ANY_SITE;
    return reply;
}

/* Also one that drains, where a player who has lost their link may still have a seat. */
static const ServerEntry *with_page(const ServerEntry *server) {
    return server != NULL && server->is_member && server->told.web_port != 0 ? server : NULL;
}

static const ServerEntry *member_asked_for(const Hub *hub, const HttpRequest *request) {
    const char *address = http_parameter(request, "server");
    return address != NULL ? with_page(directory_find(&hub->matchmaker.directory, address)) : NULL;
}

static HttpReply refuse_unknown_member(void) {
    return json_refusal(HTTP_NOT_FOUND, "That server is not a member that a browser can reach.");
}

/* The member may not know the address that the hub sees it at. */
static cJSON *webrtc_offer_of(const ServerEntry *member) {
    cJSON *offer = cJSON_Parse(member->webrtc);
    cJSON *addresses = cJSON_GetObjectItemCaseSensitive(offer, "addresses");
    Invite invite;
    if (cJSON_IsArray(addresses) && strcmp(member->invite, member->told.invite) != 0 &&
        invite_parse(member->invite, &invite, &(Error){0})) {
        cJSON_InsertItemInArray(addresses, 0, json_text(invite.host));
    }
    return offer;
}

static HttpReply describe_connection(Hub *hub, const HttpRequest *request) {
    const ServerEntry *member = member_asked_for(hub, request);
    if (member == NULL && http_parameter(request, "server") != NULL) {
        return refuse_unknown_member();
    }
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "name", member != NULL ? member->told.name : hub->config->game.name);
    json_add_text(json, "build", PAGE_BUILD);
    json_add_bool(json, "hub", true);
    if (member != NULL) {
        json_add_text(json, "invite", member->invite);
        cJSON_AddItemToObjectCS(json, "webrtc", webrtc_offer_of(member));
    }
    HttpReply reply = json_reply(json);
    reply.headers[0] = NO_STORE;
    return reply;
}

static void begin_relay(void *context, const HttpHandover *browser) {
    Hub *hub = context;
    relays_open(hub->relays, browser,
                with_page(directory_find_key(&hub->matchmaker.directory, browser->tag)), hub->token,
                clock_now());
}

static HttpReply open_relay(Hub *hub, const HttpRequest *request) {
    const ServerEntry *member = hub->config->web_enabled ? member_asked_for(hub, request) : NULL;
    PeerAddress client = visitor_address(request, hub->config);
    if (member == NULL) {
        return refuse_unknown_member();
    }
    if (!relays_allow(hub->relays, client, RELAYS_PER_PLAYER * hub->matchmaker.per_address)) {
        return page_refusal(HTTP_UNAVAILABLE, "The hub carries as many players as it can.");
    }
    HttpReply reply = visitor_accept_websocket(request, hub->accept);
    reply.take_over = begin_relay;
    reply.client = client;
    reply.tag = directory_key(&hub->matchmaker.directory, member);
    return reply;
}

static ServerCall server_call_of(const Hub *hub, const HttpRequest *request) {
    return (ServerCall){request->authorization == NULL        ? CALLER_STRANGER
                        : http_has_token(request, hub->token) ? CALLER_MEMBER
                                                              : CALLER_WRONG_TOKEN,
                        visitor_address(request, hub->config), request->body, clock_now()};
}

static HttpReply hear_heartbeat(Hub *hub, const HttpRequest *request) {
    ServerCall call = server_call_of(hub, request);
    return take_heartbeat(hub, &call);
}

static void give_reply(void *exchange, HttpReply reply) {
    http_give_reply(exchange, reply);
}

static HttpReply hear_report(Hub *hub, const HttpRequest *request) {
    ServerCall call = server_call_of(hub, request);
    take_report(hub, &call, give_reply, http_reply_later(request));
    return (HttpReply){0};
}

static HttpReply send_page(Hub *hub, const HttpRequest *request) {
    if (!hub->config->web_enabled) {
        return page_refusal(HTTP_NOT_FOUND, "This hub has no page. Give its address to the game.");
    }
    char url[URL_SIZE];
    bool has_url = visitor_page_url(request, hub->config, url);
    return page_reply(
        request, (PageWords){hub->config->game.name, has_url ? url : hub->url, .is_hub = true});
}

static const struct {
    const char *method, *path;
    HttpReply (*handle)(Hub *hub, const HttpRequest *request);
} ROUTES[] = {
    {"POST", "/v1/play", play},
    {"POST", "/v1/heartbeat", hear_heartbeat},
    {"POST", "/v1/report", hear_report},
    {"GET", "/v1/servers", list_servers},
    {"GET", "/v1/leaderboard", show_leaderboard},
    {"GET", "/connect", describe_connection},
    {"GET", "/ws", open_relay},
    {"GET", NULL, send_page},
};

static HttpReply route(void *hub, const HttpRequest *request) {
    size_t i = 0;
    while (ROUTES[i].path != NULL && strcmp(ROUTES[i].path, request->path) != 0) {
        i++;
    }
    if (http_has_method(request, ROUTES[i].method)) {
        return ROUTES[i].handle(hub, request);
    }
    return ROUTES[i].path != NULL ? json_refuse_method(ROUTES[i].path, ROUTES[i].method)
                                  : json_refusal(HTTP_NOT_FOUND, NO_SUCH_ROUTE);
}

static uint32_t body_max(void *hub, const HttpRequest *request) {
    return http_has_token(request, ((Hub *)hub)->token) ? MEMBER_BODY_MAX : HTTP_BODY_MAX;
}

HttpServer *public_routes_open(Hub *hub, Error *error) {
    return http_server_create(&hub->loop,
                              &(HttpServerDef){.purpose = "the hub",
                                               .address = config_web_address(hub->config),
                                               .port = (uint16_t)hub->config->port,
                                               .connections_max = CONNECTIONS_MAX,
                                               .handler = route,
                                               .context = hub,
                                               .never_rests = true,
                                               .body_max = body_max},
                              error);
}
