/* What keys do in a match. Keys go by their place on the keyboard, whatever is printed on them. */
#pragma once

#include <SDL.h>

#include "client/core/steering.h"

/* The steering actions come first, in the order of SteerKey. */
typedef enum Action {
    ACTION_UP = STEER_UP,
    ACTION_DOWN = STEER_DOWN,
    ACTION_LEFT = STEER_LEFT,
    ACTION_RIGHT = STEER_RIGHT,
    ACTION_TURN_LEFT = STEER_TURN_LEFT,
    ACTION_TURN_RIGHT = STEER_TURN_RIGHT,
    ACTION_MENU = STEER_KEY_COUNT,
    ACTION_CHAT,
    ACTION_LOG,
    ACTION_STATS,
    ACTION_EMOTE, /* and one more for each further Emote */
    ACTION_COUNT = ACTION_EMOTE + EMOTE_COUNT,
    ACTION_NONE = ACTION_COUNT
} Action;

enum { KEYS_PER_ACTION = 2 };

/* Escape always opens the menu, and F11 always switches to the full screen. */
typedef struct Bindings {
    SDL_Scancode keys[ACTION_COUNT][KEYS_PER_ACTION]; /* SDL_SCANCODE_UNKNOWN for none */
} Bindings;

Bindings bindings_default(void);
Action bindings_action(const Bindings *bindings, SDL_Scancode key);

/* False for a key whose meaning is fixed. */
bool key_can_be_bound(SDL_Scancode key);

/* If another slot had the key, the two swap, so that no action loses its last key by accident. */
void bindings_assign(Bindings *bindings, Action action, uint32_t slot, SDL_Scancode key);

/* What the player's keyboard layout prints on a key. It lasts until the next call. */
const char *key_caption(SDL_Scancode key);
const char *action_caption(const Bindings *bindings, Action action);

const char *action_name(Action action);  /* in the settings file */
const char *action_label(Action action); /* on the screen */
