#include <string.h>

#include "base/check.h"
#include "client/app/draw/portraits.h"
#include "client/app/screens/page.h"

#define PICTURE 64.0F
#define TOPIC_HEIGHT 136.0F

typedef enum HelpTab { TAB_HUNTING, TAB_CONTROLS, TAB_WAVES, TAB_CREDITS, TAB_COUNT } HelpTab;

typedef struct Topic {
    Sprite picture;
    const char *heading, *text;
} Topic;

static const Topic HUNTING[] = {
    {SPRITE_MOUSE_COAT, "Eat or starve",
     "Your hunger bar drains all the time, and only mice refill it. Each one makes you longer."},
    {SPRITE_ALERT, "Mice run from heads",
     "The longer you grow, the faster they get, and the more they are worth. The coat shows it."},
    {SPRITE_APP_ICON, "Coil, then strike",
     "Bodies block mice. Circle a fast one from afar, close the loop, and turn in. You may cross "
     "yourself."},
    {SPRITE_ROCK_MOSSY, "Mind your head",
     "Walls, rocks, bushes and rivals kill. New rocks and bushes show a warning first."},
    {SPRITE_CROWN, "Hunt",
     "The highest score after five minutes wins. A death costs your length, but not your score."},
    {SPRITE_HEADSTONE, "Survival",
     "One life. Alone, last as long as you can. In company, the last snake alive wins."},
};

static const Topic WAVES[] = {
    {SPRITE_HEART, "One team",
     "Eat the quota to clear a wave. The edges wrap round. Lives are shared, so mind each other's "
     "bodies."},
    {SPRITE_MUSHROOM, "Mushrooms",
     "They kill, and every wave adds more. Each one standing pays a bonus when a wave is cleared."},
    {SPRITE_JELLY, "Green jelly",
     "It appears after a quick run of catches. Eat it to raise your combo, and keep catching."},
    {SPRITE_TOAD, "Voles and toads",
     "A vole is slow and filling. A toad is easy to catch, but toxic: it sets your hunger back."},
    {SPRITE_WEASEL, "Weasels",
     "A pack signals, then rushes at your tail. Meet them head first, or hide in tall grass."},
    {SPRITE_MOON, "Night", "Every other wave is dark. You see less, and so do the mice."},
};

static void paint_creature(Canvas *canvas, const SketchMark *mark) {
    draw_creature_portrait(canvas, (CreatureKind)mark->which, mark->at, PICTURE);
}

/* A mouse and a weasel are made of several sprites. */
static void sketch_picture(Sketch *sketch, Sprite sprite, Point center) {
    sketch_circle(sketch, center, PICTURE * 0.62F, COLOR_HOVER);
    if (sprite == SPRITE_MOUSE_COAT || sprite == SPRITE_WEASEL) {
        CreatureKind kind = sprite == SPRITE_WEASEL ? CREATURE_WEASEL : CREATURE_MOUSE;
        sketch_add(sketch, (SketchMark){paint_creature, .at = center, .which = kind});
    } else {
        sketch_sprite(sketch, sprite, center, PICTURE * 0.85F, 0, COLOR_WHITE);
    }
}

static void sketch_topics(Sketch *sketch, Rect area, const Topic *topics, size_t count) {
    Rect row = {0};
    for (size_t i = 0; i < count; i++) {
        row = i % 2 == 0 ? cut_top(&area, TOPIC_HEIGHT) : row;
        Rect cell = rect_inset(cut_left(&row, share_of(area, 2)), 8);
        sketch_picture(sketch, topics[i].picture, (Point){cell.x + 40, cell.y + 42});
        cut_left(&cell, 86);
        sketch_text(sketch, (Point){cell.x, cell.y + 12},
                    style_colored(style_strong(0), COLOR_ACCENT), topics[i].heading);
        sketch_paragraph(sketch, (Point){cell.x, cell.y + 28}, style_body(cell.w), topics[i].text);
    }
}

static Phrase key_of(const Bindings *bindings, Action action) {
    return phrase("%s", action_caption(bindings, action));
}

static void sketch_controls(Sketch *sketch, Rect area, const Bindings *bindings) {
    const Phrase steer = phrase_steering_keys(bindings);
    const Phrase turn = phrase("%s or %s", key_of(bindings, ACTION_TURN_LEFT).text,
                               key_of(bindings, ACTION_TURN_RIGHT).text);
    const Phrase chat = key_of(bindings, ACTION_CHAT);
    const Phrase log = key_of(bindings, ACTION_LOG);
    const Phrase stats = key_of(bindings, ACTION_STATS);
    const char *const rows[][4] = {
        {"", "Keyboard", "Mouse or touch", "Gamepad"},
        {"Steer", steer.text, "Click or tap a spot", "Stick or D-pad"},
        {"Loop", turn.text, "Hold and drag", "Shoulder buttons"},
        {"Menu and pause", "Escape", "Top left button", "Start"},
        {"Chat", chat.text, "Top left button", "X"},
        {"Event log", log.text, "Top left button", "Y"},
        {"Scroll the log", "Page Up, Page Down", "Wheel or arrows", "Triggers"},
        {"Statistics", stats.text, "The menu", "Back"},
        {"Full screen", "F11", "Settings", "Settings"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Rect row = cut_top(&area, 38);
        if (i % 2 == 1) {
            sketch_rounded(sketch, rect_inset(row, -3), UI_RADIUS, color_fade(COLOR_RAISED, 0.5F));
        }
        for (size_t column = 0; column < COUNT_OF(rows[i]); column++) {
            Rect cell = cut_left(&row, share_of(area, COUNT_OF(rows[i])));
            TextStyle style = i == 0 || column == 0 ? style_strong(cell.w) : style_body(cell.w);
            sketch_text(sketch, left_of(cell, 14),
                        style_colored(style, i == 0 ? COLOR_ACCENT : COLOR_TEXT), rows[i][column]);
        }
    }
}

static void sketch_credits(Sketch *sketch, Rect area) {
    sketch_logo(sketch, rect_center(cut_top(&area, 170)), 420, 0);
    sketch_paragraph(sketch, (Point){rect_center(area).x, area.y + 10},
                     style_aligned(style_body(680), ALIGN_CENTER),
                     "Version " RATSNAKE_VERSION ". Free software under the MIT licence.\n"
                     "Its code, pictures and sounds were made for this game.\n\n"
                     "It stands on SDL with SDL_image and SDL_mixer, on Pango, cairo and your "
                     "system's fonts, and on ENet, libsodium, protobuf-c, utf8proc, xxHash and "
                     "zstd. Its server adds libuv, SQLite, libmicrohttpd, libcurl and cJSON.\n\n"
                     "Thanks to all who make them.");
}

static void show_hints_button(ScreenContext *context, Rect place) {
    bool *learned = context->profile->settings.learned;
    bool any = memchr(learned, true, sizeof context->profile->settings.learned) != NULL;
    if (any && ui_button(context->ui, place, "Show the hints again")) {
        memset(learned, 0, sizeof context->profile->settings.learned);
    }
}

static void update(ScreenContext *context, void *state) {
    static const char *const TABS[TAB_COUNT] = {"Hunting", "Controls", "Waves", "Credits"};
    uint32_t *tab = state;
    Sketch *sketch = &context->ui->sketch;
    Page page = page_begin(context->ui, "Help", 1040, page_height_for(3 * (TOPIC_HEIGHT + UI_GAP)));
    ui_tabs(context->ui, cut_right(&page.heading, 620), TABS, TAB_COUNT, tab);
    if (*tab == TAB_HUNTING) {
        sketch_topics(sketch, page.body, HUNTING, COUNT_OF(HUNTING));
    } else if (*tab == TAB_CONTROLS) {
        sketch_controls(sketch, page.body, &context->profile->settings.bindings);
    } else if (*tab == TAB_WAVES) {
        sketch_topics(sketch, page.body, WAVES, COUNT_OF(WAVES));
    } else {
        sketch_credits(sketch, page.body);
    }
    page_back_button(context, &page);
    show_hints_button(context, cut_right(&page.footer, 260));
}

const Screen HELP_SCREEN = {.title = "Help", .state_size = sizeof(uint32_t), .update = update};
