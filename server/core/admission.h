/* Decides whether somebody may come in, and into which room. */
#pragma once

#include "server/core/state.h"

/* Either the caller gets a person, or it is refused and freed. */
void admission_join(Server *server, Caller *caller, const Rs__Join *request);

/* Takes a new connection, unless its address already has as many as it may. */
void admission_connect(Server *server, PeerId peer, PeerAddress address);

/* Whether either is banned, and if so the sentence that tells them. */
bool admission_is_banned(const Server *server, const PublicKey *identity, PeerAddress address,
                         char sentence[SENTENCE_SIZE]);

/* "What happened: the operator's reason", or just "What happened." */
void admission_explain(char sentence[SENTENCE_SIZE], const char *what, const char *reason);
