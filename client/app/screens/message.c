#include <ctype.h>

#include "base/text.h"
#include "client/app/screens/page.h"

#define WIDTH 600.0F

static void update(ScreenContext *context, void *state) {
    const MessageScreen *message = state;
    TextStyle style = style_body(WIDTH - 64);
    float height = text_paragraph_height(context->ui->canvas, style, message->text);
    Page page = page_begin(context->ui, message->heading, WIDTH, page_height_for(height));
    sketch_paragraph(&context->ui->sketch, (Point){page.body.x, page.body.y - 6}, style,
                     message->text);
    if (ui_main_button(context->ui, cut_right(&page.footer, 140), "OK", NULL) ||
        page_wants_back(context->ui)) {
        stack_pop(context->stack);
    }
}

static void enter(ScreenContext *context, void *state) {
    (void)state;
    ui_sound(context->ui, MENU_REFUSE);
}

static const Screen MESSAGE_SCREEN = {
    .title = "Message", .state_size = sizeof(MessageScreen), .update = update, .enter = enter};

void message_show(ScreenStack *stack, const char *heading, const char *text) {
    MessageScreen *message = stack_push(stack, &MESSAGE_SCREEN);
    message->heading = heading;
    text_copy(message->text, sizeof message->text, text);
    message->text[0] = (char)toupper((unsigned char)message->text[0]);
}
