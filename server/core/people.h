/* The server's connections and the people behind them: how each begins and ends. */
#pragma once

#include "server/core/state.h"

Caller *caller_open(Server *server, PeerId peer, PeerAddress address);

/* All four free the caller, and hold its person's place. The first is for a link that has ended. */
void caller_forget(Server *server, Caller *caller);
void caller_close(Server *server, Caller *caller);
void caller_dismiss(Server *server, Caller *caller, Rs__Farewell__Reason reason, const char *text);
void caller_refuse(Server *server, Caller *caller, const char *name, Rs__Farewell__Reason reason,
                   const char *text);

/* Unique across the server's rooms. */
PlayerId people_new_id(Server *server);

/* NULL if no person has that id. */
Person *people_find(const Server *server, PlayerId player);

/* Takes over the person, who must have a room and a member. */
void person_add(Server *server, Person *person);

/* Gives a person this connection, and welcomes them. */
void person_attach(Server *server, Person *person, Caller *caller, bool resumed);

/* Takes them to another room, on the same connection. */
void person_move(Server *server, Person *person, Room *room);

/* Frees the person, and closes their connection without a word. `why` is for the log. */
void person_remove(Server *server, Person *person, const char *why);

/* The same, after telling them. */
void person_dismiss(Server *server, Person *person, Rs__Farewell__Reason reason, const char *text);
void people_dismiss_identity(Server *server, Identity identity, Rs__Farewell__Reason reason,
                             const char *text);

void person_notify(const Server *server, const Person *person, NoticeType type, const char *text);

/* Ends the connections, and gives up the held places, whose time has run out. */
void people_check_time(Server *server);
