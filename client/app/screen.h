/* A screen, and the stack of those that the player has gone through. The top one is shown, and Back
   leads down. */
#pragma once

#include "client/app/draw/hud.h"
#include "client/app/play/play.h"
#include "client/app/ui/list.h"

typedef struct ScreenStack ScreenStack;

/* What a screen's card measured when it was last laid out, and how far it has scrolled. */
typedef struct PageMemory {
    List list;
    float body_height;
    uint32_t extra_footer_rows;
} PageMemory;

/* All that a screen may read and change. The window, the devices and the field are not in it. */
typedef struct ScreenContext {
    Ui *ui;
    ScreenStack *stack;
    Profile *profile; /* changed settings are applied and saved without being asked */
    Play *play;
    Notices *notices;
    HudOptions *hud;
    bool *quitting;
    PageMemory *page; /* of the screen that is being updated */

    Microseconds now, elapsed; /* since the last update */
    float seconds;             /* `elapsed` again */
    double animation_seconds;  /* stands still if the player wants reduced motion */
    uint32_t steers;           /* counts presses and pushes that went to the snake */
} ScreenContext;

/* What may be seen behind a screen, besides the field. */
typedef enum Behind { BEHIND_FIELD_ONLY, BEHIND_HUD } Behind;

typedef struct Screen {
    const char *title; /* for the window; may be NULL */
    Behind behind;
    size_t state_size; /* the state starts zeroed */

    /* Lays the widgets out, acts on what the player did to them, and leaves the screen's look in
       the Ui's sketch. Nothing of a screen runs while the frame is drawn. */
    void (*update)(ScreenContext *context, void *state);

    /* These may be NULL. `enter` runs whenever the screen comes to the top. */
    void (*enter)(ScreenContext *context, void *state);
    void (*close)(ScreenContext *context, void *state);
} Screen;

typedef struct StackEntry {
    struct StackEntry *below;
    const Screen *screen;
    void *state;
    WidgetId focus;
    PageMemory page;
} StackEntry;

struct ScreenStack {
    StackEntry *top;
    StackEntry *shown;
    StackEntry *popped; /* they live until it settles, so a screen may pop itself and carry on */
    bool fresh; /* the top screen has not been updated with its focus, so input has to wait */
};

/* Returns the new screen's state. */
void *stack_push(ScreenStack *stack, const Screen *screen);
void stack_pop(ScreenStack *stack);

/* The uppermost entry of that screen, or NULL. */
StackEntry *stack_find(const ScreenStack *stack, const Screen *screen);

/* Pops that screen and all above it, if it is there. */
void stack_pop_through(ScreenStack *stack, const Screen *screen);

bool stack_top_is(const ScreenStack *stack, const Screen *screen);

/* Closes what was popped and enters what is now on top. True if that is another screen. */
bool stack_settle(ScreenContext *context);
