#include "client/app/screens/page.h"
#include "client/app/ui/text_field.h"

static void update(ScreenContext *context, void *state) {
    char *line = state;
    Ui *ui = context->ui;
    Rect bar = overlay_bar(context, 760);
    Rect middle = overlay_layout(context).middle;
    Rect emotes = {middle.x, middle.y, overlay_emotes_width(bar.h), bar.h};
    bool emoted = overlay_emote_buttons(context, emotes, 0);
    Rect close = cut_right(&bar, bar.h);
    Rect send = cut_right(&bar, bar.w < 500 ? 70 : 100);
    TextField field = {.name = "Message",
                       .placeholder = "Say something to the room",
                       .text = line,
                       .size = CHAT_SIZE,
                       .flags = WIDGET_TYPE_AT_ONCE | WIDGET_PREFERRED};
    bool entered = ui_text_field(ui, bar, field);
    entered = ui_button(ui, send, "Send") || entered;
    if (entered && line[0] != '\0') {
        client_say(context->play->link->client, line);
    }
    if (ui_icon_button(ui, close, (Icon){.name = "Close", .sprite = SPRITE_CROSS}) || entered ||
        emoted || page_wants_back(ui)) {
        stack_pop(context->stack);
    }
}

const Screen CHAT_SCREEN = {"Chat", BEHIND_HUD, CHAT_SIZE, .update = update};
