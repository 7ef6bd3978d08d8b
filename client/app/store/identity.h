/* The key by which servers know the player, made on the first run. */
#pragma once

#include "client/app/store/store.h"
#include "proto/secure.h"

/* If the key cannot be kept, the player gets one for this run alone, and a notice. */
KeyPair identity_load(Notices *notices);

/* A name such as "Mossy Adder" for a player who has not picked one. It stays the same. */
void identity_nickname(const KeyPair *identity, char name[NAME_SIZE]);
