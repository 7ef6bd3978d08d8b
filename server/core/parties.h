/* The codes of the private rooms that players open for themselves. */
#pragma once

#include "server/core/state.h"

/* Takes the code as it was typed. NULL if it is wrong, or has expired. */
Party *parties_find(const Server *server, const char *code);

/* Why this address may not open another, as a sentence, or NULL if it may. */
const char *parties_objection(Server *server, PeerAddress address);

/* One with no room yet. It gets the join's code, or else a new one. */
Party *parties_add(Server *server, PeerAddress address, const Rs__Join *join);

/* Call before its room is destroyed. */
void party_note_empty(Party *party, Microseconds now);

void parties_free(Server *server);
