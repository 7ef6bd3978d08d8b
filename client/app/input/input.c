#include "client/app/input/input.h"

#include <string.h>

void input_handle(InputState *input, const SDL_Event *event, const InputTarget *target) {
    if (event->type == SDL_CONTROLLERDEVICEREMOVED ||
        (event->type == SDL_WINDOWEVENT && event->window.event == SDL_WINDOWEVENT_FOCUS_LOST)) {
        input_release(input, target->steering);
    }
    uint32_t steers = input->steers;
    keyboard_handle(input, event, target);
    pointer_handle(input, event, target);
    gamepad_handle(input, event, target);
    /* So that small nudges of the mouse do not add up while another device steers. */
    if (input->steers != steers) {
        input->hover.rest = input->hover.at;
    }
}

bool input_has_press(const InputState *input) {
    const MenuIntent *intent = &input->intent;
    return intent->command != MENU_COMMAND_NONE || intent->action != ACTION_NONE ||
           intent->key != SDL_SCANCODE_UNKNOWN || intent->pointer == POINTER_DOWN ||
           intent->pointer == POINTER_UP ||
           strlen(intent->typed) + SDL_TEXTINPUTEVENT_TEXT_SIZE > TYPED_SIZE;
}

MenuIntent input_take(InputState *input, Microseconds now) {
    gamepad_repeat(input, now, !input_has_press(input));
    MenuIntent intent = input->intent;
    input->intent = (MenuIntent){.device = intent.device,
                                 .at = intent.at,
                                 .pointer_held = intent.pointer_held,
                                 .composition = intent.composition,
                                 .action = ACTION_NONE};
    return intent;
}

void input_release(InputState *input, Steering *steering) {
    if (steering) {
        steering_release_all(steering);
    }
    memset(input->keys_held, 0, sizeof input->keys_held);
    input->leading = false;
    input->thumb.dragged = false;
    input->intent.pointer_held = false;
    input->repeating = MENU_COMMAND_NONE;
}
