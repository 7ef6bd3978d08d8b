#include "client/app/store/settings.h"

#include <string.h>

#include "base/check.h"
#include "base/text.h"
#include "bot/bot.h"
#include "config/value.h"
#include "proto/skin_numbers.h"
#include "sim/rules.h"

#define FIELD(field) OPTION_FIELD(PlayerSettings, field)

static const char *const SKILL_CHOICES[SKILL_CHOICE_COUNT + 1] = {"auto", "gentle", "fair",
                                                                  "sharp"};

static const Option OPTIONS[] = {
    {"player", "name", OPTION_TEXT, FIELD(name), .initial = ""},
    {"player", "skin", OPTION_WHOLE, FIELD(skin), .initial = "0",
     .max = EARNED_SKIN_FIRST + EARNED_SKIN_COUNT},
    {"player", "level", OPTION_WHOLE, FIELD(level), .initial = "0", .max = LEVEL_MAX + 1},
    {"sound", "effects", OPTION_WHOLE, FIELD(effects_volume), .initial = "80", .max = 100},
    {"sound", "music", OPTION_WHOLE, FIELD(music_volume), .initial = "50", .max = 100},
    {"display", "full_screen", OPTION_BOOL, FIELD(full_screen), .initial = "off"},
    {"display", "reduced_motion", OPTION_BOOL, FIELD(reduced_motion), .initial = "off"},
    {"mouse", "follow_pointer", OPTION_BOOL, FIELD(follow_pointer), .initial = "on"},
    {"gamepad", "dead_zone", OPTION_WHOLE, FIELD(dead_zone), .initial = "25", .min = DEAD_ZONE_MIN,
     .max = DEAD_ZONE_MAX},

    {"host", "mode", OPTION_CHOICE, FIELD(host_mode), .initial = "hunt", .choices = MODE_NAMES},
    {"host", "difficulty", OPTION_CHOICE, FIELD(host_difficulty), .initial = "normal",
     .choices = DIFFICULTY_NAMES},
    {"host", "bot_skill", OPTION_CHOICE, FIELD(host_skill), .initial = "auto",
     .choices = SKILL_CHOICES},
    {"host", "snakes", OPTION_WHOLE, FIELD(host_snakes), .initial = "8", .min = 1,
     .max = HOST_SEATS},
    {"host", "port", OPTION_WHOLE, FIELD(host_port), .initial = "7287", .max = UINT16_MAX},
    {"host", "this_computer_only", OPTION_BOOL, FIELD(host_this_computer_only), .initial = "off"},

    {"learned", "steering", OPTION_BOOL, FIELD(learned[HINT_STEERING]), .initial = "off"},
    {"learned", "hunger", OPTION_BOOL, FIELD(learned[HINT_HUNGER]), .initial = "off"},
    {"learned", "coiling", OPTION_BOOL, FIELD(learned[HINT_COILING]), .initial = "off"},
    {"learned", "styles", OPTION_BOOL, FIELD(learned[HINT_STYLES]), .initial = "off"},
    {"learned", "pens", OPTION_BOOL, FIELD(learned[HINT_PENS]), .initial = "off"},
    {"learned", "nests", OPTION_BOOL, FIELD(learned[HINT_NESTS]), .initial = "off"},
    {"learned", "bounties", OPTION_BOOL, FIELD(learned[HINT_BOUNTIES]), .initial = "off"},
    {"learned", "fast_mice", OPTION_BOOL, FIELD(learned[HINT_FAST_MICE]), .initial = "off"},
    {"learned", "waves", OPTION_BOOL, FIELD(learned[HINT_WAVES]), .initial = "off"},
    {"learned", "jelly", OPTION_BOOL, FIELD(learned[HINT_JELLY]), .initial = "off"},
    {"learned", "toads", OPTION_BOOL, FIELD(learned[HINT_TOADS]), .initial = "off"},
    {"learned", "weasels", OPTION_BOOL, FIELD(learned[HINT_WEASELS]), .initial = "off"},

    /* This section comes last, since each mode adds a key to it. */
    {"solo", "mode", OPTION_CHOICE, FIELD(solo_mode), .initial = "hunt", .choices = MODE_NAMES},
    {"solo", "bot_skill", OPTION_CHOICE, FIELD(solo_skill), .initial = "auto",
     .choices = SKILL_CHOICES},
    {"solo", "difficulty", OPTION_CHOICE, FIELD(solo_difficulty), .initial = "normal",
     .choices = DIFFICULTY_NAMES},
};

static const StoredFile FILE_OF_SETTINGS = {FOLDER_CONFIG, "settings.ini"};

/* Each has a key for every action. */
static const char *const KEY_SECTIONS[KEYS_PER_ACTION] = {"keys", "second_keys"};

/* OPTIONS, and then MODE_bots for each mode. */
static OptionTable table(void) {
    static Option all[COUNT_OF(OPTIONS) + MODE_COUNT];
    static char keys[MODE_COUNT][OPTION_TEXT_SIZE];
    if (!all[0].key) {
        memcpy(all, OPTIONS, sizeof OPTIONS);
        for (Mode mode = 0; mode < MODE_COUNT; mode++) {
            snprintf(keys[mode], sizeof keys[mode], "%s_bots", mode_name(mode));
            Option bots = {"solo", keys[mode], OPTION_WHOLE, FIELD(solo_bots[0]),
                           .max = solo_bots_max(mode)};
            bots.offset += mode * bots.size;
            all[COUNT_OF(OPTIONS) + mode] = bots;
        }
    }
    return (OptionTable){all, COUNT_OF(all)};
}

PlayerSettings settings_default(void) {
    PlayerSettings settings = {.bindings = bindings_default()};
    options_set_defaults(table(), &settings);
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        settings.solo_bots[mode] = mode_info(mode)->solo_bots;
    }
    return settings;
}

static bool read_key(Bindings *bindings, uint32_t slot, const IniEntry *entry, Error *error) {
    SDL_Scancode key = SDL_GetScancodeFromName(entry->value);
    if (entry->value[0] != '\0' && !key_can_be_bound(key)) {
        return error_set(error, "%s: \"%s\" is no key that can be used", entry->key, entry->value);
    }
    Nearest nearest = {.typed = entry->key};
    for (Action action = 0; action < ACTION_COUNT; action++) {
        if (text_equal_folded(entry->key, action_name(action))) {
            bindings_assign(bindings, action, slot, key);
            return true;
        }
        nearest_consider(&nearest, action_name(action));
    }
    return error_set(error, "unknown action \"%s\"; did you mean %s?", entry->key, nearest.best);
}

static bool read_setting(void *context, const IniEntry *entry, Error *error) {
    PlayerSettings *settings = context;
    if (!entry->key) {
        return true;
    }
    for (uint32_t slot = 0; slot < KEYS_PER_ACTION; slot++) {
        if (strcmp(entry->section, KEY_SECTIONS[slot]) == 0) {
            return read_key(&settings->bindings, slot, entry, error);
        }
    }
    return options_set(table(), settings, entry->section, entry->key, entry->value, error);
}

PlayerSettings settings_load(Notices *notices) {
    PlayerSettings settings = settings_default();
    if (!store_read_ini(notices, FILE_OF_SETTINGS, read_setting, &settings)) {
        settings_save(notices, &settings);
    }
    return settings;
}

static void write_settings(const void *context, FILE *text) {
    const PlayerSettings *settings = context;
    options_write(table(), settings, false, text);
    for (uint32_t slot = 0; slot < KEYS_PER_ACTION; slot++) {
        fprintf(text, "\n[%s]\n", KEY_SECTIONS[slot]);
        for (Action action = 0; action < ACTION_COUNT; action++) {
            SDL_Scancode key = settings->bindings.keys[action][slot];
            ini_write_key(text, action_name(action), SDL_GetScancodeName(key));
        }
    }
}

bool settings_save(Notices *notices, const PlayerSettings *settings) {
    return store_write_ini(notices, FILE_OF_SETTINGS, write_settings, settings);
}

static bool option_differs(const Option *option, const PlayerSettings *a, const PlayerSettings *b) {
    char text_a[OPTION_TEXT_SIZE], text_b[OPTION_TEXT_SIZE];
    return strcmp(option_format(option, a, text_a), option_format(option, b, text_b)) != 0;
}

/* Assigning them one by one keeps a key from getting two actions, one from each window. */
static void apply_changed_keys(Bindings *stored, const Bindings *before, const Bindings *after) {
    for (Action action = 0; action < ACTION_COUNT; action++) {
        for (uint32_t slot = 0; slot < KEYS_PER_ACTION; slot++) {
            if (before->keys[action][slot] != after->keys[action][slot]) {
                bindings_assign(stored, action, slot, after->keys[action][slot]);
            }
        }
    }
}

bool settings_save_changes(Notices *notices, const PlayerSettings *before,
                           const PlayerSettings *after) {
    /* What the file does not say, perhaps because it has gone, stays as this window knew it. */
    PlayerSettings stored = *before;
    store_read_ini(notices, FILE_OF_SETTINGS, read_setting, &stored);
    for (size_t i = 0; i < table().count; i++) {
        const Option *option = &table().options[i];
        if (option_differs(option, before, after)) {
            memcpy((char *)&stored + option->offset, (const char *)after + option->offset,
                   option->size);
        }
    }
    apply_changed_keys(&stored.bindings, &before->bindings, &after->bindings);
    return settings_save(notices, &stored);
}

bool settings_equal(const PlayerSettings *a, const PlayerSettings *b) {
    for (size_t i = 0; i < table().count; i++) {
        if (option_differs(&table().options[i], a, b)) {
            return false;
        }
    }
    return memcmp(&a->bindings, &b->bindings, sizeof a->bindings) == 0;
}
