#include "server/core/load.h"

/* Of a tick's 16.7 ms, this much is for the rooms. The rest is for the links. */
#define ROOMS_ALLOWANCE MILLISECONDS(10)

/* As often as the host measures. */
#define REVIEW_INTERVAL MILLISECONDS(500)

/* Longer than another process's burst of a second, with the catching up that follows it. Reviews
   are counted and not time, so that a freeze of any length is one. */
enum { SPIKE_REVIEWS_MAX = 5 };

enum { CALM_REVIEWS = 6, OVERLOADED_PERCENT = 90, AIMED_PERCENT = 85, SHARING_PASSES = 4 };

/* The snapshots that are sent at a step of overload, in sixths of one group's usual number. */
static uint32_t snapshots_sent(uint32_t overload) {
    uint32_t halved = min_u32(overload, OVERLOAD_GROUPS);
    return 6 * OVERLOAD_GROUPS - 3 * halved - (overload - halved);
}

/* The least shedding that would bring the load to the aim, if snapshots were all of it. They are
   not, so this never goes too far in either direction, and the next review goes on from there. */
static uint32_t overload_for(uint32_t percent, uint32_t current) {
    uint32_t overload = 0;
    while (overload < OVERLOAD_MAX && (uint64_t)percent * snapshots_sent(overload) >
                                          (uint64_t)AIMED_PERCENT * snapshots_sent(current)) {
        overload++;
    }
    return overload;
}

static void set_overload(Server *server, uint32_t overload) {
    if ((overload > 0) != (server->policy.overload > 0)) {
        NoticeType type = overload > 0 ? NOTICE_OVERLOADED : NOTICE_RECOVERED;
        server_notify_of_room(server, type, "", "");
    }
    server->policy.overload = overload;
}

void server_report_load(Server *server, uint32_t percent) {
    server->load_percent = percent;
}

static void review_shedding(Server *server) {
    uint32_t current = server->policy.overload;
    uint32_t fitting = overload_for(server->load_percent, current);
    bool high = server->load_percent >= OVERLOADED_PERCENT;
    server->high_reviews = high ? server->high_reviews + 1 : 0;
    server->calm_reviews = high ? 0 : server->calm_reviews + 1;
    if (high ? current > 0 || server->high_reviews > SPIKE_REVIEWS_MAX : fitting < current) {
        set_overload(server, fitting);
    } else if (current > 0 && server->calm_reviews > CALM_REVIEWS) {
        /* Close to the limit, only trying a step less can show whether it fits. */
        set_overload(server, current - 1);
    }
}

/* The cost to which the costliest rooms must come down, if the others keep what they use. */
static Microseconds fair_share(const Server *server, Microseconds allowance) {
    Microseconds share = allowance / server->room_count;
    for (int pass = 0; pass < SHARING_PASSES; pass++) {
        Microseconds left = allowance;
        uint32_t costly = 0;
        for (uint32_t i = 0; i < server->room_count; i++) {
            Microseconds cost = room_cost(server->rooms[i].room);
            left -= cost <= share ? cost : 0;
            costly += cost > share;
        }
        share = costly > 0 ? left / costly : share;
    }
    return share;
}

/* Under overload the rooms' part shrinks with the snapshots, so that bots give way to people. */
static void share_out_tick(Server *server) {
    Microseconds allowance =
        ROOMS_ALLOWANCE * snapshots_sent(server->policy.overload) / snapshots_sent(0);
    Microseconds unused = allowance;
    for (uint32_t i = 0; i < server->room_count; i++) {
        unused = time_since(unused, room_cost(server->rooms[i].room));
    }
    Microseconds share = fair_share(server, allowance);
    for (uint32_t i = 0; i < server->room_count; i++) {
        Room *room = server->rooms[i].room;
        Microseconds with_unused = unused > 0 ? room_cost(room) + unused : 0;
        room_allow(room, with_unused > share ? with_unused : share);
    }
}

void load_update(Server *server) {
    if (server->room_count == 0) {
        return;
    }
    if (time_since(server->now, server->load_reviewed_at) >= REVIEW_INTERVAL) {
        server->load_reviewed_at = server->now;
        review_shedding(server);
    }
    share_out_tick(server);
}

void load_forget(Server *server) {
    server->load_percent = server->high_reviews = 0;
    set_overload(server, 0);
}
