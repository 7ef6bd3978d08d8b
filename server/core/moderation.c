#include "server/core/moderation.h"

#include <stdio.h>

#include "base/check.h"
#include "server/core/people.h"

static Rights rights_of(const Server *server, const Person *person) {
    return server_rights(server, &person->identity, person->address);
}

static const char *name_of(const Person *person) {
    return room_member_status(person->member).info->name;
}

void moderation_send_people(const Server *server, Caller *caller) {
    Rs__Player players[NEIGHBOURS_MAX];
    Rs__Neighbour neighbours[NEIGHBOURS_MAX], *pointers[NEIGHBOURS_MAX];
    Rs__People list = RS__PEOPLE__INIT;
    list.people = pointers;
    list.you_moderate = rights_of(server, caller->person).role == ROLE_MODERATOR;
    for (uint32_t i = 0; i < server->person_count && list.n_people < NEIGHBOURS_MAX; i++) {
        const Person *person = server->people[i];
        if (person->room != caller->person->room || person == caller->person) {
            continue;
        }
        Rights rights = rights_of(server, person);
        size_t index = list.n_people++;
        players[index] = control_from_player(room_member_status(person->member).info);
        Rs__Neighbour *neighbour = pointers[index] = &neighbours[index];
        rs__neighbour__init(neighbour);
        neighbour->player = &players[index];
        neighbour->is_moderator = rights.role == ROLE_MODERATOR;
        neighbour->is_muted = rights.muted && list.you_moderate;
    }
    session_send(&caller->session, SERVER_MESSAGE(PEOPLE, people, &list));
}

/* "for 5 minutes", rounded up, or "until further notice". */
static const char *describe_span(char *text, size_t size, uint32_t seconds) {
    static const struct {
        uint32_t seconds;
        const char *name;
    } UNITS[] = {{86400, "day"}, {3600, "hour"}, {60, "minute"}, {1, "second"}};
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        if (seconds >= UNITS[i].seconds) {
            uint32_t count = (seconds - 1) / UNITS[i].seconds + 1;
            snprintf(text, size, "for %u %s%s", count, UNITS[i].name, count == 1 ? "" : "s");
            return text;
        }
    }
    return "until further notice";
}

bool moderation_lets_speak(const Server *server, const Caller *caller) {
    Rights rights = rights_of(server, caller->person);
    if (rights.muted) {
        char span[32], line[CHAT_SIZE];
        snprintf(line, sizeof line, "That was not sent: you are muted %s.",
                 describe_span(span, sizeof span, rights.muted_seconds));
        room_tell(caller->member, line);
    }
    return !rights.muted;
}

static const char *objection_to(const Server *server, const Person *moderator,
                                const Person *target) {
    if (rights_of(server, moderator).role != ROLE_MODERATOR) {
        return "Only a moderator can do that.";
    }
    if (target == NULL) {
        return "That player has left. The operator can still find them.";
    }
    return rights_of(server, target).role == ROLE_MODERATOR
               ? "A moderator cannot do that to a moderator."
               : NULL;
}

static void impose(Server *server, const Person *moderator, Person *target,
                   const Rs__Moderate *request) {
    static const char *const DONE[] = {[RS__MODERATE__ACT__MUTE] = "muted",
                                       [RS__MODERATE__ACT__UNMUTE] = "no longer muted",
                                       [RS__MODERATE__ACT__KICK] = "kicked",
                                       [RS__MODERATE__ACT__BAN] = "banned"};
    Sanction sanction = {request->act,        request->seconds,   request->player,
                         name_of(target),     name_of(moderator), &target->identity,
                         &moderator->identity};
    if (!server->hooks.sanction(server->hooks.context, &sanction)) {
        room_tell(moderator->member, "That could not be done. Ask the operator.");
        return;
    }
    bool lasts = request->act == RS__MODERATE__ACT__MUTE || request->act == RS__MODERATE__ACT__BAN;
    char span[32], line[CHAT_SIZE];
    snprintf(line, sizeof line, "%s is %s%s%s.", sanction.name, DONE[request->act],
             lasts ? " " : "", lasts ? describe_span(span, sizeof span, request->seconds) : "");
    room_tell(moderator->member, line);
    if (request->act == RS__MODERATE__ACT__KICK) {
        person_dismiss(server, target, RS__FAREWELL__REASON__KICKED,
                       "A moderator has kicked you from the server.");
    } else if (request->act == RS__MODERATE__ACT__BAN) {
        people_dismiss_identity(server, target->identity, RS__FAREWELL__REASON__BANNED,
                                "A moderator has banned you from the server.");
    } else {
        room_tell(target->member, line);
    }
}

void moderation_take_request(Server *server, Caller *caller, const Rs__Moderate *request) {
    if (request->act < RS__MODERATE__ACT__MUTE || request->act > RS__MODERATE__ACT__BAN) {
        return;
    }
    Person *target = people_find(server, request->player);
    const char *objection = objection_to(server, caller->person, target);
    if (objection != NULL) {
        room_tell(caller->member, objection);
    } else if (server->hooks.sanction != NULL) {
        impose(server, caller->person, target, request);
        moderation_send_people(server, caller);
    }
}

void moderation_remove_from_party(Server *server, const Caller *caller, PlayerId player) {
    Room *room = caller->person->room;
    Person *target = people_find(server, player);
    if (caller->member == room_leader(room) && target != NULL && target->room == room &&
        target != caller->person) {
        room_bar(room, &target->identity);
        person_dismiss(server, target, RS__FAREWELL__REASON__KICKED,
                       "The leader has removed you from the party.");
    }
}
