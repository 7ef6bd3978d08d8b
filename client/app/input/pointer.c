/* The mouse and fingers, which do the same things. */
#include "client/app/draw/field.h"
#include "client/app/input/input.h"

typedef struct PointerEvent {
    PointerChange change;
    Device device;
    Point in_window;
} PointerEvent;

/* SDL follows each touch with a mouse event of its own making, which must not count again. */
static PointerEvent read_mouse(const SDL_Event *event) {
    PointerEvent read = {.device = DEVICE_MOUSE};
    if (event->type == SDL_MOUSEMOTION && event->motion.which != SDL_TOUCH_MOUSEID) {
        read.change = POINTER_MOVED;
        read.in_window = (Point){(float)event->motion.x, (float)event->motion.y};
    }
    bool is_button = event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP;
    if (is_button && event->button.which != SDL_TOUCH_MOUSEID &&
        event->button.button == SDL_BUTTON_LEFT) {
        read.change = event->type == SDL_MOUSEBUTTONDOWN ? POINTER_DOWN : POINTER_UP;
        read.in_window = (Point){(float)event->button.x, (float)event->button.y};
    }
    return read;
}

/* The finger that came down last is the pointer. */
static PointerEvent read_finger(InputState *input, const SDL_TouchFingerEvent *finger,
                                Point window) {
    PointerEvent read = {POINTER_STILL, DEVICE_TOUCH, {finger->x * window.x, finger->y * window.y}};
    bool is_trackpad = SDL_GetTouchDeviceType(finger->touchId) > SDL_TOUCH_DEVICE_DIRECT;
    if (finger->touchId == SDL_MOUSE_TOUCHID || is_trackpad) {
        return read;
    }
    if (finger->type == SDL_FINGERDOWN) {
        input->finger = finger->fingerId;
        read.change = POINTER_DOWN;
    } else if (finger->fingerId == input->finger) {
        read.change = finger->type == SDL_FINGERUP ? POINTER_UP : POINTER_MOVED;
    }
    return read;
}

static void lead(InputState *input, PointerChange change, Point offset, Steering *steering) {
    if (change == POINTER_DOWN) {
        steering_pointer_down(steering, offset);
        input->steers++;
        return;
    }
    steering_pointer_move(steering, offset);
    if (change == POINTER_UP) {
        steering_pointer_up(steering);
        input->leading = false;
    }
}

static void point_at_screen(MenuIntent *intent, PointerChange change) {
    intent->pointer = change;
    if (change != POINTER_MOVED) {
        intent->pointer_held = change == POINTER_DOWN;
    }
}

void pointer_handle(InputState *input, const SDL_Event *event, const InputTarget *target) {
    if (event->type == SDL_MOUSEWHEEL) {
        input->intent.wheel += event->wheel.preciseY;
        return;
    }
    int width, height;
    SDL_GetWindowSize(target->window, &width, &height);
    bool is_finger = event->type >= SDL_FINGERDOWN && event->type <= SDL_FINGERMOTION;
    PointerEvent read =
        is_finger ? read_finger(input, &event->tfinger, (Point){(float)width, (float)height})
                  : read_mouse(event);
    if (read.change == POINTER_STILL) {
        return;
    }
    Point at = canvas_from_window(read.in_window, width, height);
    input->intent.device = read.device;
    input->intent.at = at;
    if (read.change == POINTER_DOWN) {
        bool on_field = target->steering && !ui_covers(target->ui, at);
        if (input->leading && target->steering && !on_field) {
            steering_pointer_up(target->steering);
        }
        input->leading = on_field;
    }
    if (input->leading && target->steering) {
        Point offset = viewport_offset(viewport_fit(canvas_size_for(width, height)), at);
        lead(input, read.change, offset, target->steering);
    } else {
        point_at_screen(&input->intent, read.change);
    }
}
