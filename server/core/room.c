#include "server/core/room.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "server/core/announce.h"
#include "server/core/camera.h"
#include "server/core/member.h"
#include "server/core/notice.h"
#include "server/core/pilot.h"
#include "server/core/ranking.h"
#include "server/core/seating.h"
#include "server/core/viewer.h"

enum {
    /* A client keeps trying for 30 s, and may have noticed the loss later than the server. */
    SEAT_HELD_SECONDS = 35,

    MEMBERS_FETCHED_AHEAD = 3,

    /* Long enough for the last person out to see how they died. */
    UNATTENDED_TICKS_MAX = 4 * TICKS_PER_SECOND,
};

const RoomSettings *room_settings(const Server *server, const char *name) {
    for (uint32_t i = 0; i < server->settings.room_count; i++) {
        if (text_equal_folded(server->settings.rooms[i].name, name)) {
            return &server->settings.rooms[i];
        }
    }
    return NULL;
}

Room *room_find(const Server *server, const char *name) {
    for (uint32_t i = 0; i < server->room_count; i++) {
        if (text_equal_folded(server->rooms[i]->name, name)) {
            return server->rooms[i];
        }
    }
    return NULL;
}

ViewRound room_round(const Room *room) {
    ViewRound round = world_round(room->world);
    round.phase = room->over ? ROUND_OVER : ROUND_PLAYING;
    return round;
}

void room_begin_recording(Room *room, uint64_t seed) {
    const ServerHooks *hooks = &room->server->hooks;
    RecorderDef def = {.title = room->name, .seed = seed};
    if (!room->server->settings.record || hooks->open_replay == NULL ||
        !hooks->open_replay(hooks->context, room->name, &def.sink)) {
        return;
    }
    PlayerInfo *players = memory_new(room->seat_count, sizeof(PlayerInfo));
    for (uint32_t seat = 0; seat < room->seat_count; seat++) {
        if (room->seats[seat] != NULL) {
            players[def.player_count++] = room->seats[seat]->info;
        }
    }
    def.players = players;
    room->recorder = recorder_create(&def, room->world);
    free(players);
}

static void finish_recording(Room *room) {
    if (room->recorder != NULL) {
        recorder_finish(room->recorder, room->world);
        room->recorder = NULL;
    }
}

static void clear_round(Room *room) {
    finish_recording(room);
    world_destroy(room->world);
    interest_destroy(room->interest);
    free(room->seats);
    free(room->results);
    room->results = NULL;
    room->result_count = room->leaver_count = room->command_count = room->unattended_ticks = 0;
}

static void adopt_world(Room *room, World *world) {
    room->world = world;
    room->rules = *world_rules(world);
    room->motion = motion_from_rules(&room->rules);
    room->interest = interest_create(&room->rules);
    room->seat_count = rules_seats(&room->rules);
    room->seats = memory_new(room->seat_count, sizeof(Member *));
    room->round_number++;
    room->over = false;
    room->seating_changed = true;
    notice_round_started(room);
}

static void start_round(Room *room, const Rules *rules) {
    WorldDef def = {.rules = *rules, .seed = random_u64(&room->server->random)};
    World *world = world_create(&def);
    CHECK(world != NULL);
    adopt_world(room, world);
    room_begin_recording(room, def.seed);
    for (uint32_t i = 0; i < room->member_count; i++) {
        Member *member = room->members[i];
        member->seat = member->camera.watched = SEAT_NONE;
        if (member->session != NULL) {
            snapshot_encoder_forget(member->session->encoder);
            announce_round(member);
        }
    }
}

static void name_quick_room(Room *room) {
    uint32_t number = 0;
    do {
        snprintf(room->name, sizeof room->name, "quick-%u", ++number);
    } while (room_find(room->server, room->name) || room_settings(room->server, room->name));
}

Room *room_open(Server *server, const RoomSettings *settings, World *world) {
    Room *room = memory_new(1, sizeof(Room));
    room->server = server;
    room->quick_play = settings == NULL;
    if (room->quick_play) {
        name_quick_room(room);
    } else {
        text_copy(room->name, sizeof room->name, settings->name);
    }
    server->rooms = memory_reserve(server->rooms, &server->room_capacity, server->room_count + 1,
                                   sizeof(Room *));
    server->rooms[server->room_count++] = room;
    if (world != NULL) {
        adopt_world(room, world);
    } else {
        start_round(room, room->quick_play ? &server->settings.rules : &settings->rules);
    }
    return room;
}

void room_dismiss_all(Room *room, Rs__Farewell__Reason reason, const char *text) {
    room->closing = true;
    while (room->member_count > 0) {
        member_dismiss(room->members[room->member_count - 1], reason, text);
    }
}

static void report_results(const Room *room) {
    const ServerHooks *hooks = &room->server->hooks;
    RoundResult result = {room->name,         &room->rules,  room_round(room),  room->results,
                          room->result_count, room->leavers, room->leaver_count};
    if (hooks->round_ended != NULL) {
        hooks->round_ended(hooks->context, &result);
    }
}

static void destroy(Room *room) {
    room_dismiss_all(room, RS__FAREWELL__REASON__OTHER, "");
    if (!room->over && room->leaver_count > 0) {
        report_results(room);
    }
    clear_round(room);
    free(room->leavers);
    free(room->members);
    free(room->due);
    free(room->commands);
    free(room);
}

void room_close_empty(Server *server) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < server->room_count; i++) {
        if (server->rooms[i]->people > 0) {
            server->rooms[kept++] = server->rooms[i];
        } else {
            destroy(server->rooms[i]);
        }
    }
    server->room_count = kept;
}

void room_end_round(Room *room) {
    Server *server = room->server;
    room->over = true;
    room->next_round_at = server->tick + server->settings.results_seconds * TICKS_PER_SECOND;
    server->counters.rounds++;
    finish_recording(room);
    ranking_make_results(room);
    for (uint32_t i = 0; i < room->member_count; i++) {
        if (room->members[i]->session != NULL) {
            announce_results(room->members[i]);
        }
    }
    report_results(room);
}

static void follow_with_next_round(Room *room) {
    const Server *server = room->server;
    const RoomSettings *named = room->quick_play ? NULL : room_settings(server, room->name);
    if (server->draining) {
        room_dismiss_all(room, RS__FAREWELL__REASON__SHUTTING_DOWN, DRAINED_TEXT);
    } else if (!room->quick_play && named == NULL) {
        room_dismiss_all(room, RS__FAREWELL__REASON__NO_SUCH_ROOM, "This room has been closed.");
    } else {
        clear_round(room);
        start_round(room, room->quick_play ? &server->settings.rules : &named->rules);
    }
}

static void release_lapsed_seats(Room *room) {
    for (uint32_t i = room->member_count; i-- > 0;) {
        Member *member = room->members[i];
        if (!member->info.is_bot && member->session == NULL &&
            time_since(room->server->now, member->lost_at) > SECONDS(SEAT_HELD_SECONDS)) {
            member_remove(member, "did not come back");
        }
    }
}

static void handle_events(Room *room, Events events) {
    for (uint32_t i = 0; i < events.count; i++) {
        const Event *event = &events.items[i];
        Member *member = event->seat < room->seat_count ? room->seats[event->seat] : NULL;
        if (member != NULL && event->type == EVENT_SPAWN) {
            member->has_steered = false;
        } else if (member != NULL && event->type == EVENT_DEATH) {
            camera_linger(room, member->seat);
            announce_death(member, event);
        }
    }
}

/* Nobody should have to watch bots play out a round that no person can rejoin. */
static bool only_bots_are_left(const Room *room) {
    if (room->rules.mode == MODE_HUNT || room->people_wanting_seats == 0) {
        return false;
    }
    for (uint32_t i = 0; i < room->member_count; i++) {
        ViewSelf self = member_self(room->members[i]);
        if (!room->members[i]->info.is_bot && (self.snake != 0 || self.respawn_ticks > 0)) {
            return false;
        }
    }
    return true;
}

static void step(Room *room) {
    const ServerHooks *hooks = &room->server->hooks;
    Events events = world_step(room->world, room->commands, room->command_count);
    if (room->recorder != NULL) {
        recorder_add_tick(room->recorder, room->world, room->commands, room->command_count, events);
    }
    room->command_count = 0;
    if (hooks->stepped != NULL) {
        hooks->stepped(hooks->context, room->server->tick, room->world, events);
    }
    handle_events(room, events);
    room->unattended_ticks = only_bots_are_left(room) ? room->unattended_ticks + 1 : 0;
    if (world_round(room->world).phase == ROUND_OVER ||
        room->unattended_ticks > UNATTENDED_TICKS_MAX) {
        room_end_round(room);
    }
}

void room_tick(Room *room) {
    const Server *server = room->server;
    if (server->tick % TICKS_PER_SECOND == 0) {
        release_lapsed_seats(room);
    }
    if (room->over && !server->single_round && tick_since(server->tick, room->next_round_at) >= 0) {
        follow_with_next_round(room);
    }
    if (room->people == 0) {
        return;
    }
    if (room->seating_changed && !room->over) {
        seating_update(room);
    }
    for (uint32_t i = 0; i < room->member_count; i++) {
        if (i + MEMBERS_FETCHED_AHEAD < room->member_count) {
            memory_prefetch(room->members[i + MEMBERS_FETCHED_AHEAD], offsetof(Member, bot));
        }
        pilot_steer(room->members[i]);
    }
    if (!room->over) {
        step(room);
    }
    viewer_send_due(room);
}
