/* Keeps the guessing of passwords and of parties' codes slow. */
#pragma once

#include "server/core/state.h"

/* If not, even a right guess has to be refused, or the limit would hide nothing. */
bool guesses_remain(Server *server, const Caller *caller);

void guesses_note_wrong(Server *server, const Caller *caller);
