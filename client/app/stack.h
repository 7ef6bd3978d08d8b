/* The screens that the player has gone through. The top one is shown, and Back leads down. */
#pragma once

#include "client/app/ui/ui.h"

typedef struct App App;

/* What may be seen behind a screen, besides the field. */
typedef enum Behind { BEHIND_FIELD_ONLY, BEHIND_HUD } Behind;

typedef struct Screen {
    const char *title; /* for the window; may be NULL */
    Behind behind;
    size_t state_size; /* the state starts zeroed */
    void (*show)(App *app, void *state);

    /* These may be NULL. `enter` runs whenever the screen comes to the top. */
    void (*enter)(App *app, void *state);
    void (*close)(App *app, void *state);
} Screen;

typedef struct StackEntry {
    struct StackEntry *below;
    const Screen *screen;
    void *state;
    WidgetId focus;
} StackEntry;

typedef struct ScreenStack {
    StackEntry *top;
    StackEntry *shown;
    StackEntry
        *popped; /* they live until the frame ends, so a screen may pop itself and carry on */
    bool fresh;  /* the top screen has not been drawn with its focus, so input has to wait */
} ScreenStack;

/* Returns the new screen's state. */
void *stack_push(ScreenStack *stack, const Screen *screen);
void stack_pop(ScreenStack *stack);

/* Pops that screen and all above it, if it is there. */
void stack_pop_through(ScreenStack *stack, const Screen *screen);

bool stack_top_is(const ScreenStack *stack, const Screen *screen);

/* Closes what was popped and enters what is now on top. True if that is another screen. */
bool stack_settle(ScreenStack *stack, App *app, Ui *ui);
