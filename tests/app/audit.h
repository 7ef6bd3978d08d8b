/* Holds what is on the screen to the rules of layout, on phones and on a desktop. It sees all text
   on its way to the canvas, so a program that uses it needs the link options of app.layout. */
#pragma once

#include "client/platform/platform.h"
#include "tests/app/hands.h"

/* Begins a function that the linker puts in place of another. */
#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters

/* What platform_insets answers. */
extern Insets audit_insets;

/* Starts the game on a desktop. No pixel is drawn unless RATSNAKE_PICTURES names a folder, which
   then gets a picture of each screen in each window. */
void audit_start(const char *command_line);

/* Prints each fault of the top screen and the HUD, in every window. Returns how many there were. */
uint32_t audit_screen(const char *name);

/* How many kinds of screen have been audited. */
uint32_t audit_screens_seen(void);
