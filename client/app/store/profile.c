#include "client/app/store/profile.h"

#include "base/text.h"
#include "client/app/store/identity.h"

Profile profile_load(Notices *notices, const char *name_for_now) {
    PlayerSettings settings = settings_load(notices);
    return (Profile){settings, settings, identity_load(notices), name_for_now};
}

void profile_save(Notices *notices, Profile *profile) {
    if (!settings_equal(&profile->settings, &profile->settings_on_disk)) {
        settings_save(notices, &profile->settings);
        profile->settings_on_disk = profile->settings;
    }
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
    return (ClientDef){.identity = profile->identity, .name = name, .skin = profile->settings.skin};
}
