#include "server/core/rooms.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "server/core/people.h"

const RoomSettings *rooms_settings(const Server *server, const char *name) {
    for (uint32_t i = 0; i < server->settings.room_count; i++) {
        if (text_equal_folded(server->settings.rooms[i].name, name)) {
            return &server->settings.rooms[i];
        }
    }
    return NULL;
}

const char *rooms_password(const Server *server, const char *name) {
    const RoomSettings *named = rooms_settings(server, name);
    return named != NULL && named->password[0] != '\0' ? named->password
                                                       : server->settings.password;
}

const OpenRoom *rooms_find(const Server *server, const char *name) {
    for (uint32_t i = 0; i < server->room_count; i++) {
        if (text_equal_folded(room_name(server->rooms[i].room), name)) {
            return &server->rooms[i];
        }
    }
    return NULL;
}

void rooms_update_policy(Server *server) {
    RoomPolicy *policy = &server->policy;
    policy->idle_seconds = server->single_round ? 0 : server->settings.idle_seconds;
    policy->results_seconds = server->settings.results_seconds;
    policy->chat = server->settings.chat;
    policy->last_round = server->single_round || server->draining;
}

static PlayerId new_bot_id(void *server) {
    return people_new_id(server);
}

static void send_message(void *context, void *to, const Rs__ServerMessage *message) {
    (void)context;
    session_send(&((Caller *)to)->session, message);
}

static void send_snapshot(void *context, void *to, const SnapshotEncoder *encoder,
                          const uint8_t *bytes, size_t size) {
    const ServerHooks *hooks = &((Server *)context)->hooks;
    Session *session = &((Caller *)to)->session;
    if (hooks->encoded != NULL) {
        hooks->encoded(hooks->context, session->peer, snapshot_encoder_last(encoder));
    }
    session_send_snapshot(session, bytes, size);
}

static void note_chat(void *server, void *from, const char *line) {
    person_notify(server, ((Caller *)from)->person, NOTICE_CHAT, line);
}

static void notify_of_room(const Server *server, NoticeType type, const char *room,
                           const char *text) {
    server_notify(server, (Notice){.type = type, .room = room, .name = "", .text = text});
}

static void note_round_start(void *server, const char *room, const Rules *rules) {
    notify_of_room(server, NOTICE_ROUND_STARTED, room, mode_name((Mode)rules->mode));
}

static void report_round(void *context, const RoundResult *result) {
    const ServerHooks *hooks = &((Server *)context)->hooks;
    if (hooks->round_ended != NULL) {
        hooks->round_ended(hooks->context, result);
    }
}

static bool open_replay(void *context, const char *room, ReplaySink *sink) {
    const Server *server = context;
    return server->settings.record && server->hooks.open_replay != NULL &&
           server->hooks.open_replay(server->hooks.context, room, sink);
}

static void report_step(void *context, Tick tick, World *world, Events events) {
    const ServerHooks *hooks = &((Server *)context)->hooks;
    if (hooks->stepped != NULL) {
        hooks->stepped(hooks->context, tick, world, events);
    }
}

static Microseconds read_work_clock(void *context) {
    const ServerHooks *hooks = &((Server *)context)->hooks;
    return hooks->work_clock(hooks->context);
}

static void note_strain(void *server, const Room *room, Strain strain) {
    RoomSummary summary = room_summary(room);
    char text[SENTENCE_SIZE];
    snprintf(text, sizeof text, "a tick takes %u us with %u people and %u bots",
             (unsigned)room_cost(room), summary.people, summary.bots);
    notify_of_room(server, strain == STRAIN_SLOWED ? NOTICE_ROOM_SLOWED : NOTICE_FEWER_BOTS,
                   summary.name, text);
}

static RoomDef describe_room(Server *server, const char *name) {
    RoomDef def = {
        .name = name,
        .seed = server->next_room_seed,
        .tick = server->tick,
        .hooks = {server, new_bot_id, send_message, send_snapshot, note_chat, note_round_start,
                  report_round, open_replay, report_step,
                  server->hooks.work_clock != NULL ? read_work_clock : NULL, note_strain},
        .policy = &server->policy,
        .counters = &server->room_counters,
    };
    server->next_room_seed = random_mix(def.seed + 1);
    return def;
}

static const char *name_quick_room(const Server *server, char name[ROOM_NAME_SIZE]) {
    uint32_t number = 0;
    do {
        snprintf(name, ROOM_NAME_SIZE, "quick-%u", ++number);
    } while (rooms_find(server, name) || rooms_settings(server, name));
    return name;
}

static Room *add_room(Server *server, Room *room, bool quick_play) {
    server->rooms = memory_reserve(server->rooms, &server->room_capacity, server->room_count + 1,
                                   sizeof(OpenRoom));
    server->rooms[server->room_count++] = (OpenRoom){room, quick_play};
    return room;
}

Room *rooms_open(Server *server, const RoomSettings *settings) {
    char name[ROOM_NAME_SIZE];
    bool quick_play = settings == NULL;
    RoomDef def =
        describe_room(server, quick_play ? name_quick_room(server, name) : settings->name);
    const Rules *rules = quick_play ? &server->settings.rules : &settings->rules;
    Room *room = room_create(&def, rules);
    if (room == NULL) {
        notify_of_room(server, NOTICE_NO_MEMORY, def.name, "");
        return NULL;
    }
    return add_room(server, room, quick_play);
}

uint8_t *server_save_run(const Server *server, size_t *size) {
    return server->room_count == 1 ? room_save_run(server->rooms[0].room, size) : NULL;
}

/* Takes the person over, and keeps them for the first player who joins. */
static bool await_player(Server *server, Person *person) {
    if (person->room == NULL) {
        free(person);
        return false;
    }
    add_room(server, person->room, true);
    Member *member;
    for (uint32_t i = 0; (member = room_member_at(person->room, i)) != NULL; i++) {
        MemberStatus status = room_member_status(member);
        server->last_player_id = max_u32(server->last_player_id, status.info->id);
        person->member = status.owner == person ? member : person->member;
    }
    person_add(server, person);
    server->unclaimed = person;
    return true;
}

bool server_restore_run(Server *server, const uint8_t *bytes, size_t size, Error *error) {
    char name[ROOM_NAME_SIZE];
    RoomDef def = describe_room(server, name_quick_room(server, name));
    Person *person = memory_new(1, sizeof(Person));
    person->room = room_restore_run(&def, person, bytes, size, error);
    return await_player(server, person);
}

bool server_stage_script(Server *server, const MatchScript *script, const char *player,
                         uint32_t skin, Error *error) {
    char name[ROOM_NAME_SIZE];
    RoomDef def = describe_room(server, name_quick_room(server, name));
    Person *person = memory_new(1, sizeof(Person));
    MemberDef member = {.name = player, .skin = skin, .owner = person};
    person->room = room_create_scripted(&def, &member, script, error);
    return await_player(server, person);
}

void rooms_dismiss_all(Server *server, Room *room, Rs__Farewell__Reason reason, const char *text) {
    room_begin_closing(room);
    for (uint32_t i = server->person_count; i-- > 0;) {
        if (server->people[i]->room == room) {
            person_dismiss(server, server->people[i], reason, text);
        }
    }
}

void rooms_close_empty(Server *server) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < server->room_count; i++) {
        if (room_summary(server->rooms[i].room).people > 0) {
            server->rooms[kept++] = server->rooms[i];
        } else {
            room_destroy(server->rooms[i].room);
        }
    }
    server->room_count = kept;
}

/* A drain waits only for rounds that people are playing, and only until its deadline. */
static void continue_drain(Server *server, Room *room) {
    RoomSummary summary = room_summary(room);
    bool overdue = server->now >= server->drain_deadline;
    if (overdue && summary.round.phase != ROUND_OVER && summary.people_wanting_seats > 0) {
        room_end_round(room);
    }
    if (overdue || summary.people_wanting_seats == 0 || room_awaits_round(room, server->tick)) {
        rooms_dismiss_all(server, room, RS__FAREWELL__REASON__SHUTTING_DOWN, DRAINED_TEXT);
    }
}

/* Each round takes its rules from the settings as they then stand. */
static void follow_with_next_round(Server *server, OpenRoom open) {
    const RoomSettings *named = rooms_settings(server, room_name(open.room));
    if (!open.quick_play && named == NULL) {
        rooms_dismiss_all(server, open.room, RS__FAREWELL__REASON__NO_SUCH_ROOM,
                          "This room has been closed.");
    } else if (!room_start_round(open.room,
                                 open.quick_play ? &server->settings.rules : &named->rules)) {
        notify_of_room(server, NOTICE_NO_MEMORY, room_name(open.room), "");
        rooms_dismiss_all(server, open.room, RS__FAREWELL__REASON__OVERLOADED,
                          "The server has too little memory for the next round.");
    }
}

void rooms_tick(Server *server) {
    for (uint32_t i = 0; i < server->room_count; i++) {
        OpenRoom open = server->rooms[i];
        if (server->draining) {
            continue_drain(server, open.room);
        } else if (!server->single_round && room_awaits_round(open.room, server->tick)) {
            follow_with_next_round(server, open);
        }
        room_tick(open.room, server->tick, server->now);
    }
    rooms_close_empty(server);
}
