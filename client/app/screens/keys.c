#include "client/app/screens/page.h"

#define KEY_WIDTH 190.0F

typedef struct Keys {
    bool waiting; /* for a key to put in this slot */
    Action action;
    uint32_t slot;
} Keys;

/* Any press that is no usable key cancels, so that no device is ever stuck here. */
static void await_key(ScreenContext *context, Keys *keys) {
    MenuIntent *intent = &context->ui->intent;
    SDL_Scancode key = intent->key;
    if (key == SDL_SCANCODE_BACKSPACE || key == SDL_SCANCODE_DELETE) {
        bindings_assign(&context->profile->settings.bindings, keys->action, keys->slot,
                        SDL_SCANCODE_UNKNOWN);
    } else if (key_can_be_bound(key)) {
        bindings_assign(&context->profile->settings.bindings, keys->action, keys->slot, key);
    } else if (intent->command == MENU_COMMAND_NONE && intent->pointer != POINTER_DOWN) {
        return;
    }
    keys->waiting = false;
    intent->command = MENU_COMMAND_NONE;
    ui_sound(context->ui, MENU_ACCEPT);
}

static void show_slot(ScreenContext *context, Keys *keys, Rect box, Action action, uint32_t slot) {
    Ui *ui = context->ui;
    SDL_Scancode key = context->profile->settings.bindings.keys[action][slot];
    WidgetState state = ui_widget(ui, phrase("%s %u", action_label(action), slot + 1).text, box, 0);
    if (state.activated) {
        *keys = (Keys){true, action, slot};
    }
    bool waiting = keys->waiting && keys->action == action && keys->slot == slot;
    ui_sketch_plate(ui, box, state, waiting ? COLOR_ACCENT : COLOR_RAISED);
    TextStyle style = style_aligned(style_strong(box.w - UI_GAP), ALIGN_CENTER);
    if (waiting) {
        sketch_text(&ui->sketch, rect_center(box), style_colored(style, COLOR_INK), "Press a key");
    } else if (key == SDL_SCANCODE_UNKNOWN) {
        sketch_text(&ui->sketch, rect_center(box),
                    style_colored(style_aligned(style_note(0), ALIGN_CENTER),
                                  color_fade(COLOR_MUTED, 0.6F)),
                    "None");
    } else {
        sketch_text(&ui->sketch, rect_center(box), style, key_caption(key));
    }
}

static void reset(ScreenContext *context) {
    context->profile->settings.bindings = bindings_default();
}

static void update(ScreenContext *context, void *state) {
    Keys *keys = state;
    Ui *ui = context->ui;
    if (keys->waiting) {
        await_key(context, keys);
    }
    Page page = page_begin(
        context, (PageDef){"Key bindings", PAGE_WIDTH,
                           .note = keys->waiting ? "Backspace clears it, and Escape cancels"
                                                 : "Keys go by their place, in any layout"});
    float width = fminf(KEY_WIDTH, page.body.w * 0.28F);
    for (Action action = 0; action < ACTION_COUNT; action++) {
        Rect row = cut_top(&page.body, fmaxf(44, ui->target));
        Rect label = cut_left(&row, row.w - KEYS_PER_ACTION * (width + UI_GAP));
        sketch_text(&ui->sketch, left_of(label, 2), style_body(label.w), action_label(action));
        for (uint32_t slot = 0; slot < KEYS_PER_ACTION; slot++) {
            show_slot(context, keys, cut_left(&row, width), action, slot);
        }
    }
    page_back_button(context, &page);
    if (ui_button(ui, page_right_button(&page, KEY_WIDTH), "Reset all")) {
        question_ask(context->stack, (Question){"Reset all keys?", "Reset all", "Keep them", reset},
                     "Every action goes back to the keys that it came with.");
    }
}

const Screen KEYS_SCREEN = {.title = "Key bindings", .state_size = sizeof(Keys), .update = update};
