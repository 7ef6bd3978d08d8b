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

/* A layout with no Latin letters, such as Russian, has its shortcuts where the US one has them. */
static SDL_Keycode shortcut_key(SDL_Keysym key) {
    bool is_ascii = key.sym > 0 && key.sym < 128;
    bool is_letter_key = key.scancode >= SDL_SCANCODE_A && key.scancode <= SDL_SCANCODE_Z;
    return is_letter_key && !is_ascii ? SDLK_a + (int)(key.scancode - SDL_SCANCODE_A) : key.sym;
}

static MenuCommand menu_command(const SDL_KeyboardEvent *key, bool typing) {
    if (typing && key->keysym.sym == SDLK_SPACE) {
        return MENU_COMMAND_NONE;
    }
    bool stale = SDL_GetTicks() - key->timestamp > REPEAT_AGE_MAX_MS;
    for (size_t i = 0; i < COUNT_OF(MENU_KEYS); i++) {
        bool modified = MENU_KEYS[i].modifiers == 0 || (key->keysym.mod & MENU_KEYS[i].modifiers);
        if (MENU_KEYS[i].key == shortcut_key(key->keysym) && modified) {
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

static void compose(Composition *composition, const char *text, int32_t caret) {
    SDL_utf8strlcpy(composition->text, text, sizeof composition->text);
    composition->caret = caret < 0 ? UINT32_MAX : (uint32_t)caret;
}

static void take_text(MenuIntent *intent, const SDL_Event *event) {
    if (event->type == SDL_TEXTINPUT) {
        SDL_strlcat(intent->typed, event->text.text, sizeof intent->typed);
        intent->composition = (Composition){0};
    } else if (event->type == SDL_TEXTEDITING) {
        compose(&intent->composition, event->edit.text, event->edit.start);
    } else if (event->type == SDL_TEXTEDITING_EXT) {
        compose(&intent->composition, event->editExt.text, event->editExt.start);
    }
}

void keyboard_handle(InputState *input, const SDL_Event *event, const InputTarget *target) {
    take_text(&input->intent, event);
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
