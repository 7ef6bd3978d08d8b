/* Who the player is, and what they have chosen. */
#pragma once

#include "client/app/store/achievements.h"
#include "client/app/store/settings.h"
#include "client/core/client.h"

typedef struct Profile {
    PlayerSettings settings;
    PlayerSettings saved, tried; /* as they were at the last write that worked, and at the last */
    KeyPair identity;
    const char *name_for_now; /* from the command line, or NULL */

    Achievements achievements;
    bool achievements_unsaved;
    uint32_t skins_unannounced; /* earned since the player was last told, as rewards_unlocked */
} Profile;

/* The key by which servers know the player, made on the first run. If it cannot be kept, the player
   gets one for this run alone, and a notice. */
KeyPair identity_load(Notices *notices);

/* A name such as "Mossy Adder" for a player who has not picked one. It stays the same. */
void identity_nickname(const KeyPair *identity, char name[NAME_SIZE]);

Profile profile_load(Notices *notices, const char *name_for_now);

/* Writes the settings that have changed. After a failure it rests until the next change. */
void profile_save(Notices *notices, Profile *profile);

/* For the program's exit: it also tries again what has failed. */
void profile_save_at_last(Notices *notices, Profile *profile);

/* Takes achievements that are better than its own, and writes them at once. */
void profile_achieve(Notices *notices, Profile *profile, const Achievements *better);

void profile_name(const Profile *profile, char name[NAME_SIZE]);

/* The player's key, name, skin and level. `name` has to last for as long as the result is used. */
ClientDef profile_client_def(const Profile *profile, char name[NAME_SIZE]);
