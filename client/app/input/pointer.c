/* The mouse and fingers. They differ only in a drag on the field, where a finger that led the snake
   would hide it. */
#include "client/app/draw/field.h"
#include "client/app/input/input.h"

#define STICK_RADIUS 56.0F
#define STICK_DEAD_ZONE 0.22F

/* A mouse that has moved less, as it does in a click or when the desk is knocked, is at rest. */
#define REAL_MOVE 20.0F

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

/* Sees every event of the mouse, also in the menus, so that it knows where the pointer rests. */
static void hover_at(InputState *input, PointerChange change, Point offset,
                     const InputTarget *target) {
    Hover *hover = &input->hover;
    Steering *steering = target->steering;
    hover->at = input->intent.at;
    hover->unfocused = hover->unfocused && change != POINTER_DOWN;
    bool may_follow = steering && target->follows_pointer && change == POINTER_MOVED &&
                      !hover->unfocused && !input->leading && !input->intent.pointer_held &&
                      !ui_covers(target->ui, hover->at) && !steering_is_held(steering);
    if (!may_follow || !hover->known) {
        hover->known = true;
        hover->rest = hover->at;
        if (steering) {
            steering_stop_following(steering);
        }
    } else if (steering_is_following(steering) ||
               point_norm(point_minus(hover->at, hover->rest)) > REAL_MOVE) {
        hover->rest = hover->at;
        steering_follow(steering, offset);
        input->steers += !target->counting_down;
    }
}

static void follow_window(Hover *hover, Uint8 change, Steering *steering) {
    if (change == SDL_WINDOWEVENT_FOCUS_LOST || change == SDL_WINDOWEVENT_FOCUS_GAINED) {
        hover->unfocused = change == SDL_WINDOWEVENT_FOCUS_LOST;
    } else if (change == SDL_WINDOWEVENT_LEAVE && steering) {
        steering_stop_following(steering);
    }
}

static void push_stick(ThumbStick *thumb, Steering *steering) {
    Point push = point_minus(thumb->at, thumb->center);
    float reach = point_norm(push) / STICK_RADIUS;
    thumb->dragged |= reach > STICK_DEAD_ZONE;
    /* The stick follows a thumb that overshoots, so that turning back is never far. */
    if (reach > 1) {
        push = point_times(push, 1 / reach);
        thumb->center = point_minus(thumb->at, push);
    }
    steering_stick(steering, (Point){push.x / STICK_RADIUS, -push.y / STICK_RADIUS},
                   STICK_DEAD_ZONE);
}

static void touch_field(InputState *input, PointerChange change, Point offset, Steering *steering) {
    ThumbStick *thumb = &input->thumb;
    thumb->at = input->intent.at;
    if (change == POINTER_DOWN) {
        thumb->center = thumb->at;
        input->steers++;
    }
    push_stick(thumb, steering);
    if (change == POINTER_UP) {
        steering_stick(steering, (Point){0, 0}, STICK_DEAD_ZONE);
        if (!thumb->dragged) {
            steering_pointer_down(steering, offset);
            steering_pointer_up(steering);
        }
        thumb->dragged = input->leading = false;
    }
}

void thumb_stick_draw(const ThumbStick *thumb, Canvas *canvas) {
    if (thumb->dragged) {
        draw_circle(canvas, thumb->center, STICK_RADIUS, color_fade(COLOR_NIGHT, 0.28F));
        draw_arc(canvas, thumb->center, STICK_RADIUS, 3, 0, FULL_TURN,
                 color_fade(COLOR_TEXT, 0.6F));
        draw_circle(canvas, thumb->at, 29, color_fade(COLOR_NIGHT, 0.3F));
        draw_circle(canvas, thumb->at, 26, color_fade(COLOR_TEXT, 0.8F));
    }
}

/* From the camera to what the field shows at a place on the canvas. */
static Point field_offset(const InputTarget *target, Point at) {
    int width, height;
    SDL_GetWindowSize(target->window, &width, &height);
    FieldOptions options = {.reduced_motion = target->reduced_motion};
    return viewport_offset(
        viewport_for_scene(canvas_size_for(width, height), target->scene, options), at);
}

void pointer_refresh(const InputState *input, const InputTarget *target) {
    if (target->steering && input->hover.known) {
        steering_pointer_rests(target->steering, field_offset(target, input->hover.at));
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
    if (event->type == SDL_WINDOWEVENT) {
        follow_window(&input->hover, event->window.event, target->steering);
        return;
    }
    int width, height;
    SDL_GetWindowSize(target->window, &width, &height);
    bool is_finger = event->type >= SDL_FINGERDOWN && event->type <= SDL_FINGERMOTION;
    PointerEvent read =
        is_finger ? read_finger(input, &event->tfinger, (Point){(float)width, (float)height})
                  : read_mouse(event);
    /* A mouse that is nudged must not move a stick that a finger holds. */
    bool is_nudge = input->leading && read.change != POINTER_DOWN &&
                    (read.device == DEVICE_TOUCH) != input->leads_by_touch;
    if (read.change == POINTER_STILL || is_nudge) {
        return;
    }
    Point at = canvas_from_window(read.in_window, width, height);
    input->intent.device = read.device;
    input->intent.at = at;
    if (read.change == POINTER_DOWN) {
        bool on_field = target->steering && !ui_covers(target->ui, at);
        if (input->leading && target->steering) {
            steering_pointer_up(target->steering);
            steering_stick(target->steering, (Point){0, 0}, STICK_DEAD_ZONE);
        }
        input->thumb.dragged = false;
        input->leads_by_touch = read.device == DEVICE_TOUCH;
        input->leading = on_field;
    }
    Point offset = target->steering ? field_offset(target, at) : (Point){0, 0};
    if (read.device == DEVICE_MOUSE) {
        hover_at(input, read.change, offset, target);
    } else if (target->steering) {
        steering_stop_following(target->steering);
    }
    if (input->leading && target->steering) {
        (input->leads_by_touch ? touch_field : lead)(input, read.change, offset, target->steering);
    } else {
        point_at_screen(&input->intent, read.change);
    }
}
