/* Dialogs: a message, and a question. */
#include <ctype.h>

#include "base/text.h"
#include "client/app/screens/page.h"

#define WIDTH 600.0F

static Page begin_dialog(ScreenContext *context, const char *heading, const char *text) {
    Page page = page_begin(context, (PageDef){heading, .width = WIDTH});
    page_paragraph(&page, style_body(0), text);
    cut_top(&page.body, 0);
    return page;
}

static void update(ScreenContext *context, void *state) {
    const MessageScreen *message = state;
    Page page = begin_dialog(context, message->heading, message->text);
    if (ui_main_button(context->ui, page_right_button(&page, 140), "OK", NULL) ||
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

typedef struct QuestionScreen {
    Question question;
    char text[ERROR_TEXT_MAX];
} QuestionScreen;

static void update_question(ScreenContext *context, void *state) {
    const QuestionScreen *screen = state;
    Ui *ui = context->ui;
    Page page = begin_dialog(context, screen->question.heading, screen->text);
    bool yes = ui_button(ui, page_left_button(&page, PAGE_BUTTON_WIDTH), screen->question.yes);
    bool no =
        ui_main_button(ui, page_right_button(&page, PAGE_BUTTON_WIDTH), screen->question.no, NULL);
    if (yes || no || page_wants_back(ui)) {
        stack_pop(context->stack);
    }
    if (yes) {
        screen->question.act(context);
    }
}

static const Screen QUESTION_SCREEN = {
    .title = "Question", .state_size = sizeof(QuestionScreen), .update = update_question};

void question_ask(ScreenStack *stack, Question question, const char *text) {
    QuestionScreen *screen = stack_push(stack, &QUESTION_SCREEN);
    screen->question = question;
    text_copy(screen->text, sizeof screen->text, text);
}

bool question_is_open(const ScreenStack *stack, void (*act)(ScreenContext *context)) {
    const QuestionScreen *screen = stack->top->state;
    return stack_top_is(stack, &QUESTION_SCREEN) && screen->question.act == act;
}
