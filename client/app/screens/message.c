#include <ctype.h>

#include "base/text.h"
#include "client/app/screens/page.h"

#define WIDTH 600.0F

static void show(App *app, void *state) {
    const MessageScreen *message = state;
    TextStyle style = style_body(WIDTH - 64);
    float height = text_paragraph_height(app->ui.canvas, style, message->text);
    Page page = page_begin(app, message->heading, WIDTH, page_height_for(height));
    draw_paragraph(app->ui.canvas, (Point){page.body.x, page.body.y - 6}, style, message->text);
    if (ui_main_button(&app->ui, cut_right(&page.footer, 140), "OK", NULL) ||
        page_wants_back(app)) {
        stack_pop(&app->stack);
    }
}

static void enter(App *app, void *state) {
    (void)state;
    ui_sound(&app->ui, MENU_REFUSE);
}

static const Screen MESSAGE_SCREEN = {
    .title = "Message", .state_size = sizeof(MessageScreen), .show = show, .enter = enter};

void message_show(App *app, const char *heading, const char *text) {
    MessageScreen *message = stack_push(&app->stack, &MESSAGE_SCREEN);
    message->heading = heading;
    text_copy(message->text, sizeof message->text, text);
    message->text[0] = (char)toupper((unsigned char)message->text[0]);
}
