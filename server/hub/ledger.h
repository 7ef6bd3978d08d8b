/* When each ban, mute and role last changed, so that a member is sent only what it lacks.

   Each change gets a revision, which is the Unix time in milliseconds, or else one more than the
   last. So revisions still rise after a restore from a backup. An entry stays when its listing is
   removed, which is how a member that was away learns of that. */
#pragma once

#include "server/host/member/messages.h"
#include "server/host/store/store.h"

typedef struct Ledger Ledger;

/* From now on it hears of every change to the store's shared lists. */
Ledger *ledger_create(Store *store);
void ledger_destroy(Ledger *ledger);

/* A change that was made on a member. It gives way to one that the member did not know of then, so
   one that comes late or twice undoes nothing. False if the list is full. */
bool ledger_take_change(Ledger *ledger, const ListChange *change);

/* A listing that a member has. It is taken if the hub has never heard of its target. */
void ledger_take_offer(Ledger *ledger, const ListChange *offer);

/* Adds the next `changes` after a member's revision, and fills in the reply's part. */
void ledger_answer(const Ledger *ledger, int64_t revision, HeartbeatReply *reply, cJSON *json);
