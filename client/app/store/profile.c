#include "client/app/store/profile.h"

#include "base/check.h"
#include "base/text.h"

static const StoredFile FILE_OF_KEY = {FOLDER_DATA, "identity.key"};

static bool load_secret(Notices *notices, uint8_t secret[KEY_SIZE], Error *error) {
    if (storage_load_or_create_secret(FILE_OF_KEY, secret, KEY_SIZE, error)) {
        return true;
    }
    if (!storage_has(FILE_OF_KEY)) {
        return false;
    }
    store_set_aside(notices, FILE_OF_KEY, error);
    return storage_load_or_create_secret(FILE_OF_KEY, secret, KEY_SIZE, error);
}

KeyPair identity_load(Notices *notices) {
    uint8_t secret[KEY_SIZE];
    Error error;
    if (load_secret(notices, secret, &error)) {
        return key_pair_from_secret(secret);
    }
    error_prefix(&error, "Servers will not remember you: ");
    notices_add(notices, &error);
    return key_pair_generate();
}

void identity_nickname(const KeyPair *identity, char name[NAME_SIZE]) {
    static const char *const MOODS[] = {"Mossy",  "Swift", "Sly",    "Dozy",  "Sunny", "Bold",
                                        "Hungry", "Dewy",  "Nimble", "Quiet", "Merry", "Wily"};
    static const char *const SNAKES[] = {"Adder", "Boa",    "Racer",  "Viper", "Krait",
                                         "Mamba", "Python", "Garter", "Asp",   "Cobra"};
    const uint8_t *key = identity->public_key.bytes;
    snprintf(name, NAME_SIZE, "%s %s", MOODS[key[0] % COUNT_OF(MOODS)],
             SNAKES[key[1] % COUNT_OF(SNAKES)]);
}

Profile profile_load(Notices *notices, const char *name_for_now) {
    PlayerSettings settings = settings_load(notices);
    Profile profile = {settings, settings, settings, identity_load(notices),
                       .name_for_now = name_for_now};
    achievements_load(notices, &profile.achievements);
    return profile;
}

void profile_save(Notices *notices, Profile *profile) {
    if (!settings_equal(&profile->settings, &profile->tried)) {
        profile_save_at_last(notices, profile);
    }
}

void profile_save_at_last(Notices *notices, Profile *profile) {
    profile->tried = profile->settings;
    if (!settings_equal(&profile->settings, &profile->saved) &&
        settings_save_changes(notices, &profile->saved, &profile->settings)) {
        profile->saved = profile->settings;
    }
    if (profile->achievements_unsaved) {
        profile->achievements_unsaved = !achievements_save(notices, &profile->achievements);
    }
}

void profile_achieve(Notices *notices, Profile *profile, const Achievements *better) {
    profile->skins_unannounced |=
        rewards_unlocked(better) & ~rewards_unlocked(&profile->achievements);
    profile->achievements = *better;
    profile->achievements_unsaved = !achievements_save(notices, &profile->achievements);
}

void profile_name(const Profile *profile, char name[NAME_SIZE]) {
    text_copy(name, NAME_SIZE,
              profile->name_for_now ? profile->name_for_now : profile->settings.name);
    if (name[0] == '\0') {
        identity_nickname(&profile->identity, name);
    }
}

ClientDef profile_client_def(const Profile *profile, char name[NAME_SIZE]) {
    profile_name(profile, name);
    uint32_t skin = profile->settings.skin;
    return (ClientDef){.identity = profile->identity,
                       .name = name,
                       .skin = reward_is_unlocked(&profile->achievements, skin - 1) ? skin : 0,
                       .level = profile->settings.level};
}
