#include "client/app/screens/page.h"

#include "client/app/draw/emotes.h"
#include "client/app/draw/portraits.h"
#include "client/app/ui/text_field.h"

#define HEADING_HEIGHT 52.0F
#define FOOTER_HEIGHT 52.0F
#define NARROW 520.0F
#define TAB_WIDTH 110.0F
#define TABS_WIDTH_MIN 400.0F

enum { LINES_A_PRESS = 8 };

typedef struct CardSizes {
    float outside, margin, section_gap, title;
} CardSizes;

static const CardSizes ROOMY = {12, 32, 8, 34}, TIGHT = {6, 15, 0, 28};

static void paint_panel(Canvas *canvas, const SketchMark *mark) {
    draw_panel(canvas, mark->rect);
}

/* How much height the note and the tabs take under the title: 0 for one that fits beside it. */
typedef struct UnderTitle {
    float note, tabs;
} UnderTitle;

static UnderTitle measure_under_title(Ui *ui, const PageDef *def, float width, float beside) {
    UnderTitle under = {0};
    if (def->tabs && beside < fmaxf(TAB_WIDTH * (float)def->tab_count, TABS_WIDTH_MIN)) {
        under.tabs = UI_ROW + UI_GAP;
    }
    bool is_free = !def->tabs || under.tabs > 0;
    if (def->note && (!is_free || beside < text_width(ui->canvas, style_note(0), def->note))) {
        under.note = text_paragraph_height(ui->canvas, style_note(width), def->note) + UI_GAP;
    }
    return under;
}

static void show_note_and_tabs(Page *page, const PageDef *def, UnderTitle under) {
    Ui *ui = page->context->ui;
    if (under.note > 0) {
        Rect row = cut_top(&page->body, under.note - UI_GAP);
        sketch_paragraph(&ui->sketch, (Point){row.x, row.y - 6}, style_note(row.w), def->note);
    } else if (def->note) {
        sketch_text(&ui->sketch, right_of(page->heading, 0),
                    style_aligned(style_note(0), ALIGN_RIGHT), def->note);
    }
    if (def->tabs) {
        Rect row = under.tabs > 0 ? cut_top(&page->body, UI_ROW)
                                  : cut_right(&page->heading, fminf(page->heading.w, 620));
        page->tab_changed = ui_tabs(ui, row, def->tabs, def->tab_count, def->tab);
    }
}

Page page_begin(ScreenContext *context, PageDef def) {
    Ui *ui = context->ui;
    PageMemory *memory = context->page;
    CardSizes sizes = overlay_layout(context).compact ? TIGHT : ROOMY;
    Rect room = rect_inset(ui->safe, sizes.outside);
    float width = fminf(def.width, room.w) - 2 * sizes.margin;
    Page page = {.narrow = def.width > room.w && width < NARROW, .context = context};

    TextStyle title = style_strong(width);
    title.size = sizes.title;
    float title_width = text_width(ui->canvas, title, def.title);
    UnderTitle under = measure_under_title(ui, &def, width, width - title_width - 2 * UI_GAP);
    float extra_rows = (float)memory->extra_footer_rows * (FOOTER_HEIGHT + UI_GAP);
    float around = 2 * (sizes.margin + UI_GAP + sizes.section_gap) + HEADING_HEIGHT + under.note +
                   under.tabs + extra_rows + FOOTER_HEIGHT;
    float height = def.height == 0 ? around + memory->body_height
                   : page.narrow   ? room.h
                                   : def.height;
    Rect card = rect_around(rect_center(room), width + 2 * sizes.margin, fminf(height, room.h));
    sketch_rect(&ui->sketch, ui->bounds, color_fade(COLOR_NIGHT, 0.45F));
    sketch_add(&ui->sketch, (SketchMark){paint_panel, .rect = card});

    page.body = rect_inset(card, sizes.margin);
    page.heading = cut_top(&page.body, HEADING_HEIGHT);
    page.footer = page.footer_row = cut_bottom(&page.body, FOOTER_HEIGHT);
    page.body.y += sizes.section_gap;
    page.body.h -= 2 * sizes.section_gap + extra_rows;
    sketch_text(&ui->sketch, left_of(page.heading, 0), title, def.title);
    cut_left(&page.heading, title_width + UI_GAP);
    show_note_and_tabs(&page, &def, under);
    if (page.tab_changed) {
        memory->list = (List){0};
    }
    page.scrolls = !def.has_list;
    if (page.scrolls) {
        page.body = ui_scroll_begin(ui, &memory->list, page.body, memory->body_height);
        page.body_top = page.body.y;
    }
    return page;
}

Rect page_row(Page *page) {
    return cut_top(&page->body, UI_ROW);
}

Rect page_value_row(Page *page) {
    return cut_top(&page->body, page->narrow ? UI_TALL_ROW : UI_ROW);
}

void page_paragraph(Page *page, TextStyle style, const char *text) {
    Ui *ui = page->context->ui;
    style.max_width = style.max_width > 0 ? fminf(style.max_width, page->body.w) : page->body.w;
    Rect row = cut_top(&page->body, text_paragraph_height(ui->canvas, style, text));
    sketch_paragraph(&ui->sketch,
                     (Point){style.align == ALIGN_CENTER ? rect_center(row).x : row.x, row.y},
                     style, text);
}

Rect page_footer(Page *page) {
    PageMemory *memory = page->context->page;
    if (page->scrolls) {
        page->scrolls = false;
        memory->body_height = fmaxf(page->body.y - UI_GAP - page->body_top, 0);
        ui_list_end(page->context->ui, &memory->list);
    }
    memory->extra_footer_rows = page->extra_rows;
    return page->footer;
}

static Rect footer_button(Page *page, float width, Rect (*cut)(Rect *, float)) {
    Rect footer = page_footer(page);
    if (page->buttons++ >= 2 && footer.w < width) {
        page->context->page->extra_footer_rows = ++page->extra_rows;
        Rect row = page->footer_row;
        row.y -= (float)page->extra_rows * (FOOTER_HEIGHT + UI_GAP);
        return row;
    }
    float most = cut == cut_left ? share_of(page->footer_row, 2) : footer.w;
    return cut(&page->footer, page->narrow && cut == cut_right ? most : fminf(width, most));
}

Rect page_left_button(Page *page, float width) {
    return footer_button(page, width, cut_left);
}

Rect page_right_button(Page *page, float width) {
    return footer_button(page, width, cut_right);
}

bool page_wants_back(Ui *ui) {
    bool wanted = ui_take(ui, MENU_COMMAND_BACK);
    if (wanted) {
        ui_sound(ui, MENU_BACK);
    }
    return wanted;
}

void page_back_button(ScreenContext *context, Page *page) {
    if (ui_button(context->ui, page_left_button(page, 140), "Back") ||
        page_wants_back(context->ui)) {
        stack_pop(context->stack);
    }
}

bool page_name_row(Page *page, char name[NAME_SIZE], unsigned flags) {
    char nickname[NAME_SIZE];
    identity_nickname(&page->context->profile->identity, nickname);
    return ui_text_field(
        page->context->ui, page_value_row(page),
        (TextField){"Name", true, nickname, name, NAME_SIZE, NAME_CHARACTERS_MAX, .flags = flags});
}

void page_mode_rows(Page *page, uint32_t *mode, uint32_t *difficulty) {
    Ui *ui = page->context->ui;
    ui_stepper(ui, page_value_row(page), "Mode", mode_info(*mode)->label, mode, MODE_COUNT);
    /* It has room for the longest, so that no row moves under a finger. */
    TextStyle style = style_note(page->body.w - 2 * UI_PADDING);
    float height = 0;
    for (Mode other = 0; other < MODE_COUNT; other++) {
        height = fmaxf(height, text_paragraph_height(ui->canvas, style, mode_info(other)->blurb));
    }
    Rect note = cut_top(&page->body, height);
    sketch_paragraph(&ui->sketch, (Point){note.x + UI_PADDING, note.y}, style,
                     mode_info(*mode)->blurb);
    ui_stepper(ui, page_value_row(page), "Difficulty", difficulty_label(*difficulty), difficulty,
               DIFFICULTY_COUNT);
}

void page_skill_row(Page *page, uint32_t *choice) {
    static const char *const LABELS[SKILL_CHOICE_COUNT] = {"Auto", "Gentle", "Fair", "Sharp"};
    ui_stepper(page->context->ui, page_value_row(page), "Bot skill", LABELS[*choice], choice,
               SKILL_CHOICE_COUNT);
}

static void paint_spinner(Canvas *canvas, const SketchMark *mark) {
    draw_arc(canvas, mark->at, 14, 4, (float)fmod(mark->seconds, 1) * FULL_TURN, 4.4F,
             COLOR_ACCENT);
}

void page_spinner(ScreenContext *context, Point at) {
    sketch_add(&context->ui->sketch,
               (SketchMark){paint_spinner, .at = at, .seconds = context->animation_seconds});
}

void page_wait_row(Page *page, const char *text) {
    Rect row = cut_top(&page->body, 36);
    page_spinner(page->context, left_of(row, 18));
    sketch_text(&page->context->ui->sketch, left_of(row, 46), style_strong(row.w - 46), text);
}

Color page_ping_color(uint32_t ping_ms) {
    return ping_ms < 80 ? COLOR_GOOD : ping_ms < 160 ? COLOR_WARNING : COLOR_DANGER;
}

void page_caption(Ui *ui, Rect row, const char *text) {
    sketch_text(&ui->sketch, (Point){row.x + 2, row.y + row.h - 8}, style_note(row.w), text);
}

void page_two_lines(Sketch *sketch, Rect row, float width, const char *first, const char *second) {
    Point at = left_of(row, UI_PADDING);
    sketch_text(sketch, (Point){at.x, at.y - 11}, style_strong(width), first);
    sketch_text(sketch, (Point){at.x, at.y + 13}, style_note(width), second);
}

static void paint_swatch(Canvas *canvas, const SketchMark *mark) {
    draw_skin_swatch(canvas, mark->at, 18, mark->which);
}

void page_player(Sketch *sketch, Rect row, float width, const PlayerInfo *player) {
    sketch_add(sketch, (SketchMark){paint_swatch, .at = left_of(row, 36), .which = player->skin});
    TextStyle name = style_body(width - 72);
    name.quoted = true;
    sketch_text(sketch, left_of(row, 72), name, player->name);
}

HudLayout overlay_layout(const ScreenContext *context) {
    return hud_layout(context->ui->canvas, context->play->scene, context->play->replay != NULL);
}

bool overlay_corner_button(ScreenContext *context, CornerButton corner, const char *name,
                           Sprite sprite) {
    Rect row = overlay_layout(context).buttons;
    Rect place = {row.x + (float)corner * (row.h + UI_GAP), row.y, row.h, row.h};
    bool lit = corner == CORNER_LOG && context->hud->show_log;
    return ui_icon_button(context->ui, place, (Icon){name, sprite, 0, lit, WIDGET_POINTER_ONLY});
}

Rect overlay_bar(const ScreenContext *context, float width) {
    Rect bar = overlay_layout(context).bar;
    return rect_around(rect_center(bar), fminf(width, bar.w), bar.h);
}

int32_t overlay_follow_buttons(Ui *ui, Rect *bar) {
    Icon previous = {"Previous snake", SPRITE_ARROW, HALF_TURN, .flags = WIDGET_POINTER_ONLY};
    Icon next = {"Next snake", SPRITE_ARROW, .flags = WIDGET_POINTER_ONLY};
    bool back = ui_icon_button(ui, cut_left(bar, bar->h), previous);
    bool on = ui_icon_button(ui, cut_right(bar, bar->h), next);
    return (int32_t)on - (int32_t)back;
}

bool overlay_emote_buttons(ScreenContext *context, Rect row, unsigned flags) {
    Ui *ui = context->ui;
    bool pressed = false;
    for (Emote emote = 0; emote < EMOTE_COUNT && row.w > row.h - 1; emote++) {
        Rect place = cut_left(&row, row.h);
        WidgetState state = ui_widget(ui, emote_look(emote)->words, place, flags | WIDGET_QUIET);
        ui_sketch_plate(ui, place, state, color_fade(COLOR_RAISED, 0.6F));
        sketch_sprite(&ui->sketch, emote_look(emote)->sprite, rect_center(place), 30, 0,
                      COLOR_WHITE);
        if (state.activated) {
            client_emote(context->play->link->client, emote);
            pressed = true;
        }
    }
    return pressed;
}

void overlay_emote_keys(ScreenContext *context) {
    Action action = context->ui->intent.action;
    if (action >= ACTION_EMOTE && action < ACTION_COUNT) {
        client_emote(context->play->link->client, (Emote)(action - ACTION_EMOTE));
    }
}

void overlay_toggle_log(ScreenContext *context) {
    context->hud->show_log = !context->hud->show_log;
    context->hud->log_scroll = 0;
}

/* Only a finger drags the log. A mouse has its wheel, and may steer through the panel. */
static int32_t lines_dragged(Ui *ui, Rect lines) {
    const float line = 28;
    unsigned flags = WIDGET_POINTER_ONLY | WIDGET_QUIET | WIDGET_PASSIVE;
    if (ui->intent.device != DEVICE_TOUCH || !ui_widget(ui, "Log lines", lines, flags).held) {
        return 0;
    }
    float count = truncf((ui->intent.at.y - ui->held_from.y) / line);
    ui->held_from.y += count * line;
    return (int32_t)count;
}

/* The steering keys are busy, so the log scrolls by others. */
static int32_t lines_to_scroll(Ui *ui, HudLayout layout) {
    Rect lines = rect_inset(layout.log, 8);
    Rect heading = cut_top(&lines, layout.buttons.h);
    Rect down = cut_right(&heading, heading.h);
    Rect up = cut_right(&heading, heading.h);
    Icon older = {"Older events", SPRITE_ARROW, -HALF_TURN / 2, .flags = WIDGET_POINTER_ONLY};
    Icon newer = {"Newer events", SPRITE_ARROW, HALF_TURN / 2, .flags = WIDGET_POINTER_ONLY};
    bool back = ui_icon_button(ui, up, older) || ui_take(ui, MENU_COMMAND_PAGE_UP);
    bool on = ui_icon_button(ui, down, newer) || ui_take(ui, MENU_COMMAND_PAGE_DOWN);
    return ((int32_t)back - (int32_t)on) * LINES_A_PRESS + (int32_t)lroundf(ui->intent.wheel) +
           lines_dragged(ui, lines);
}

void overlay_log_and_stats(ScreenContext *context) {
    Ui *ui = context->ui;
    HudOptions *hud = context->hud;
    if (overlay_corner_button(context, CORNER_LOG, "Event log", SPRITE_LOG) ||
        ui->intent.action == ACTION_LOG || (hud->show_log && page_wants_back(ui))) {
        overlay_toggle_log(context);
    }
    if (hud->show_log) {
        int32_t last =
            context->play->scene ? max_i32((int32_t)context->play->scene->feed_count - 1, 0) : 0;
        int32_t wanted = (int32_t)hud->log_scroll + lines_to_scroll(ui, overlay_layout(context));
        hud->log_scroll = (uint32_t)clamp_i32(wanted, 0, last);
    }
    if (ui->intent.action == ACTION_STATS) {
        hud->show_stats = !hud->show_stats;
    }
}
