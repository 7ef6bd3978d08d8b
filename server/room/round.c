#include "server/room/round.h"

#include <stdlib.h>

#include "base/memory.h"
#include "server/room/announce.h"
#include "server/room/ballot.h"
#include "server/room/camera.h"
#include "server/room/leavers.h"
#include "server/room/lobby.h"
#include "server/room/member.h"
#include "server/room/ranking.h"
#include "server/room/seating.h"

/* Long enough for the last person out to see how they died. */
enum { UNATTENDED_TICKS_MAX = 4 * TICKS_PER_SECOND };

/* A world is allocated at once, but its members, snapshots and replay grow during play. */
enum { SPARE_BYTES = 4 << 20, SPARE_BYTES_PER_SEAT = 8 << 10 };

bool round_has_memory(const World *world) {
    return memory_can_spare(SPARE_BYTES +
                            (size_t)rules_seats(world_rules(world)) * SPARE_BYTES_PER_SEAT);
}

void round_begin_recording(Room *room, uint64_t seed) {
    const RoomHooks *hooks = &room->hooks;
    RecorderDef def = {.title = room->name, .seed = seed};
    if (!room->terms.record || hooks->open_replay == NULL ||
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

void round_clear(Room *room) {
    finish_recording(room);
    if (room->script != NULL) {
        scripted_match_destroy(room->script);
        room->script = NULL;
    } else {
        world_destroy(room->world);
    }
    interest_destroy(room->interest);
    free(room->seats);
    free(room->results);
    room->results = NULL;
    room->result_count = room->leaver_count = room->command_count = room->unattended_ticks = 0;
}

static void set_world(Room *room, World *world) {
    room->world = world;
    room->rules = *world_rules(world);
    room->motion = motion_from_rules(&room->rules);
    room->interest = interest_create(&room->rules);
    room->seat_count = rules_seats(&room->rules);
    room->seats = memory_new(room->seat_count, sizeof(Member *));
    room->round_number++;
    room->over = false;
    room->seating_changed = true;
}

void round_adopt_world(Room *room, World *world) {
    set_world(room, world);
    room->rounds_begun++;
    if (room->hooks.round_started != NULL) {
        room->hooks.round_started(room->hooks.context, room->name, &room->rules);
    }
}

bool room_start_round(Room *room, const Rules *rules) {
    bool is_warm_up = lobby_comes_next(room);
    WorldDef def = {.rules = is_warm_up ? lobby_warm_up_rules(room, rules) : *rules,
                    .seed = random_u64(&room->random)};
    World *world = world_create(&def);
    if (world == NULL || !round_has_memory(world)) {
        world_destroy(world);
        return false;
    }
    round_clear(room);
    budget_begin_round(&room->budget);
    if (is_warm_up) {
        set_world(room, world);
    } else {
        round_adopt_world(room, world);
        round_begin_recording(room, def.seed);
    }
    ballot_close(room);
    lobby_note_round_start(room, rules, is_warm_up);
    seating_renew_bots(room);
    for (uint32_t i = 0; i < room->member_count; i++) {
        Member *member = room->members[i];
        member->seat = member->camera.watched = SEAT_NONE;
        if (member_is_connected(member)) {
            snapshot_encoder_forget(member->recipient.encoder);
            announce_round(member);
        }
    }
    return true;
}

bool room_awaits_round(const Room *room, Tick tick) {
    return (room->over && tick_since(tick, room->next_round_at) >= 0) || lobby_is_due(room, tick);
}

void round_report(const Room *room) {
    const RoomHooks *hooks = &room->hooks;
    RoundResult result = {.room = room->name,
                          .rules = &room->rules,
                          .round = room_round(room),
                          .players = room->results,
                          .player_count = room->result_count,
                          .unranked = !room->terms.ranked};
    PlayerResult *leavers = leavers_results(room, &result.leaver_count);
    result.leavers = leavers;
    if (hooks->round_ended != NULL && !room_warms_up(room) &&
        (room->over || result.leaver_count > 0)) {
        hooks->round_ended(hooks->context, &result);
    }
    free(leavers);
}

void room_end_round(Room *room) {
    room->over = true;
    room->next_round_at = room->tick + room->policy->results_seconds * TICKS_PER_SECOND;
    room->counters->rounds[room->rules.mode]++;
    finish_recording(room);
    ranking_make_results(room);
    lobby_note_results(room);
    ballot_open(room);
    for (uint32_t i = 0; i < room->member_count; i++) {
        if (member_is_connected(room->members[i])) {
            announce_results(room->members[i]);
        }
    }
    round_report(room);
}

static void handle_events(Room *room, Events events) {
    for (uint32_t i = 0; i < events.count; i++) {
        const Event *event = &events.items[i];
        Member *member = event->seat < room->seat_count ? room->seats[event->seat] : NULL;
        if (member != NULL && event->type == EVENT_SPAWN) {
            member->has_steered = false;
        } else if (member != NULL && event->type == EVENT_DEATH) {
            camera_linger(room, member->seat);
            announce_death(member, event, events_bounty_on(events, event->seat));
        }
    }
}

/* Nobody should have to watch bots play out a round that no person can rejoin. */
static bool only_bots_are_left(const Room *room) {
    if (rules_mode(&room->rules)->respawns || room->people_wanting_seats == 0) {
        return false;
    }
    for (uint32_t i = 0; i < room->member_count; i++) {
        if (!room->members[i]->info.is_bot && member_is_in_the_running(room->members[i])) {
            return false;
        }
    }
    return true;
}

static void queue_script(Room *room) {
    Step plan = scripted_match_plan(room->script, 1);
    for (uint32_t i = 0; i < plan.command_count; i++) {
        room_queue_command(room, plan.commands[i]);
    }
}

void round_step(Room *room) {
    const RoomHooks *hooks = &room->hooks;
    if (room->script != NULL) {
        queue_script(room);
    }
    Events events = world_step(room->world, room->commands, room->command_count);
    if (room->recorder != NULL) {
        recorder_add_tick(room->recorder, room->world, room->commands, room->command_count, events);
    }
    room->command_count = 0;
    if (hooks->stepped != NULL) {
        hooks->stepped(hooks->context, room->name, room->tick, room->world, events);
    }
    handle_events(room, events);
    room->unattended_ticks = only_bots_are_left(room) ? room->unattended_ticks + 1 : 0;
    if (!room_warms_up(room) && (world_round(room->world).phase == ROUND_OVER ||
                                 room->unattended_ticks > UNATTENDED_TICKS_MAX)) {
        room_end_round(room);
    }
}
