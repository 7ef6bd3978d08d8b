/* Bans, mutes and kicks, whoever orders them: each is kept, and logged with who did it. */
#pragma once

#include "server/host/log.h"
#include "server/host/store/store.h"

extern const char *const ROLE_NAMES[];

/* ROLE_NONE for a word that this version does not know. */
PlayerRole role_of_name(const char *name);

/* Who acts. */
typedef struct Actor {
    const char *name, *identity;
} Actor;

extern const Actor OPERATOR;

/* `listing` gives the target, the name and the reason. False if the list is full. */
bool sanctions_impose(Store *store, ListKind kind, Listing listing, uint32_t seconds, Actor by);

/* False if nothing is on that target. */
bool sanctions_lift(Store *store, ListKind kind, const char *target, Actor by);

void sanctions_log_kick(const Listing *who, PlayerId player, Actor by);

bool sanctions_take_from_moderator(Store *store, const Sanction *sanction);
