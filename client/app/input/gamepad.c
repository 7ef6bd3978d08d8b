/* Any number of gamepads, plugged in at any time. All of them act as one. */
#include "base/check.h"
#include "client/app/input/input.h"

#define STICK_PUSHED 0.6F
#define STICK_RETURNED 0.4F
#define REPEAT_DELAY MILLISECONDS(400)
#define REPEAT_INTERVAL MILLISECONDS(110)

typedef struct Button {
    SDL_GameControllerButton button;
    MenuCommand command;
    Action action;
} Button;

static const Button BUTTONS[] = {
    {SDL_CONTROLLER_BUTTON_DPAD_UP, MENU_COMMAND_UP, ACTION_UP},
    {SDL_CONTROLLER_BUTTON_DPAD_DOWN, MENU_COMMAND_DOWN, ACTION_DOWN},
    {SDL_CONTROLLER_BUTTON_DPAD_LEFT, MENU_COMMAND_LEFT, ACTION_LEFT},
    {SDL_CONTROLLER_BUTTON_DPAD_RIGHT, MENU_COMMAND_RIGHT, ACTION_RIGHT},
    {SDL_CONTROLLER_BUTTON_LEFTSHOULDER, MENU_COMMAND_PREVIOUS, ACTION_TURN_LEFT},
    {SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, MENU_COMMAND_NEXT, ACTION_TURN_RIGHT},
    {SDL_CONTROLLER_BUTTON_A, MENU_COMMAND_ACCEPT, ACTION_NONE},
    {SDL_CONTROLLER_BUTTON_B, MENU_COMMAND_BACK, ACTION_NONE},
    {SDL_CONTROLLER_BUTTON_X, MENU_COMMAND_NONE, ACTION_CHAT},
    {SDL_CONTROLLER_BUTTON_Y, MENU_COMMAND_NONE, ACTION_LOG},
    {SDL_CONTROLLER_BUTTON_START, MENU_COMMAND_NONE, ACTION_MENU},
    {SDL_CONTROLLER_BUTTON_BACK, MENU_COMMAND_NONE, ACTION_STATS},
    {SDL_CONTROLLER_BUTTON_LEFTSTICK, MENU_COMMAND_NONE, ACTION_EMOTE + EMOTE_NICE},
    {SDL_CONTROLLER_BUTTON_RIGHTSTICK, MENU_COMMAND_NONE, ACTION_EMOTE + EMOTE_OOPS},
};

static void start_command(InputState *input, MenuCommand command) {
    bool is_direction = command >= MENU_COMMAND_UP && command <= MENU_COMMAND_RIGHT;
    input->intent.command = command;
    input->repeating = is_direction ? command : MENU_COMMAND_NONE;
    input->repeat_at = 0;
}

void gamepad_repeat(InputState *input, Microseconds now, bool may_press) {
    if (input->repeating == MENU_COMMAND_NONE) {
        return;
    }
    if (input->repeat_at == 0) {
        input->repeat_at = now + REPEAT_DELAY;
    } else if (now >= input->repeat_at && may_press) {
        input->intent.command = input->repeating;
        input->repeat_at = now + REPEAT_INTERVAL;
    }
}

static void use_button(InputState *input, const Button *button, bool down,
                       const InputTarget *target) {
    input->intent.device = DEVICE_GAMEPAD;
    if (target->steering && button->action < ACTION_MENU) {
        steering_key(target->steering, (SteerKey)button->action, down, target->steering_time);
        input->steers += down;
    } else if (down) {
        bool counts = !target->steering || command_works_in_play(button->command);
        input->intent.action = button->action;
        start_command(input, counts ? button->command : MENU_COMMAND_NONE);
    } else if (input->repeating == button->command) {
        input->repeating = MENU_COMMAND_NONE;
    }
}

static MenuCommand stick_direction(Point stick) {
    if (fabsf(stick.x) > fabsf(stick.y)) {
        return stick.x > 0 ? MENU_COMMAND_RIGHT : MENU_COMMAND_LEFT;
    }
    return stick.y > 0 ? MENU_COMMAND_UP : MENU_COMMAND_DOWN;
}

/* The stick must come back before it gives another command, also if it was pushed in play. */
static void navigate(InputState *input, Point stick, bool in_menu) {
    float push = point_norm(stick);
    if (push < STICK_RETURNED && input->stick_direction != MENU_COMMAND_NONE) {
        input->stick_direction = MENU_COMMAND_NONE;
        input->repeating = MENU_COMMAND_NONE;
    } else if (push > STICK_PUSHED && input->stick_direction == MENU_COMMAND_NONE) {
        input->stick_direction = stick_direction(stick);
        input->intent.device = DEVICE_GAMEPAD;
        if (in_menu) {
            start_command(input, input->stick_direction);
        }
    }
}

static void move_stick(InputState *input, const SDL_ControllerAxisEvent *moved,
                       const InputTarget *target) {
    SDL_GameController *pad = SDL_GameControllerFromInstanceID(moved->which);
    if (!pad) {
        return;
    }
    /* An event has one axis. Reading both avoids a direction that the stick never had. */
    bool left = moved->axis <= SDL_CONTROLLER_AXIS_LEFTY;
    float x = SDL_GameControllerGetAxis(pad, left ? SDL_CONTROLLER_AXIS_LEFTX
                                                  : SDL_CONTROLLER_AXIS_RIGHTX);
    float y = SDL_GameControllerGetAxis(pad, left ? SDL_CONTROLLER_AXIS_LEFTY
                                                  : SDL_CONTROLLER_AXIS_RIGHTY);
    Point stick = {x / SDL_JOYSTICK_AXIS_MAX, -y / SDL_JOYSTICK_AXIS_MAX};
    if (left) {
        navigate(input, stick, !target->steering);
    }
    if (target->steering) {
        steering_stick(target->steering, stick, target->dead_zone);
        input->steers += point_norm(stick) > target->dead_zone;
    }
}

static void pull_trigger(InputState *input, const SDL_ControllerAxisEvent *moved) {
    bool left = moved->axis == SDL_CONTROLLER_AXIS_TRIGGERLEFT;
    bool *pulled = &input->triggers_pulled[left];
    float pull = (float)moved->value / SDL_JOYSTICK_AXIS_MAX;
    if (!*pulled && pull > STICK_PUSHED) {
        input->intent.command = left ? MENU_COMMAND_PAGE_UP : MENU_COMMAND_PAGE_DOWN;
    }
    *pulled = pull > (*pulled ? STICK_RETURNED : STICK_PUSHED);
}

void gamepad_handle(InputState *input, const SDL_Event *event, const InputTarget *target) {
    switch (event->type) {
    case SDL_CONTROLLERDEVICEADDED:
        /* SDL keeps the handle, and closes what is still open when it quits. */
        SDL_GameControllerOpen(event->cdevice.which);
        break;
    case SDL_CONTROLLERDEVICEREMOVED:
        SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event->cdevice.which));
        input->stick_direction = MENU_COMMAND_NONE;
        break;
    case SDL_CONTROLLERAXISMOTION:
        if (event->caxis.axis >= SDL_CONTROLLER_AXIS_TRIGGERLEFT) {
            pull_trigger(input, &event->caxis);
        } else {
            move_stick(input, &event->caxis, target);
        }
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        for (size_t i = 0; i < COUNT_OF(BUTTONS); i++) {
            if (BUTTONS[i].button == event->cbutton.button) {
                use_button(input, &BUTTONS[i], event->cbutton.state == SDL_PRESSED, target);
            }
        }
        break;
    default:
        break;
    }
}
