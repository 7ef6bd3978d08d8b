#include "client/app/input/bindings.h"

#include <string.h>

static const struct {
    const char *name, *label;
    SDL_Scancode keys[KEYS_PER_ACTION];
} ACTIONS[ACTION_COUNT] = {
    [ACTION_UP] = {"up", "Head up", {SDL_SCANCODE_W, SDL_SCANCODE_UP}},
    [ACTION_DOWN] = {"down", "Head down", {SDL_SCANCODE_S, SDL_SCANCODE_DOWN}},
    [ACTION_LEFT] = {"left", "Head left", {SDL_SCANCODE_A, SDL_SCANCODE_LEFT}},
    [ACTION_RIGHT] = {"right", "Head right", {SDL_SCANCODE_D, SDL_SCANCODE_RIGHT}},
    [ACTION_TURN_LEFT] = {"turn_left", "Keep turning left", {SDL_SCANCODE_Q}},
    [ACTION_TURN_RIGHT] = {"turn_right", "Keep turning right", {SDL_SCANCODE_E}},
    [ACTION_MENU] = {"menu", "Menu and pause", {SDL_SCANCODE_P, SDL_SCANCODE_PAUSE}},
    [ACTION_CHAT] = {"chat", "Chat", {SDL_SCANCODE_T, SDL_SCANCODE_RETURN}},
    [ACTION_LOG] = {"log", "Event log", {SDL_SCANCODE_L}},
    [ACTION_STATS] = {"stats", "Statistics", {SDL_SCANCODE_F3}},
    [ACTION_EMOTE + EMOTE_HELLO] = {"say_hello", "Say “Hello!”", {SDL_SCANCODE_1}},
    [ACTION_EMOTE + EMOTE_NICE] = {"say_nice", "Say “Nice!”", {SDL_SCANCODE_2}},
    [ACTION_EMOTE + EMOTE_OOPS] = {"say_oops", "Say “Oops!”", {SDL_SCANCODE_3}},
    [ACTION_EMOTE + EMOTE_GOOD_GAME] = {"say_good_game", "Say “Good game”", {SDL_SCANCODE_4}},
};

Bindings bindings_default(void) {
    Bindings bindings;
    for (Action action = 0; action < ACTION_COUNT; action++) {
        memcpy(bindings.keys[action], ACTIONS[action].keys, sizeof bindings.keys[action]);
    }
    return bindings;
}

Action bindings_action(const Bindings *bindings, SDL_Scancode key) {
    for (Action action = 0; key != SDL_SCANCODE_UNKNOWN && action < ACTION_COUNT; action++) {
        if (bindings->keys[action][0] == key || bindings->keys[action][1] == key) {
            return action;
        }
    }
    return ACTION_NONE;
}

bool key_can_be_bound(SDL_Scancode key) {
    /* The settings file holds a key by its name. */
    bool has_name = SDL_GetScancodeFromName(SDL_GetScancodeName(key)) == key;
    return has_name && key != SDL_SCANCODE_UNKNOWN && key != SDL_SCANCODE_ESCAPE &&
           key != SDL_SCANCODE_F11;
}

void bindings_assign(Bindings *bindings, Action action, uint32_t slot, SDL_Scancode key) {
    Action rival = bindings_action(bindings, key);
    if (rival != ACTION_NONE) {
        uint32_t rival_slot = bindings->keys[rival][0] == key ? 0 : 1;
        bindings->keys[rival][rival_slot] = bindings->keys[action][slot];
    }
    bindings->keys[action][slot] = key;
}

const char *key_caption(SDL_Scancode key) {
    if (key == SDL_SCANCODE_RETURN) {
        return "Enter";
    }
    const char *caption = SDL_GetKeyName(SDL_GetKeyFromScancode(key));
    return caption[0] != '\0' ? caption : SDL_GetScancodeName(key);
}

const char *action_caption(const Bindings *bindings, Action action) {
    const SDL_Scancode *keys = bindings->keys[action];
    return key_caption(keys[0] != SDL_SCANCODE_UNKNOWN ? keys[0] : keys[1]);
}

const char *action_name(Action action) {
    return ACTIONS[action].name;
}

const char *action_label(Action action) {
    return ACTIONS[action].label;
}
