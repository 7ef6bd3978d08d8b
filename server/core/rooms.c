#include "server/core/rooms.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "server/core/parties.h"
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

uint32_t rooms_free_seats(const Room *room) {
    RoomSummary summary = room_summary(room);

    /* A leader's next mode may seat more than this one. */
    uint32_t seats =
        summary.terms->start == START_LEADER ? (uint32_t)summary.rules->seats : summary.seats;
    return seats - min_u32(seats, summary.people_wanting_seats);
}

static RoomTerms party_terms(const Server *server) {
    const RoomTerms *usual = &server->settings.terms;
    return (RoomTerms){
        .start = START_LEADER, .chat = usual->chat, .spectators = true, .record = usual->record};
}

static bool is_named(const OpenRoom *open) {
    return !open->quick_play && open->party == NULL;
}

static const RoomSettings *settings_of(const Server *server, const OpenRoom *open) {
    return is_named(open) ? rooms_settings(server, room_name(open->room)) : NULL;
}

/* A named room that the settings no longer have keeps its terms until it closes. */
static void update_terms(const Server *server, const OpenRoom *open) {
    const RoomSettings *named = settings_of(server, open);
    if (named != NULL) {
        room_set_terms(open->room, &named->terms);
    } else if (!is_named(open)) {
        RoomTerms terms = open->party != NULL ? party_terms(server) : server->settings.terms;
        room_set_terms(open->room, &terms);
    }
}

void rooms_update_policy(Server *server) {
    for (uint32_t i = 0; i < server->room_count; i++) {
        update_terms(server, &server->rooms[i]);
    }
    RoomPolicy *policy = &server->policy;
    policy->idle_seconds = server->single_round ? 0 : server->settings.idle_seconds;
    policy->results_seconds = server->settings.results_seconds;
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

static void note_round_start(void *server, const char *room, const Rules *rules) {
    server_notify_of_room(server, NOTICE_ROUND_STARTED, room, mode_name((Mode)rules->mode));
}

static void report_round(void *context, const RoundResult *result) {
    const ServerHooks *hooks = &((Server *)context)->hooks;
    if (hooks->round_ended != NULL) {
        hooks->round_ended(hooks->context, result);
    }
}

static bool open_replay(void *context, const char *room, ReplaySink *sink) {
    const Server *server = context;
    return server->hooks.open_replay != NULL &&
           server->hooks.open_replay(server->hooks.context, room, sink);
}

static void report_step(void *context, const char *room, Tick tick, World *world, Events events) {
    const ServerHooks *hooks = &((Server *)context)->hooks;
    if (hooks->stepped != NULL) {
        hooks->stepped(hooks->context, room, tick, world, events);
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
    server_notify_of_room(server, strain == STRAIN_SLOWED ? NOTICE_ROOM_SLOWED : NOTICE_FEWER_BOTS,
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
        .terms = server->settings.terms,
    };
    server->next_room_seed = random_mix(def.seed + 1);
    return def;
}

static const char *name_room(const Server *server, const char *kind, char name[ROOM_NAME_SIZE]) {
    uint32_t number = 0;
    do {
        snprintf(name, ROOM_NAME_SIZE, "%s-%u", kind, ++number);
    } while (rooms_find(server, name) || rooms_settings(server, name));
    return name;
}

static Room *add_room(Server *server, OpenRoom open) {
    server->rooms = memory_reserve(server->rooms, &server->room_capacity, server->room_count + 1,
                                   sizeof(OpenRoom));
    server->rooms[server->room_count++] = open;
    return open.room;
}

/* The settings' rules, with what a room's people have chosen if those allow it. */
static Rules rules_for(const Server *server, const RoomSettings *named, RoomChoices choices) {
    const Rules *usual = named != NULL ? &named->rules : &server->settings.rules;
    const RuleChanges *changes = named != NULL ? &named->changes : &server->settings.changes;
    Rules rules = choices.has_mode ? rules_in_mode(usual, changes, choices.mode) : *usual;
    if (choices.plan != NULL) {
        rules.difficulty = (int32_t)choices.plan->difficulty;
        rules.bots = (int32_t)choices.plan->bots;
        rules.bot_skill = (int32_t)choices.plan->bot_skill;
    }
    return rules_check(&rules, &(Error){0}) ? rules : *usual;
}

static Room *create_room(Server *server, const RoomDef *def, Rules rules, OpenRoom open) {
    open.room = room_create(def, &rules);
    if (open.room == NULL) {
        server_notify_of_room(server, NOTICE_NO_MEMORY, def->name, "");
        return NULL;
    }
    return add_room(server, open);
}

Room *rooms_open(Server *server, const RoomSettings *settings) {
    char name[ROOM_NAME_SIZE];
    bool quick_play = settings == NULL;
    RoomDef def =
        describe_room(server, quick_play ? name_room(server, "quick", name) : settings->name);
    def.terms = quick_play ? def.terms : settings->terms;
    return create_room(server, &def, quick_play ? server->settings.rules : settings->rules,
                       (OpenRoom){.quick_play = quick_play});
}

Room *rooms_open_party(Server *server, Party *party) {
    char name[ROOM_NAME_SIZE];
    char link[PARTY_LINK_SIZE] = "";
    if (server->hooks.party_link != NULL) {
        server->hooks.party_link(server->hooks.context, party->code, link);
    }
    RoomDef def = describe_room(server, name_room(server, "party", name));
    def.terms = party_terms(server);
    def.code = party->code;
    def.link = link;
    def.plan = party->has_plan ? &party->plan : NULL;
    RoomChoices choices = {def.plan, .has_mode = party->has_plan, .mode = (Mode)party->plan.mode};
    party->room =
        create_room(server, &def, rules_for(server, NULL, choices), (OpenRoom){.party = party});
    return party->room;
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
    add_room(server, (OpenRoom){person->room, .quick_play = true});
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
    RoomDef def = describe_room(server, name_room(server, "quick", name));
    Person *person = memory_new(1, sizeof(Person));
    person->room = room_restore_run(&def, person, bytes, size, error);
    return await_player(server, person);
}

bool server_stage_script(Server *server, const MatchScript *script, const char *player,
                         uint32_t skin, Error *error) {
    char name[ROOM_NAME_SIZE];
    RoomDef def = describe_room(server, name_room(server, "quick", name));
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
        OpenRoom open = server->rooms[i];
        if (room_summary(open.room).people > 0) {
            server->rooms[kept++] = open;
            continue;
        }
        if (open.party != NULL) {
            party_note_empty(open.party, server->now);
        }
        room_destroy(open.room);
    }
    server->room_count = kept;
}

/* A drain waits only for rounds that people are playing, and only until its deadline. */
static void continue_drain(Server *server, Room *room) {
    RoomSummary summary = room_summary(room);
    bool overdue = server->now >= server->drain_deadline;
    bool is_played = summary.people_wanting_seats > 0 && !summary.waiting;
    if (overdue && summary.round.phase != ROUND_OVER && is_played) {
        room_end_round(room);
    }
    if (overdue || !is_played || room_awaits_round(room, server->tick)) {
        rooms_dismiss_all(server, room, RS__FAREWELL__REASON__SHUTTING_DOWN, DRAINED_TEXT);
    }
}

/* The fullest other quick-play room that all of this one's people can move to, or NULL. A crowd
   is not put into the middle of a smaller room's round: that one comes over when it has ended. */
static Room *room_to_merge_into(const Server *server, const Room *room) {
    RoomSummary own = room_summary(room);
    RoomChoices wish = room_choices(room);
    Room *best = NULL;
    uint32_t best_players = 0;
    for (uint32_t i = 0; i < server->room_count && own.terms->start == START_NOW; i++) {
        Room *other = server->rooms[i].room;
        RoomSummary theirs = room_summary(other);
        bool is_over = theirs.round.phase == ROUND_OVER;
        RoomChoices next = is_over ? room_choices(other) : (RoomChoices){0};
        Mode mode = next.has_mode ? next.mode : (Mode)theirs.rules->mode;
        uint32_t players = theirs.people_wanting_seats;
        uint32_t seats = min_u32(theirs.seats, mode_info(mode)->seats_max);
        if (other != room && server->rooms[i].quick_play && players > best_players &&
            players + own.people_wanting_seats <= seats && (!wish.voted || wish.mode == mode) &&
            (is_over || players >= own.people_wanting_seats)) {
            best = other;
            best_players = players;
        }
    }
    return best;
}

static void merge(Server *server, Room *room, Room *into) {
    room_begin_closing(room);
    for (uint32_t i = 0; i < server->person_count; i++) {
        Person *person = server->people[i];
        if (person->room == room) {
            person_move(server, person, into);
            room_tell(person->member, "You have been moved to a livelier room.");
        }
    }
}

/* Each round takes its rules from the settings as they then stand. */
static void follow_with_next_round(Server *server, OpenRoom open) {
    const RoomSettings *named = settings_of(server, &open);
    if (is_named(&open) && named == NULL) {
        rooms_dismiss_all(server, open.room, RS__FAREWELL__REASON__NO_SUCH_ROOM,
                          "This room has been closed.");
        return;
    }
    bool may_merge = open.quick_play && room_summary(open.room).round.phase == ROUND_OVER;
    Room *livelier = may_merge ? room_to_merge_into(server, open.room) : NULL;
    Rules rules = rules_for(server, named, room_choices(open.room));
    if (livelier != NULL) {
        merge(server, open.room, livelier);
    } else if (!room_start_round(open.room, &rules)) {
        server_notify_of_room(server, NOTICE_NO_MEMORY, room_name(open.room), "");
        rooms_dismiss_all(server, open.room, RS__FAREWELL__REASON__OVERLOADED,
                          "The server has too little memory for the next round.");
    }
}

void rooms_update_lobbies(Server *server) {
    for (uint32_t i = 0; i < server->room_count && !server->draining; i++) {
        OpenRoom open = server->rooms[i];
        const RoomSettings *named = settings_of(server, &open);
        Rules rules = rules_for(server, named, room_choices(open.room));
        bool is_gone = is_named(&open) && named == NULL;
        if (room_summary(open.room).waiting &&
            (is_gone || room_warm_up_is_stale(open.room, &rules))) {
            follow_with_next_round(server, open);
        }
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
