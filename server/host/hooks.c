#include "server/host/hooks.h"

#include <string.h>
#include <time.h>

#include "base/check.h"
#include "base/text.h"
#include "server/host/admin/sanctions.h"
#include "server/host/log.h"
#include "server/host/loop.h"
#include "server/host/member/membership.h"
#include "server/host/status_query.h"
#include "server/host/web/site.h"

static void send_packet(void *context, PeerId peer, Channel channel, const uint8_t *packet,
                        size_t size) {
    Host *host = context;
    peer_table_send(host->peers, peer, channel, packet, size);
}

static void close_peer(void *context, PeerId peer) {
    Host *host = context;
    peer_table_close(host->peers, peer);
}

static const char *notice_message(NoticeType type) {
    switch (type) {
    case NOTICE_JOINED:
        return "joined";
    case NOTICE_RESUMED:
        return "resumed";
    case NOTICE_LOST:
        return "connection lost";
    case NOTICE_LEFT:
        return "left";
    case NOTICE_REFUSED:
        return "refused";
    case NOTICE_MOVED:
        return "moved";
    case NOTICE_CHAT:
        return "chat";
    case NOTICE_ROUND_STARTED:
        return "round started";
    case NOTICE_FEWER_BOTS:
        return "a room is over its budget, and seats fewer bots";
    case NOTICE_ROOM_SLOWED:
        return "a room is over its budget, and runs slower";
    case NOTICE_NO_MEMORY:
        return "there is not enough memory for a room's round";
    case NOTICE_OVERLOADED:
        return "overloaded: sending fewer snapshots and refusing newcomers";
    case NOTICE_RECOVERED:
        return "no longer overloaded";
    }
    return "notice";
}

static LogLevel notice_level(NoticeType type) {
    bool is_trouble = type == NOTICE_FEWER_BOTS || type == NOTICE_ROOM_SLOWED ||
                      type == NOTICE_NO_MEMORY || type == NOTICE_OVERLOADED;
    return is_trouble ? LOG_WARNING : LOG_INFO;
}

static const char *notice_text_key(NoticeType type) {
    if (type == NOTICE_ROUND_STARTED) {
        return "mode";
    }
    return type == NOTICE_CHAT ? "text" : "reason";
}

static void log_notice(const Notice *notice) {
    char address[ADDRESS_TEXT_SIZE];
    char identity[FINGERPRINT_TEXT_SIZE];
    const LogField all[] = {
        {"room", .text = notice->room},
        {"name", .text = notice->name},
        {"player", .number = notice->player},
        {"address", .text = peer_address_format(notice->address, address)},
        {notice_text_key(notice->type), .text = notice->text},
        {"identity",
         .text = notice->identity != NULL ? key_fingerprint(notice->identity, identity) : ""},
    };
    LogField known[COUNT_OF(all)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (all[i].text != NULL ? all[i].text[0] != '\0' : all[i].number != 0) {
            known[count++] = all[i];
        }
    }
    log_write(notice_level(notice->type), notice_message(notice->type), known, count);
}

/* Whoever the whitelist turns away is remembered too, so that they can be let in by name. */
static bool is_visit(const Notice *notice) {
    return notice->type == NOTICE_JOINED || notice->type == NOTICE_RESUMED ||
           notice->type == NOTICE_LEFT ||
           (notice->type == NOTICE_REFUSED &&
            notice->refusal == RS__FAREWELL__REASON__NOT_WHITELISTED);
}

static void take_notice(void *context, const Notice *notice) {
    Host *host = context;
    log_notice(notice);
    if (!is_visit(notice)) {
        return;
    }
    Listing visit = {.created_at = time(NULL)};
    key_fingerprint(notice->identity, visit.target);
    text_copy(visit.name, sizeof visit.name, notice->name);
    peer_address_format(notice->address, visit.note);
    membership_note_visit(host->membership, &visit);
    if (host->config->seen_days > 0) {
        store_put(host->data.store, LIST_SEEN, &visit);
    }
}

static void save_round(void *context, const RoundResult *result) {
    Host *host = context;
    LOG(LOG_INFO, "round ended", {"room", .text = result->room},
        {"winner", .text = result->player_count > 0 ? result->players[0].info.name : ""});
    int64_t now = time(NULL);
    membership_report_round(host->membership, result, now);
    store_save_round(host->data.store, result, now, config_rounds_since(host->config, now));
}

static const Listing *find_in(const Host *host, ListKind kind, const PublicKey *identity,
                              PeerAddress address) {
    return listings_find(store_listings(host->data.store, kind), identity, address, time(NULL));
}

static const char *find_ban(void *host, const PublicKey *identity, PeerAddress address) {
    const Listing *ban = find_in(host, LIST_BANS, identity, address);
    return ban != NULL ? ban->note : NULL;
}

static Rights find_rights(void *host, const PublicKey *identity, PeerAddress address) {
    const Listing *role = find_in(host, LIST_ROLES, identity, address);
    const Listing *mute = find_in(host, LIST_MUTES, identity, address);
    Rights rights = {.role = role != NULL ? role_of_name(role->note) : ROLE_NONE,
                     .muted = mute != NULL};
    if (mute != NULL && mute->expires_at != 0) {
        rights.muted_seconds = max_u32((uint32_t)(mute->expires_at - time(NULL)), 1);
    }
    return rights;
}

static bool take_sanction(void *context, const Sanction *sanction) {
    return sanctions_take_from_moderator(((Host *)context)->data.store, sanction);
}

/* A browser that is sent to a hub that is down cannot come back, so nobody is. */
static const char *hub_link(void *host) {
    const Membership *membership = ((Host *)host)->membership;
    return membership_status(membership).is_in_trouble ? "" : membership_link(membership);
}

/* A hub's link still leads to the party after it has moved to another server. */
static void write_party_link(void *context, const char *code, char link[PARTY_LINK_SIZE]) {
    const Host *host = context;
    char url[URL_SIZE];
    text_copy(url, sizeof url, hub_link(context));
    bool has_page = url[0] != '\0' || (host->site != NULL && site_link(host->site, url));
    snprintf(link, PARTY_LINK_SIZE, "%s%s?party=%s", has_page ? url : host->invite,
             has_page ? "play" : "", code);
}

static bool spend_ticket(void *host, const char *ticket, const char *party) {
    return membership_spend_ticket(((Host *)host)->membership, ticket, party);
}

static bool take_party_code(void *host, char code[PARTY_CODE_SIZE]) {
    return membership_take_party_code(((Host *)host)->membership, code);
}

static uint32_t copy_leaderboard(void *context, uint32_t edition, Mode mode,
                                 LeaderboardEntry *entries) {
    Host *host = context;
    const Leaderboard *shared = membership_leaderboard(host->membership, edition, mode);
    Leaderboard board =
        shared != NULL ? *shared : store_leaderboard(host->data.store, edition, mode);
    memcpy(entries, board.entries, board.count * sizeof *entries);
    return board.count;
}

static bool open_replay(void *context, const char *room, ReplaySink *sink) {
    Host *host = context;
    if (host->replays == NULL) {
        return false;
    }
    *sink = replay_folder_begin(host->replays, room);
    return true;
}

/* Not the wall's time, by which a room would be blamed when another process takes the core. */
static Microseconds work_clock(void *context) {
    (void)context;
    struct timespec used = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return SECONDS(used.tv_sec) + (Microseconds)used.tv_nsec / 1000;
}

ServerHooks host_server_hooks(Host *host) {
    return (ServerHooks){.context = host,
                         .send = send_packet,
                         .close = close_peer,
                         .notice = take_notice,
                         .round_ended = save_round,
                         .find_ban = find_ban,
                         .find_rights = find_rights,
                         .sanction = take_sanction,
                         .party_link = write_party_link,
                         .spend_ticket = spend_ticket,
                         .hub_link = hub_link,
                         .take_party_code = take_party_code,
                         .leaderboard = copy_leaderboard,
                         .open_replay = open_replay,
                         .work_clock = work_clock};
}

static void peer_connected(void *context, PeerId peer, PeerAddress address, Microseconds now) {
    Host *host = context;
    server_peer_connected(host->server, peer, address, now);
    host_wake(host);
}

static void peer_received(void *context, PeerId peer, Channel channel, const uint8_t *packet,
                          size_t size, Microseconds now) {
    Host *host = context;
    server_peer_received(host->server, peer, channel, packet, size, now);
}

static void peer_lost(void *context, PeerId peer, Microseconds now) {
    Host *host = context;
    server_peer_lost(host->server, peer, now);
}

static void answer_query(void *context, A2sKind question, A2sPacket *answer) {
    Host *host = context;
    status_query_answer(host->server, &host->config->game, question, answer);
}

PeerHooks host_peer_hooks(Host *host) {
    return (PeerHooks){host, peer_connected, peer_received, peer_lost};
}

QueryHook host_query_hook(Host *host) {
    return (QueryHook){host, answer_query};
}
