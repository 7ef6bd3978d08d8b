#include "base/check.h"
#include "client/app/input/input.h"

/* A held key may repeat faster than slow frames take its presses. */
enum { REPEAT_AGE_MAX_MS = 100 };

static const struct {
    SDL_Keycode key;
    Uint16 modifiers;
    MenuCommand command;
    bool repeats;
} MENU_KEYS[] = {
    {SDLK_UP, 0, MENU_COMMAND_UP, true},
    {SDLK_DOWN, 0, MENU_COMMAND_DOWN, true},
    {SDLK_LEFT, 0, MENU_COMMAND_LEFT, true},
    {SDLK_RIGHT, 0, MENU_COMMAND_RIGHT, true},
    {SDLK_TAB, KMOD_SHIFT, MENU_COMMAND_PREVIOUS, true},
    {SDLK_TAB, 0, MENU_COMMAND_NEXT, true},
    {SDLK_RETURN, 0, MENU_COMMAND_ACCEPT, false},
    {SDLK_KP_ENTER, 0, MENU_COMMAND_ACCEPT, false},
    {SDLK_SPACE, 0, MENU_COMMAND_ACCEPT, false},
    {SDLK_ESCAPE, 0, MENU_COMMAND_BACK, false},
    {SDLK_PAGEUP, 0, MENU_COMMAND_PAGE_UP, true},
    {SDLK_PAGEDOWN, 0, MENU_COMMAND_PAGE_DOWN, true},
    {SDLK_BACKSPACE, 0, MENU_COMMAND_ERASE_BACK, true},
    {SDLK_DELETE, 0, MENU_COMMAND_ERASE_FORWARD, true},
    {SDLK_HOME, 0, MENU_COMMAND_HOME, false},
    {SDLK_END, 0, MENU_COMMAND_END, false},
    {SDLK_a, KMOD_CTRL | KMOD_GUI, MENU_COMMAND_SELECT_ALL, false},
    {SDLK_v, KMOD_CTRL | KMOD_GUI, MENU_COMMAND_PASTE, false},
    {SDLK_INSERT, KMOD_SHIFT, MENU_COMMAND_PASTE, false},
};

static MenuCommand menu_command(const SDL_KeyboardEvent *key, bool typing) {
    if (typing && key->keysym.sym == SDLK_SPACE) {
        return MENU_COMMAND_NONE;
    }
    bool stale = SDL_GetTicks() - key->timestamp > REPEAT_AGE_MAX_MS;
    for (size_t i = 0; i < COUNT_OF(MENU_KEYS); i++) {
        bool modified = MENU_KEYS[i].modifiers == 0 || (key->keysym.mod & MENU_KEYS[i].modifiers);
        if (MENU_KEYS[i].key == key->keysym.sym && modified) {
            bool counts = !key->repeat || (MENU_KEYS[i].repeats && !stale);
            return counts ? MENU_KEYS[i].command : MENU_COMMAND_NONE;
        }
    }
    return MENU_COMMAND_NONE;
}

/* A direction with two keys is held for as long as either is. */
static void steer(InputState *input, Action action, const SDL_KeyboardEvent *key,
                  const InputTarget *target) {
    bool *held = input->keys_held[action];
    bool down = key->state == SDL_PRESSED;
    uint32_t slot = target->bindings->keys[action][0] == key->keysym.scancode ? 0 : 1;
    if (held[slot] == down) {
        return;
    }
    held[slot] = down;
    if (down || !held[1 - slot]) {
        steering_key(target->steering, (SteerKey)action, down, target->steering_time);
        input->steers += down;
    }
}

static void press(MenuIntent *intent, Action action, const SDL_KeyboardEvent *key,
                  const InputTarget *target) {
    bool typing = target->ui->wants_text;
    MenuCommand command = menu_command(key, typing);
    if (!target->steering || command_works_in_play(command)) {
        intent->command = command;
    }
    if (!key->repeat && !typing) {
        intent->action = action;
        intent->key = key->keysym.scancode;
    }
}

void keyboard_handle(InputState *input, const SDL_Event *event, const InputTarget *target) {
    if (event->type == SDL_TEXTINPUT) {
        SDL_strlcat(input->intent.typed, event->text.text, sizeof input->intent.typed);
    }
    if (event->type != SDL_KEYDOWN && event->type != SDL_KEYUP) {
        return;
    }
    Action action = bindings_action(target->bindings, event->key.keysym.scancode);
    if (event->type == SDL_KEYDOWN) {
        input->intent.device = DEVICE_KEYBOARD;
    }
    if (target->steering && action < ACTION_MENU) {
        steer(input, action, &event->key, target);
    } else if (event->type == SDL_KEYDOWN) {
        press(&input->intent, action, &event->key, target);
    }
}
