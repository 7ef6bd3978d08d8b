#include "client/link/seat_finder.h"

#include <sodium.h>
#include <stdlib.h>

#include "base/text.h"
#include "client/link/site_probe.h"

#define ASK_GAP MILLISECONDS(500)
#define LEADERS_START MILLISECONDS(700)
#define SILENCE_PATIENCE SECONDS(2)        /* enough for a hub to restart */
#define QUEUE_SILENCE_PATIENCE SECONDS(30) /* for one who was told to wait, and may look away */
#define SILENCE_PAUSE SECONDS(1)
#define BACKGROUND_PAUSE SECONDS(3)

enum { ASK_TIMEOUT_MS = 5000, SERVERS_TRIED_MAX = 4, RETRY_SECONDS_MAX = 60 };
enum { STATUS_OK = 200, STATUS_REFUSED = 400, STATUS_TROUBLE = 500, STATUS_WAIT = 503 };

void seat_finder_init(SeatFinder *finder, const Invite *invite, const WebSite *site,
                      ClientDef *def) {
    *finder = (SeatFinder){.site = *site, .is_probing = site->url[0] != '\0' && !site->is_hub};
    *(finder->is_probing ? &finder->guess : &finder->server) = *invite;
    def->server_fingerprint = finder->server.fingerprint;
    def->can_move = true;
    def->has_hub = site->is_hub;
    def->seeks_server = finder->server.host[0] == '\0';
}

static void hang_up(SeatFinder *finder) {
    fetch_release(finder->call);
    finder->call = NULL;
}

void seat_finder_release(SeatFinder *finder) {
    hang_up(finder);
}

static void end_search(SeatFinder *finder) {
    hang_up(finder);
    finder->is_searching = false;
    finder->news.text[0] = '\0';
}

static bool send_client(SeatFinder *finder, Client *client, const GrantedSeat *seat) {
    end_search(finder);
    finder->server = seat->invite;
    client_move(client, seat);
    return true;
}

static bool probe(SeatFinder *finder, Client *client) {
    if (finder->call == NULL) {
        finder->call = site_probe_start(finder->site.url);
    }
    SiteDescription found;
    ProbeState state =
        site_probe_poll(finder->call, finder->site.url, &found, &finder->probe_failure);
    if (state == PROBE_PENDING) {
        return false;
    }
    hang_up(finder);
    finder->is_probing = false;
    if (state == PROBE_ANSWERED && found.is_hub) {
        finder->site.is_hub = true;
        text_copy(finder->hub_name, sizeof finder->hub_name, found.name);
        return false;
    }
    return send_client(
        finder, client,
        &(GrantedSeat){.invite = state == PROBE_ANSWERED ? found.invite : finder->guess});
}

static void give_up(SeatFinder *finder, Client *client, const char *why, Microseconds now) {
    client_stop_seeking(client, why);
    end_search(finder);
    finder->ask_at = now + BACKGROUND_PAUSE; /* in case it now waits for a restart */
    finder->servers_tried = 0;
}

/* The hub that led here is known to be within reach, which the one in a farewell may not be. */
static void begin_search(SeatFinder *finder, ClientSearch search, Microseconds now) {
    if (!finder->site.is_hub) {
        finder->site.is_hub = true;
        text_copy(finder->site.url, sizeof finder->site.url, search.hub);
    }
    finder->servers_tried -= search.came_too_soon && finder->servers_tried > 0;
    Microseconds pause = search.follows_leader || search.came_too_soon
                             ? LEADERS_START
                             : finder->servers_tried * ASK_GAP;
    finder->ask_at = finder->ask_at > now + pause ? finder->ask_at : now + pause;
    finder->began_at = finder->heard_at = finder->ask_at;
    finder->is_searching = true;
}

static void ask(SeatFinder *finder, const Client *client, Microseconds now) {
    ClientDestination to = client_destination(client);
    char *wish = seat_request_write(to.party, to.opens_party,
                                    finder->server.host[0] != '\0' ? &finder->server : NULL,
                                    finder->is_browser);
    finder->call =
        fetch_start(&(FetchDef){finder->site.url, "v1/play", wish, ASK_TIMEOUT_MS, HUB_ANSWER_MAX});
    finder->ask_at = now + ASK_GAP;
    free(wish);
}

/* Those who were turned away together come back spread out. */
static void wait_for_seat(SeatFinder *finder, Client *client, uint32_t seconds, Microseconds now) {
    Microseconds pause = SECONDS(min_u32(max_u32(seconds, 1), RETRY_SECONDS_MAX));
    finder->ask_at = finder->heard_at = now + pause + randombytes_uniform((uint32_t)pause / 4);
    if (finder->patience > 0 && now + pause > finder->began_at + finder->patience) {
        give_up(finder, client, finder->news.text, now);
    }
}

/* What a server has said is more use to the player than that the hub is down as well. */
static void bear_silence(SeatFinder *finder, Client *client, const FetchReply *reply,
                         Microseconds now) {
    finder->ask_at = now + SILENCE_PAUSE;
    bool is_queuing = finder->news.text[0] != '\0' && finder->patience == 0;
    if (now >= finder->heard_at + (is_queuing ? QUEUE_SILENCE_PATIENCE : SILENCE_PATIENCE)) {
        Error why = site_explain_reply(reply, finder->site.url, "seat");
        give_up(finder, client, finder->server.host[0] == '\0' ? why.text : NULL, now);
    }
}

static bool take_reply(SeatFinder *finder, Client *client, const FetchReply *reply,
                       Microseconds now) {
    GrantedSeat seat;
    if (reply->status == STATUS_OK && granted_seat_read(reply->body, &seat)) {
        finder->servers_tried++;
        return send_client(finder, client, &seat);
    }
    Error sentence;
    bool is_refusal = reply->status >= STATUS_REFUSED && hub_refusal_read(reply->body, &sentence);
    if (is_refusal && reply->status == STATUS_WAIT) {
        finder->news = sentence;
        wait_for_seat(finder, client, reply->retry_after_seconds, now);
    } else if (is_refusal && reply->status < STATUS_TROUBLE) {
        give_up(finder, client, sentence.text, now);
    } else {
        bear_silence(finder, client, reply, now);
    }
    hang_up(finder);
    return false;
}

bool seat_finder_update(SeatFinder *finder, Client *client, Microseconds now) {
    ClientSearch search = client_search(client);
    if (!search.is_wanted) {
        end_search(finder);
        finder->servers_tried = client_state(client) == CLIENT_PLAYING ? 0 : finder->servers_tried;
        return false;
    }
    if (finder->is_probing) {
        return probe(finder, client);
    }
    if (!finder->is_searching) {
        begin_search(finder, search, now);
    }
    if (finder->servers_tried >= SERVERS_TRIED_MAX) {
        give_up(finder, client, NULL, now);
    } else if (finder->call == NULL && now >= finder->ask_at) {
        ask(finder, client, now);
    }
    const FetchReply *reply = finder->call != NULL ? fetch_poll(finder->call) : NULL;
    return reply != NULL && take_reply(finder, client, reply, now);
}

Error seat_finder_explain(const SeatFinder *finder, const Client *client) {
    ClientEnd end = client_end(client);
    bool guessed_wrong = finder->probe_failure.text[0] != '\0' && !finder->site.is_hub &&
                         end.reason == RS__FAREWELL__REASON__OTHER &&
                         client_counters(client).joins == 0;
    Error why;
    error_set(&why, "%s%s%s", guessed_wrong ? finder->probe_failure.text : "",
              guessed_wrong ? " " : "", end.text);
    return why;
}
