/* What the player has chosen, in settings.ini. */
#pragma once

#include "client/app/input/bindings.h"
#include "client/app/play/plans.h"
#include "client/app/store/store.h"

enum { HOST_SEATS = 16, DEAD_ZONE_MIN = 5, DEAD_ZONE_MAX = 60 };

typedef enum Hint {
    HINT_STEERING,
    HINT_HUNGER,
    HINT_COILING,
    HINT_WAVES,
    HINT_JELLY,
    HINT_TOADS,
    HINT_WEASELS,
    HINT_FAST_MICE,
    HINT_NESTS,
    HINT_PENS,
    HINT_STYLES,
    HINT_BOUNTIES,
    HINT_COUNT
} Hint;

typedef struct PlayerSettings {
    char name[NAME_SIZE]; /* empty until the player picks one */
    uint32_t skin;        /* plus one; 0 for any */
    uint32_t level;       /* from the last results: see ClientDef */

    uint32_t effects_volume, music_volume; /* percent */
    bool full_screen, reduced_motion;
    uint32_t dead_zone; /* percent */
    bool follow_pointer;
    Bindings bindings;

    uint32_t solo_mode, solo_difficulty, solo_skill;
    uint32_t solo_bots[MODE_COUNT];

    uint32_t host_mode, host_difficulty, host_skill;
    uint32_t host_snakes; /* bots fill up to this many */
    uint32_t host_port;
    bool host_this_computer_only;

    bool learned[HINT_COUNT];
} PlayerSettings;

PlayerSettings settings_default(void);
PlayerSettings settings_load(Notices *notices);
bool settings_save(Notices *notices, const PlayerSettings *settings);

/* Writes only what differs between the two, into the file as it is now, since another window or an
   editor may have changed the rest. */
bool settings_save_changes(Notices *notices, const PlayerSettings *before,
                           const PlayerSettings *after);

bool settings_equal(const PlayerSettings *a, const PlayerSettings *b);
