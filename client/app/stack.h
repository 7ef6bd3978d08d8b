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

typedef struct Layer {
    struct Layer *below;
    const Screen *screen;
    void *state;
    WidgetId focus;
} Layer;

typedef struct Stack {
    Layer *top;
    Layer *shown;
    Layer *popped; /* they live until the frame ends, so a screen may pop itself and carry on */
    bool fresh;    /* the top screen has not been drawn with its focus, so input has to wait */
} Stack;

/* Returns the new screen's state. */
void *stack_push(Stack *stack, const Screen *screen);
void stack_pop(Stack *stack);

/* Pops that screen and all above it, if it is there. */
void stack_pop_through(Stack *stack, const Screen *screen);

bool stack_top_is(const Stack *stack, const Screen *screen);

/* Closes what was popped and enters what is now on top. True if that is another screen. */
bool stack_settle(Stack *stack, App *app, Ui *ui);
