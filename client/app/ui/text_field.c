#include "client/app/ui/text_field.h"

#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/text.h"
#include "client/app/ui/widgets.h"
#include "client/platform/platform.h"
#include "proto/control/words.h"

static const char BULLET[] = "\u2022";

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static size_t character_before(const char *text, size_t offset) {
    while (offset > 0 && continues_character(text[--offset])) {
    }
    return offset;
}

static size_t character_after(const char *text, size_t offset) {
    while (text[offset] != '\0' && continues_character(text[++offset])) {
    }
    return offset;
}

static void erase(TextField field, TextCursor *cursor, size_t from, size_t to) {
    if (cursor->all_selected) {
        from = 0;
        to = strlen(field.text);
    }
    memmove(field.text + from, field.text + to, strlen(field.text + to) + 1);
    cursor->offset = from;
    cursor->all_selected = false;
}

/* Inserts as many whole characters as fit. */
static void insert(TextField field, TextCursor *cursor, const char *typed) {
    erase(field, cursor, cursor->offset, cursor->offset);
    while (*typed != '\0') {
        size_t bytes = character_after(typed, 0);
        bool full = field.characters_max > 0 && SDL_utf8strlen(field.text) >= field.characters_max;
        if (full || strlen(field.text) + bytes >= field.size) {
            return;
        }
        char *at = field.text + cursor->offset;
        memmove(at + bytes, at, strlen(at) + 1);
        memcpy(at, typed, bytes);
        cursor->offset += bytes;
        typed += bytes;
    }
}

static void insert_clipboard(TextField field, TextCursor *cursor) {
    char *clipboard = platform_paste_text();
    char line[TEXT_FIELD_SIZE_MAX];
    if (field.secret) {
        /* Cleaning could change a password. */
        text_copy(line, sizeof line, clipboard);
        line[strcspn(line, "\r\n")] = '\0';
    } else {
        words_clean_line(line, sizeof line, clipboard);
    }
    free(clipboard);
    insert(field, cursor, line);
}

void text_field_paste(TextField field) {
    insert_clipboard(field, &(TextCursor){.all_selected = true});
}

static void move_to(TextCursor *cursor, size_t offset) {
    cursor->offset = offset;
    cursor->all_selected = false;
}

static void edit(Ui *ui, TextField field) {
    TextCursor *cursor = &ui->cursor;
    if (ui->intent.typed[0] != '\0') {
        insert(field, cursor, ui->intent.typed);
    }
    size_t before = character_before(field.text, cursor->offset);
    size_t after = character_after(field.text, cursor->offset);
    /* At either end, and from a gamepad, left and right go on to the next widget. */
    bool moves_caret = ui->intent.device == DEVICE_KEYBOARD;
    if (ui_take(ui, MENU_COMMAND_ERASE_BACK)) {
        erase(field, cursor, before, cursor->offset);
    } else if (ui_take(ui, MENU_COMMAND_ERASE_FORWARD)) {
        erase(field, cursor, cursor->offset, after);
    } else if (moves_caret && before != cursor->offset && ui_take(ui, MENU_COMMAND_LEFT)) {
        move_to(cursor, before);
    } else if (moves_caret && after != cursor->offset && ui_take(ui, MENU_COMMAND_RIGHT)) {
        move_to(cursor, after);
    } else if (ui_take(ui, MENU_COMMAND_HOME)) {
        move_to(cursor, 0);
    } else if (ui_take(ui, MENU_COMMAND_END)) {
        move_to(cursor, strlen(field.text));
    } else if (ui_take(ui, MENU_COMMAND_SELECT_ALL)) {
        cursor->all_selected = true;
    } else if (ui_take(ui, MENU_COMMAND_PASTE)) {
        insert_clipboard(field, cursor);
    }
}

/* The field's text with the composition at the caret. The marks are offsets into it. */
typedef struct Shown {
    char text[(TEXT_FIELD_SIZE_MAX + TYPED_SIZE) * (sizeof BULLET - 1)];
    size_t length;
    size_t caret, composition_start, composition_end;
} Shown;

/* Adds what stands for those bytes, and returns the new length. */
static size_t show(Shown *shown, bool secret, const char *text, size_t from, size_t to) {
    for (size_t at = from; at < to; at = character_after(text, at)) {
        size_t size = secret ? strlen(BULLET) : character_after(text, at) - at;
        memcpy(shown->text + shown->length, secret ? BULLET : text + at, size);
        shown->length += size;
    }
    return shown->length;
}

static void show_all(Shown *shown, TextField field, size_t offset, const Composition *composition) {
    const char *composed = composition->text;
    size_t inner = 0;
    for (uint32_t i = 0; i < composition->caret && composed[inner] != '\0'; i++) {
        inner = character_after(composed, inner);
    }
    shown->composition_start = show(shown, field.secret, field.text, 0, offset);
    shown->caret = show(shown, field.secret, composed, 0, inner);
    shown->composition_end = show(shown, field.secret, composed, inner, strlen(composed));
    show(shown, field.secret, field.text, offset, strlen(field.text));
}

static void sketch_contents(Ui *ui, Rect box, TextField field, bool focused) {
    Shown shown = {0};
    show_all(&shown, field, focused ? ui->cursor.offset : 0,
             focused ? &ui->intent.composition : &(Composition){0});
    TextStyle style = style_body(0);
    style.quoted = true;
    float caret = focused ? text_caret(ui->canvas, style, shown.text, shown.caret) : 0;
    Point start = left_of(box, 2 - fmaxf(0, caret - (box.w - 6)));

    sketch_push_clip(&ui->sketch, box);
    if (focused && ui->cursor.all_selected) {
        float width = text_width(ui->canvas, style, shown.text);
        sketch_rect(&ui->sketch, (Rect){start.x, start.y - 13, width, 26}, COLOR_HOVER);
    }
    if (shown.text[0] == '\0' && field.placeholder) {
        sketch_text(&ui->sketch, (Point){start.x + 3, start.y},
                    style_colored(style, color_fade(COLOR_MUTED, 0.65F)), field.placeholder);
    }
    sketch_text(&ui->sketch, start, style, shown.text);
    if (shown.composition_end > shown.composition_start) {
        float from = text_caret(ui->canvas, style, shown.text, shown.composition_start);
        float to = text_caret(ui->canvas, style, shown.text, shown.composition_end);
        Rect underline = {start.x + fminf(from, to), start.y + 12, fabsf(to - from), 2};
        sketch_rect(&ui->sketch, underline, COLOR_TEXT);
    }
    if (focused && fmod(ui->seconds, 1) < 0.6) {
        sketch_rect(&ui->sketch, (Rect){start.x + caret, start.y - 12, 2, 24}, COLOR_ACCENT);
    }
    sketch_pop_clip(&ui->sketch);
}

/* False where the system has no text field of its own. */
static bool edit_by_system(const Ui *ui, Rect box, TextField field) {
    Rect all = ui->bounds;
    Rect frame = ui->in_list ? ui->list_frame : box;
    char *text = platform_edit_text(
        (PlatformField){.name = field.name,
                        .placeholder = field.placeholder,
                        .text = field.text,
                        .secret = field.secret,
                        .box = {box.x / all.w, box.y / all.h, box.w / all.w, box.h / all.h},
                        .letters = TEXT_BODY / all.h,
                        .cut_above = unit_clamp((frame.y - box.y) / box.h),
                        .cut_below = unit_clamp((rect_bottom(box) - rect_bottom(frame)) / box.h)});
    if (!text) {
        return false;
    }
    insert(field, &(TextCursor){.all_selected = true}, text);
    free(text);
    return true;
}

/* A keyboard on the screen covers half of it, so a finger has to ask for one. */
static bool is_typed_in(Ui *ui, WidgetState state, TextField field) {
    if (state.clicked || (state.focused && ui->intent.device != DEVICE_TOUCH)) {
        ui->typing = state.id;
    }
    return state.focused && (ui->typing == state.id || (field.flags & WIDGET_TYPE_AT_ONCE));
}

bool ui_text_field(Ui *ui, Rect row, TextField field) {
    CHECK(field.size <= TEXT_FIELD_SIZE_MAX);
    WidgetState state = ui_widget(ui, field.name, row, field.flags | WIDGET_QUIET);
    ui->has_text_field = true;
    Rect box = row;
    if (field.labelled) {
        ui_sketch_row(ui, row, state);
        box = rect_inset(ui_sketch_label(ui, row, field.name), 6);
    }
    sketch_rounded(&ui->sketch, box, UI_RADIUS - 3, COLOR_NIGHT);
    Rect inside = {box.x + 12, box.y, box.w - 24, box.h};

    bool typing = is_typed_in(ui, state, field);
    if (typing) {
        sketch_outline(&ui->sketch, box, UI_RADIUS - 3, 2, COLOR_ACCENT);
        ui->wants_text = true;
        ui->text_area = row;
    }
    if (state.focused) {
        size_t length = strlen(field.text);
        if (ui->cursor.field != state.id || ui->cursor.offset > length || state.clicked) {
            ui->cursor = (TextCursor){.field = state.id, .offset = length};
        }
    } else if (ui->cursor.field == state.id) {
        ui->cursor.field = 0;
    }
    if (!typing || !edit_by_system(ui, inside, field)) {
        if (state.focused) {
            edit(ui, field);
        }
        sketch_contents(ui, inside, field, typing);
    }
    return state.activated && !state.clicked;
}
