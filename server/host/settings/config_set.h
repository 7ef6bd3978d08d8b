/* What a key's value means and must be, whichever source it came from. */
#pragma once

#include "server/host/settings/config.h"

typedef struct Setting {
    const char *section; /* in any letter case */
    const char *room;    /* the NAME of [room.NAME]; else empty */
    const char *key;     /* NULL only opens the section */
    const char *value;
} Setting;

bool config_has_section(Program program, const char *name);

bool config_set(HostConfig *config, Setting setting, const ConfigSources *sources, Error *error);

/* Whether [room.NAME] takes this key. */
bool config_is_room_key(const char *key);

/* Gives rooms what they leave unset, and checks the limits between settings. */
bool config_finish(HostConfig *config, Error *error);
