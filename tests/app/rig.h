/* The whole game in a window that nobody sees, on a clock that the test winds. */
#pragma once

#include "client/app/app.h"
#include "client/app/screens/screens.h"
#include "tests/app/home.h"

#define RIG_FRAME (SECONDS(1) / 60)

extern App *app;
extern Microseconds rig_now;

/* Called before each frame, if set. */
extern void (*rig_before_frame)(void);

#define RIG_TEST(name) cmocka_unit_test_setup_teardown(name, home_set_up, rig_tear_down)
int rig_tear_down(void **state);

/* Takes the command line's words. */
void rig_start(const char *command_line);
void rig_quit(void);

void rig_resize(int width, int height);
void rig_frame(Microseconds length);
void rig_frames(uint32_t count);

/* Lets game time pass in long frames. */
void rig_pass(float seconds);

/* Frames until the events that were sent have all been seen. */
void rig_settle(void);

/* Frames until it is true, however long other threads need. */
#define rig_until(condition)                                                                       \
    for (uint32_t tries = 0; !(condition); tries++) {                                              \
        rig_wait_frame(tries, #condition);                                                         \
    }
void rig_wait_frame(uint32_t tries, const char *awaited);

/* The top screen's name in the window's title; "" for the title screen. */
const char *rig_screen(void);
bool rig_is_on(const char *screen);
#define assert_on(screen) assert_string_equal(rig_screen(), screen)

/* NULL if the screen has none that begins with that name. */
const Widget *rig_widget(const char *name);

/* Whether the top screen shows a text that has those words in it. */
bool rig_shows(const char *words);

/* Where the server last said that the player's snake points, in degrees. */
double rig_server_angle(void);

/* Draws the last frame twice more, and fails if that changes the game or gives another picture. */
void rig_expect_drawing_to_change_nothing(void);
