#include "server/room/room.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "proto/control/words.h"
#include "proto/skin_numbers.h"
#include "server/room/announce.h"
#include "server/room/ballot.h"
#include "server/room/lobby.h"
#include "server/room/member.h"
#include "server/room/pilot.h"
#include "server/room/round.h"
#include "server/room/saved_run.h"
#include "server/room/seating.h"
#include "server/room/snapshots.h"
#include "sim/inspect.h"

enum { MEMBERS_FETCHED_AHEAD = 3 };

#define PAIRED_COST_MAX MILLISECONDS(2)

static const Rate STRAIN_REPORTS = {SECONDS(30), 1};

static Room *new_room(const RoomDef *def) {
    Room *room = memory_new(1, sizeof(Room));
    text_copy(room->name, sizeof room->name, def->name);
    room->terms = def->terms;
    room->hooks = def->hooks;
    room->policy = def->policy;
    room->counters = def->counters;
    room->random = random_seeded(def->seed, 0);
    room->tick = def->tick;
    room->budget = budget_make(def->hooks.work_clock != NULL);
    return room;
}

Room *room_create(const RoomDef *def, const Rules *rules) {
    Room *room = new_room(def);
    lobby_init(room, def, rules);
    if (!room_start_round(room, rules)) {
        free(room);
        return NULL;
    }
    return room;
}

void room_set_terms(Room *room, const RoomTerms *terms) {
    room->terms = *terms;
    lobby_note_change(room);
}

Room *room_restore_run(const RoomDef *def, void *owner, const uint8_t *bytes, size_t size,
                       Error *error) {
    Room *room = new_room(def);
    if (!saved_run_load(room, owner, bytes, size, error)) {
        free(room);
        return NULL;
    }
    room->awaits_person = true;
    return room;
}

void room_destroy(Room *room) {
    room_begin_closing(room);
    while (room->member_count > 0) {
        room_leave(room->members[room->member_count - 1]);
    }
    if (!room->over) {
        round_report(room);
    }
    round_clear(room);
    series_free(&room->lobby.series);
    free(room->leavers);
    free(room->members);
    free(room->due);
    free(room->burrows);
    free(room->commands);
    free(room);
}

void room_begin_closing(Room *room) {
    room->closing = true;
}

static Microseconds work_clock(const Room *room) {
    return room->hooks.work_clock != NULL ? room->hooks.work_clock(room->hooks.context) : 0;
}

static void report_strain(Room *room, Strain strain) {
    if (room->hooks.strained != NULL &&
        limiter_take(&room->strain_reports[strain], STRAIN_REPORTS, room->now)) {
        room->hooks.strained(room->hooks.context, room, strain);
    }
}

static void rest(Room *room) {
    for (uint32_t i = 0; i < room->member_count; i++) {
        Angle unused;
        input_queue_take(&room->members[i]->inputs, room->tick, &unused);
    }
    room->ticks_rested++;
    room->counters->ticks_rested++;
    report_strain(room, STRAIN_SLOWED);
}

static void play(Room *room) {
    if (room->seating_changed && !room->over && room->script == NULL) {
        seating_update(room);
    }
    for (uint32_t i = 0; i < room->member_count; i++) {
        if (i + MEMBERS_FETCHED_AHEAD < room->member_count) {
            memory_prefetch(room->members[i + MEMBERS_FETCHED_AHEAD], offsetof(Member, bot));
        }
        pilot_steer(room->members[i]);
    }
    if (!room->over) {
        round_step(room);
    }
}

static void charge(Room *room, Microseconds play_cost, Microseconds whole_cost) {
    TickCost cost = {play_cost, whole_cost, room->member_count - room->people,
                     seating_bots_wanted(room), !room->seating_changed};
    if (budget_charge(&room->budget, cost)) {
        report_strain(room, STRAIN_FEWER_BOTS);
    }
    room->seating_changed |= min_u32(cost.bots_wanted, room->budget.bots_max) != cost.bots;
}

static void run_tick(Room *room, Tick tick, Microseconds now) {
    room->tick = tick;
    room->now = now;
    if (room->people == 0 || room->awaits_person) {
        return;
    }
    lobby_update(room);
    ballot_update(room);
    if (budget_rests(&room->budget)) {
        rest(room);
        return;
    }
    Microseconds began = work_clock(room);
    play(room);
    Microseconds played = work_clock(room);

    /* Somebody who came after this tick was put off may have had it from their last room, and
       their acknowledgement of that snapshot would be taken for this one's. */
    if (!room->owes_tick) {
        snapshots_send_due(room);
    }

    /* The results cost little, and say nothing of what the next round will. */
    if (room->hooks.work_clock != NULL && !room->over) {
        charge(room, played - began, work_clock(room) - began);
    }
}

/* A tick that nobody would be sent is run with the next. The second then finds the room in the
   processor's cache, and the inputs of the first have had longer to arrive. But nobody waits for a
   seat, a costly room would hold up others, and a last round may be saved or ended at any tick. */
static bool may_put_off(const Room *room, Tick tick) {
    return snapshots_wait_for_next(room, tick) && !room->over && !room->seating_changed &&
           !room->policy->last_round && room_cost(room) <= PAIRED_COST_MAX;
}

void room_tick(Room *room, Tick tick, Microseconds now) {
    if (room->owes_tick) {
        run_tick(room, tick - 1, now);
    }
    room->owes_tick = !room->owes_tick && may_put_off(room, tick);
    if (!room->owes_tick) {
        run_tick(room, tick, now);
    }
}

Microseconds room_cost(const Room *room) {
    return budget_cost(&room->budget);
}

void room_allow(Room *room, Microseconds allowance) {
    room->budget.allowance = allowance;
}

Member *room_join(Room *room, const MemberDef *def, Microseconds now) {
    PlayerInfo wish = {.id = def->id, .skin = skin_exists(def->skin - 1) ? (uint8_t)def->skin : 0};
    wish.is_guest_bot = def->is_guest_bot;
    words_clean_name(wish.name, def->name);
    Member *member = member_add(room, wish);
    member->owner = def->owner;
    member->household = def->household;
    member->joined_at = now;
    member->level = def->level > 0 ? (int32_t)min_u32(def->level - 1, LEVEL_MAX) : LEVEL_NEW;
    seating_want_seat(member, !def->spectate);
    announce_presence(member, true);
    return member;
}

static void seat_for_script(Member *member, Seat seat) {
    member->seat = seat;
    member->camera.centre = world_standing(member->room->world, seat).position;
    member->room->seats[seat] = member;
}

Room *room_create_scripted(const RoomDef *def, const MemberDef *person, const MatchScript *script,
                           Error *error) {
    ScriptRefusal refusal;
    ScriptedMatch *match = scripted_match_create(script, &refusal);
    if (match == NULL) {
        *error = refusal.error;
        return NULL;
    }
    Room *room = new_room(def);
    room->script = match;
    room->awaits_person = true;
    round_adopt_world(room, scripted_match_world(match));

    Cast cast = scripted_match_cast(match);
    MemberDef first = *person;
    first.id = cast.players[0].id;
    seat_for_script(room_join(room, &first, 0), 0);
    for (uint32_t seat = 1; seat < cast.player_count; seat++) {
        PlayerInfo wish = cast.players[seat];
        wish.is_bot = true;
        wish.skin = 0;
        seat_for_script(member_add(room, wish), (Seat)seat);
    }
    return room;
}

void room_leave(Member *member) {
    room_disconnect(member);
    seating_want_seat(member, false);
    if (!member->info.is_bot) {
        announce_presence(member, false);
    }
    member_remove(member);
}

Member *room_move(Member *member, Room *to, uint32_t turn, Microseconds now) {
    MemberDef def = {member->info.id,        member->info.name,
                     member->info.skin + 1U, !member->wants_seat,
                     member->owner,          (uint32_t)member->level + 1,
                     member->household,      member->info.is_guest_bot};
    Member *moved = room_join(to, &def, member->joined_at);
    moved->identity = member->identity;
    moved->idled_out = member->idled_out;
    moved->chat_limit = member->chat_limit;
    moved->round_shift = member->room->round_number + member->round_shift + 1 - to->round_number;
    const Recipient *recipient = &member->recipient;
    if (member_is_connected(member)) {
        room_connect(moved,
                     &(RecipientDef){recipient->to, member->identity, recipient->sees_lobby, turn},
                     now);
    }
    room_leave(member);
    return moved;
}

void room_connect(Member *member, const RecipientDef *def, Microseconds now) {
    Room *room = member->room;
    room_disconnect(member);
    member->recipient = (Recipient){
        .to = def->to,
        .turn = snapshots_choose_turn(room, def->turn),
        .encoder = snapshot_encoder_create(),
        .heard_at = now,
        .overview_due = room->tick,
        .sees_lobby = def->sees_lobby,
        .names_told = memory_new(NAME_BUCKETS, sizeof(PlayerId[NAMES_PER_BUCKET])),
    };
    room->recipients[member->recipient.turn % TICKS_PER_SNAPSHOT]++;
    member->identity = def->identity;
    member->inputs = (InputQueue){0};
    room->awaits_person = false;

    announce_role(member);
    announce_round(member);
    lobby_greet(member);
    if (room->over) {
        room->ballot.bulletin.changed = true;
        announce_results(member);
    }
}

void room_disconnect(Member *member) {
    member->room->recipients[member->recipient.turn % TICKS_PER_SNAPSHOT] -=
        member_is_connected(member);
    snapshot_encoder_destroy(member->recipient.encoder);
    free(member->recipient.names_told);
    member->recipient = (Recipient){0};
    lobby_note_change(member->room);
}

void room_say(Room *room, const char *line) {
    announce_chat_to_all(room, NULL, line);
}

const char *room_name(const Room *room) {
    return room->name;
}

RoomSummary room_summary(const Room *room) {
    bool waiting = room_warms_up(room);
    return (RoomSummary){
        .name = room->name,
        .rules = waiting ? &room->lobby.planned : &room->rules,
        .terms = &room->terms,
        .waiting = waiting,
        .people = room->people,
        .people_wanting_seats = room->people_wanting_seats,
        .seats = room->seat_count,
        .bots = room->member_count - room->people,
        .bots_withheld =
            seating_bots_wanted(room) - min_u32(seating_bots_wanted(room), room->budget.bots_max),
        .round_number = room->rounds_begun,
        .round = waiting ? (ViewRound){0} : room_round(room),
    };
}

Member *room_member_at(const Room *room, uint32_t index) {
    return index < room->member_count ? room->members[index] : NULL;
}

MemberStatus room_member_status(const Member *member) {
    return (MemberStatus){
        .info = &member->info,
        .owner = member->owner,
        .spectating = !member->info.is_bot && (!member->wants_seat || member->waiting),
        .idled_out = member->idled_out,
        .joined_at = member->joined_at,
        .standing = member_standing(member),
        .head = member_self(member).head,
        .target = member->seat != SEAT_NONE
                      ? world_inspect_snake(member->room->world, member->seat).target
                      : 0,
    };
}
