/* Decides whether somebody may come in, and into which room. */
#pragma once

#include "server/core/state.h"

/* Either the session gets a member, or it is refused and freed. */
void admission_join(Session *session, const Rs__Join *join);

/* Whether the address already has as many connections as it may. */
bool admission_address_is_crowded(const Server *server, PeerAddress address);

enum { SENTENCE_SIZE = CHAT_SIZE + 64 };

/* Whether either is banned, and if so the sentence that tells them. */
bool admission_is_banned(const Server *server, const PublicKey *identity, PeerAddress address,
                         char sentence[SENTENCE_SIZE]);

/* "What happened: the operator's reason", or just "What happened." */
void admission_explain(char sentence[SENTENCE_SIZE], const char *what, const char *reason);

/* Empty if the room is open to all. */
const char *admission_password(const Server *server, const char *room_name);

#define CROWDED_ADDRESS_TEXT "Too many players are already connected from your address."
