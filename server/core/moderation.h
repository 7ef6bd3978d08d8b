/* What moderators and leaders may do to other people, and what a mute keeps somebody from. Rights
   are looked up for each request, so a change holds at once. */
#pragma once

#include "server/core/state.h"

/* Each of these is for a caller who has joined, and never removes that caller. */
void moderation_send_people(const Server *server, Caller *caller);
void moderation_take_request(Server *server, Caller *caller, const Rs__Moderate *request);
void moderation_remove_from_party(Server *server, const Caller *caller, PlayerId player);

/* If not, they have been told why. */
bool moderation_lets_speak(const Server *server, const Caller *caller);
