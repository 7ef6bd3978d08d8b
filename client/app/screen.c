#include "client/app/screen.h"

#include <stdlib.h>

#include "base/memory.h"

void *stack_push(ScreenStack *stack, const Screen *screen) {
    StackEntry *entry = memory_new(1, sizeof *entry);
    *entry = (StackEntry){stack->top, screen, memory_new(1, screen->state_size + 1), .focus = 0};
    stack->top = entry;
    return entry->state;
}

void stack_pop(ScreenStack *stack) {
    StackEntry *entry = stack->top;
    stack->top = entry->below;
    entry->below = stack->popped;
    stack->popped = entry;
}

StackEntry *stack_find(const ScreenStack *stack, const Screen *screen) {
    StackEntry *entry = stack->top;
    while (entry && entry->screen != screen) {
        entry = entry->below;
    }
    return entry;
}

void stack_pop_through(ScreenStack *stack, const Screen *screen) {
    const StackEntry *found = stack_find(stack, screen);
    while (found && stack->popped != found) {
        stack_pop(stack);
    }
}

bool stack_top_is(const ScreenStack *stack, const Screen *screen) {
    return stack->top->screen == screen;
}

static void close_popped(ScreenStack *stack, ScreenContext *context) {
    while (stack->popped) {
        StackEntry *entry = stack->popped;
        stack->popped = entry->below;
        if (entry->screen->close) {
            entry->screen->close(context, entry->state);
        }
        free(entry->state);
        free(entry);
    }
}

bool stack_settle(ScreenContext *context) {
    ScreenStack *stack = context->stack;
    Ui *ui = context->ui;
    bool changed = stack->top != stack->shown;
    if (stack->shown) {
        stack->shown->focus = ui->focus;
    }
    stack->shown = stack->top;
    close_popped(stack, context);
    if (changed && stack->top) {
        ui->focus = stack->top->focus;
        ui->held = ui->typing = 0;
        stack->fresh = true;
        if (stack->top->screen->enter) {
            stack->top->screen->enter(context, stack->top->state);
        }
    }
    return changed;
}
