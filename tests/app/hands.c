#include "tests/app/hands.h"

#include "base/text.h"

enum { TOUCH_SCREEN = 7, STEPS_MAX = 60 };

static SDL_Joystick *pad;

static void send(SDL_Event event) {
    assert_int_equal(SDL_PushEvent(&event), 1);
}

static void send_modified_key(SDL_Keymod modifiers, SDL_Scancode key, bool down) {
    SDL_Keysym keysym = {key, SDL_GetKeyFromScancode(key), (Uint16)modifiers, 0};
    send((SDL_Event){
        .key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP, .state = down, .keysym = keysym}});
}

void send_key(SDL_Scancode key, bool down) {
    send_modified_key(KMOD_NONE, key, down);
}

void tap_key_with(SDL_Keymod modifiers, SDL_Scancode key) {
    send_modified_key(modifiers, key, true);
    send_modified_key(modifiers, key, false);
    rig_settle();
}

void tap_key(SDL_Scancode key) {
    tap_key_with(KMOD_NONE, key);
}

void type_text(const char *text) {
    assert_true(SDL_IsTextInputActive());
    while (*text != '\0') {
        SDL_Event event = {.type = SDL_TEXTINPUT};
        text_copy(event.text.text, sizeof event.text.text, text);
        text += SDL_strlen(event.text.text);
        send(event);
    }
    rig_settle();
}

/* From 0 to 1 across the window. */
static Point share_of_window(Point place) {
    Rect bounds = canvas_bounds(app->window.canvas);
    return (Point){place.x / bounds.w, place.y / bounds.h};
}

static void send_mouse_from(Uint32 mouse, Uint32 type, Point place) {
    int width, height;
    SDL_GetWindowSize(app->window.handle, &width, &height);
    Sint32 x = (Sint32)lroundf(share_of_window(place).x * (float)width);
    Sint32 y = (Sint32)lroundf(share_of_window(place).y * (float)height);
    if (type == SDL_MOUSEMOTION) {
        send((SDL_Event){.motion = {.type = type, .which = mouse, .x = x, .y = y}});
    } else {
        send((SDL_Event){
            .button = {.type = type, .which = mouse, .button = SDL_BUTTON_LEFT, .x = x, .y = y}});
    }
}

void send_mouse(Uint32 type, Point place) {
    send_mouse_from(0, type, place);
}

void send_finger(Uint32 type, SDL_FingerID finger, Point place) {
    static const Uint32 AS_MOUSE[] = {SDL_MOUSEBUTTONDOWN, SDL_MOUSEBUTTONUP, SDL_MOUSEMOTION};
    if (finger == 1) {
        send_mouse_from(SDL_TOUCH_MOUSEID, AS_MOUSE[type - SDL_FINGERDOWN], place);
    }
    Point share = share_of_window(place);
    send((SDL_Event){.tfinger = {.type = type,
                                 .touchId = TOUCH_SCREEN,
                                 .fingerId = finger,
                                 .x = share.x,
                                 .y = share.y}});
}

void send_window_event(SDL_WindowEventID change) {
    send((SDL_Event){.window = {.type = SDL_WINDOWEVENT, .event = (Uint8)change}});
}

void point_at(Device device, Point place) {
    if (device == DEVICE_TOUCH) {
        send_finger(SDL_FINGERDOWN, 1, place);
        send_finger(SDL_FINGERUP, 1, place);
    } else {
        send_mouse(SDL_MOUSEBUTTONDOWN, place);
        send_mouse(SDL_MOUSEBUTTONUP, place);
    }
    rig_settle();
}

void pad_plug_in(void) {
    int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                          SDL_CONTROLLER_BUTTON_MAX, 0);
    assert_true(index >= 0);
    rig_settle();
    /* The game has to have opened it by itself. */
    pad = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(index));
    assert_non_null(pad);
}

void pad_unplug(void) {
    for (int index = 0; index < SDL_NumJoysticks(); index++) {
        if (SDL_JoystickIsVirtual(index)) {
            assert_int_equal(SDL_JoystickDetachVirtual(index), 0);
        }
    }
    rig_settle();
}

void pad_stick(float x, float y) {
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, (Sint16)(x * SDL_JOYSTICK_AXIS_MAX));
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY,
                               (Sint16)(-y * SDL_JOYSTICK_AXIS_MAX));
    rig_settle();
}

void pad_hold(SDL_GameControllerButton button, bool down) {
    SDL_JoystickSetVirtualButton(pad, button, down);
    rig_settle();
}

void pad_tap(SDL_GameControllerButton button) {
    pad_hold(button, true);
    pad_hold(button, false);
}

static void press(Device device, SDL_Scancode key, SDL_GameControllerButton button) {
    if (device == DEVICE_GAMEPAD) {
        pad_tap(button);
    } else {
        tap_key(key);
    }
}

static const Widget *need_widget(const char *name) {
    const Widget *widget = rig_widget(name);
    if (!widget) {
        fail_msg("the screen \"%s\" has no \"%s\"", rig_screen(), name);
    }
    return widget;
}

static Point focus_center(void) {
    for (uint32_t i = 0; i < app->ui.widget_count; i++) {
        if (app->ui.widgets[i].id == app->ui.focus) {
            return rect_center(app->ui.widgets[i].rect);
        }
    }
    fail_msg("nothing has the focus on the screen \"%s\"", rig_screen());
    return (Point){0, 0};
}

void walk_to(Device device, const char *name) {
    for (int steps = 0; need_widget(name)->id != app->ui.focus; steps++) {
        if (steps == STEPS_MAX) {
            fail_msg("\"%s\" cannot be reached on the screen \"%s\"", name, rig_screen());
        }
        Point way = point_minus(rect_center(need_widget(name)->rect), focus_center());
        if (way.y > 1) {
            press(device, SDL_SCANCODE_DOWN, SDL_CONTROLLER_BUTTON_DPAD_DOWN);
        } else if (way.y < -1) {
            press(device, SDL_SCANCODE_UP, SDL_CONTROLLER_BUTTON_DPAD_UP);
        } else if (way.x > 0) {
            press(device, SDL_SCANCODE_RIGHT, SDL_CONTROLLER_BUTTON_DPAD_RIGHT);
        } else {
            press(device, SDL_SCANCODE_LEFT, SDL_CONTROLLER_BUTTON_DPAD_LEFT);
        }
    }
}

void choose(Device device, const char *name) {
    if (device_points(device)) {
        Rect rect = need_widget(name)->rect;
        point_at(device, left_of(rect, rect.w * 0.7F));
    } else {
        walk_to(device, name);
        press(device, SDL_SCANCODE_RETURN, SDL_CONTROLLER_BUTTON_A);
    }
}

void open_match_menu(Device device) {
    assert_on("Match");
    if (device_points(device)) {
        choose(device, "Menu");
    } else {
        press(device, SDL_SCANCODE_ESCAPE, SDL_CONTROLLER_BUTTON_START);
    }
    assert_on("Menu");
}

Device start_with_device(void **state) {
    Device device = *(Device *)*state;
    rig_start("");
    /* These tests are long, and every pixel is drawn in software. */
    SDL_SetWindowMinimumSize(app->window.handle, 1, 1);
    rig_resize(CANVAS_WIDTH / 8, CANVAS_HEIGHT / 8);
    if (device == DEVICE_GAMEPAD) {
        pad_plug_in();
    }
    return device;
}
