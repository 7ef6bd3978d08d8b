/* What the player asks of the screen in one frame, whichever device it came from. */
#pragma once

#include "client/app/input/bindings.h"

typedef enum Device { DEVICE_KEYBOARD, DEVICE_MOUSE, DEVICE_TOUCH, DEVICE_GAMEPAD } Device;

static inline bool device_points(Device device) {
    return device == DEVICE_MOUSE || device == DEVICE_TOUCH;
}

typedef enum MenuCommand {
    MENU_COMMAND_NONE,
    MENU_COMMAND_UP,
    MENU_COMMAND_DOWN,
    MENU_COMMAND_LEFT,
    MENU_COMMAND_RIGHT,
    MENU_COMMAND_NEXT,
    MENU_COMMAND_PREVIOUS,
    MENU_COMMAND_ACCEPT,
    MENU_COMMAND_BACK,
    MENU_COMMAND_PAGE_UP,
    MENU_COMMAND_PAGE_DOWN,

    MENU_COMMAND_ERASE_BACK,
    MENU_COMMAND_ERASE_FORWARD,
    MENU_COMMAND_HOME,
    MENU_COMMAND_END,
    MENU_COMMAND_SELECT_ALL,
    MENU_COMMAND_PASTE,
} MenuCommand;

/* The others would get in the way of steering. */
static inline bool command_works_in_play(MenuCommand command) {
    return command >= MENU_COMMAND_BACK && command <= MENU_COMMAND_PAGE_DOWN;
}

typedef enum PointerChange { POINTER_STILL, POINTER_MOVED, POINTER_DOWN, POINTER_UP } PointerChange;

enum { TYPED_SIZE = 256 };

/* What an input method is putting together, and has not yet handed over as typed. */
typedef struct Composition {
    char text[TYPED_SIZE];
    uint32_t caret; /* in characters; it may lie past the end */
} Composition;

typedef struct MenuIntent {
    /* These last from frame to frame. */
    Device device; /* the one used last */
    Point at;      /* the pointer, on the canvas */
    bool pointer_held;
    Composition composition;

    /* A frame has at most one press. What was typed came before it. */
    char typed[TYPED_SIZE];
    MenuCommand command;
    Action action;
    SDL_Scancode key;
    PointerChange pointer;
    float wheel; /* in rows, upward */
} MenuIntent;
