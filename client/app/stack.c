#include "client/app/stack.h"

#include <stdlib.h>

#include "base/memory.h"

void *stack_push(ScreenStack *stack, const Screen *screen) {
    StackEntry *layer = memory_new(1, sizeof *layer);
    *layer = (StackEntry){stack->top, screen, memory_new(1, screen->state_size + 1), 0};
    stack->top = layer;
    return layer->state;
}

void stack_pop(ScreenStack *stack) {
    StackEntry *layer = stack->top;
    stack->top = layer->below;
    layer->below = stack->popped;
    stack->popped = layer;
}

void stack_pop_through(ScreenStack *stack, const Screen *screen) {
    const StackEntry *found = stack->top;
    while (found && found->screen != screen) {
        found = found->below;
    }
    while (found && stack->popped != found) {
        stack_pop(stack);
    }
}

bool stack_top_is(const ScreenStack *stack, const Screen *screen) {
    return stack->top->screen == screen;
}

static void close_popped(ScreenStack *stack, App *app) {
    while (stack->popped) {
        StackEntry *layer = stack->popped;
        stack->popped = layer->below;
        if (layer->screen->close) {
            layer->screen->close(app, layer->state);
        }
        free(layer->state);
        free(layer);
    }
}

bool stack_settle(ScreenStack *stack, App *app, Ui *ui) {
    bool changed = stack->top != stack->shown;
    if (stack->shown) {
        stack->shown->focus = ui->focus;
    }
    stack->shown = stack->top;
    close_popped(stack, app);
    if (changed && stack->top) {
        ui->focus = stack->top->focus;
        ui->held = 0;
        stack->fresh = true;
        if (stack->top->screen->enter) {
            stack->top->screen->enter(app, stack->top->state);
        }
    }
    return changed;
}
