/* The player's devices, as the events that SDL gives for them. Places are on the canvas. */
#pragma once

#include "tests/app/rig.h"

/* These only send. */
void send_key(SDL_Scancode key, bool down);
void send_mouse(Uint32 type, Point place);
void send_window_event(SDL_WindowEventID change);

/* With the mouse event that SDL makes of a first finger. */
void send_finger(Uint32 type, SDL_FingerID finger, Point place);

/* These also let the game see it. */
void tap_key(SDL_Scancode key);
void tap_key_with(SDL_Keymod modifiers, SDL_Scancode key);
void type_text(const char *text);
void point_at(Device device, Point place);

/* A virtual gamepad. The stick's y is up. */
void pad_plug_in(void);
void pad_unplug(void);
void pad_stick(float x, float y);
void pad_hold(SDL_GameControllerButton button, bool down);
void pad_tap(SDL_GameControllerButton button);

/* Moves the focus to a widget with nothing but the four directions. */
void walk_to(Device device, const char *name);

/* Gets to a widget and presses it, with that device alone. */
void choose(Device device, const char *name);

void open_match_menu(Device device);

/* Runs a test once for each device, which is its state. */
#define DEVICE_TEST(test, device, set_up, tear_down)                                               \
    {                                                                                              \
#test " with " #device, test, set_up, tear_down, &(Device) {                               \
            device                                                                                 \
        }                                                                                          \
    }
#define EACH_DEVICE(test, set_up, tear_down)                                                       \
    DEVICE_TEST(test, DEVICE_KEYBOARD, set_up, tear_down),                                         \
        DEVICE_TEST(test, DEVICE_MOUSE, set_up, tear_down),                                        \
        DEVICE_TEST(test, DEVICE_TOUCH, set_up, tear_down),                                        \
        DEVICE_TEST(test, DEVICE_GAMEPAD, set_up, tear_down)

/* Starts the game at its title, and returns the test's device. */
Device start_with_device(void **state);
