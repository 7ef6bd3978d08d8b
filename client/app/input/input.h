/* Turns SDL's events into steering while the player steers, and into an intent for the screen. */
#pragma once

#include "client/app/input/intent.h"
#include "client/app/ui/ui.h"

/* Where input goes just now. */
typedef struct InputTarget {
    SDL_Window *window;
    const Ui *ui;
    const Bindings *bindings;
    float dead_zone;
    bool follows_pointer;
    bool counting_down; /* a steer would cut it short, which a mouse that only moves must not */
    Steering *steering; /* NULL in the menus */
    Microseconds steering_time;
    const Scene *scene; /* with reduced_motion, it decides where the field is on the canvas */
    bool reduced_motion;
} InputTarget;

/* A finger on the field. A tap sets a destination, and a drag is a stick wherever it began. */
typedef struct ThumbStick {
    bool dragged;
    Point center, at; /* on the canvas */
} ThumbStick;

/* A mouse with no button held. The snake follows it once it has really moved from its rest. */
typedef struct Hover {
    bool known, unfocused;
    Point at, rest; /* on the canvas */
} Hover;

typedef struct InputState {
    MenuIntent intent;
    uint32_t steers; /* counts presses and pushes that went to the snake */

    bool was_steering;
    bool keys_held[ACTION_COUNT][KEYS_PER_ACTION];
    bool leading; /* the pointer is held on the field */
    bool leads_by_touch;
    SDL_FingerID finger;
    ThumbStick thumb;
    Hover hover;

    /* A gamepad's direction in a menu, which repeats while it is held as a key would. */
    MenuCommand stick_direction, repeating;
    Microseconds repeat_at;
    bool triggers_pulled[2];
} InputState;

void input_handle(InputState *input, const SDL_Event *event, const InputTarget *target);

/* True if there is a press for the screen, which has to see it before any later event is read. */
bool input_has_press(const InputState *input);

/* The intent for this frame. The next one starts empty. */
MenuIntent input_take(InputState *input, Microseconds now);

/* Call it every frame. Near a wall the field moves under a mouse that does not. */
void pointer_refresh(const InputState *input, const InputTarget *target);

/* Lets go of every key and drag. `steering` may be NULL. */
void input_release(InputState *input, Steering *steering);

/* Draws nothing unless a finger is dragging it. */
void thumb_stick_draw(const ThumbStick *thumb, Canvas *canvas);

/* The devices, for input.c. */
void keyboard_handle(InputState *input, const SDL_Event *event, const InputTarget *target);
void pointer_handle(InputState *input, const SDL_Event *event, const InputTarget *target);
void gamepad_handle(InputState *input, const SDL_Event *event, const InputTarget *target);
void gamepad_repeat(InputState *input, Microseconds now, bool may_press);
