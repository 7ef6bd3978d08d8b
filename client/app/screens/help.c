#include <string.h>

#include "base/check.h"
#include "client/app/draw/portraits.h"
#include "client/app/screens/page.h"

#define PICTURE 64.0F
#define TOPIC_HEIGHT 136.0F
#define TWO_COLUMNS_FROM 760.0F

typedef enum HelpTab {
    TAB_HUNTING,
    TAB_POINTS,
    TAB_CONTROLS,
    TAB_WAVES,
    TAB_CREDITS,
    TAB_COUNT
} HelpTab;

typedef struct Topic {
    Sprite picture;
    const char *heading, *text;
} Topic;

static const Topic HUNTING[] = {
    {SPRITE_MOUSE_COAT, "Eat or starve",
     "Your food bar drains all the time, and only mice refill it. Each one makes you longer."},
    {SPRITE_SWIFT_COAT, "Mice run from heads",
     "They get faster and pay more as you grow. A lean one with a lightning tail outruns you."},
    {SPRITE_ICON, "Coil, then strike",
     "Bodies block mice. Circle a fast one from afar, close the loop, and turn in. You may cross "
     "yourself."},
    {SPRITE_ROCK_MOSSY, "Mind your head",
     "Walls, rocks, bushes and rivals kill. New rocks and bushes warn you first. Headstones are "
     "harmless."},
    {SPRITE_CROWN, "Hunt",
     "The highest score after five minutes wins. A death costs your length, but not your score."},
    {SPRITE_HEADSTONE, "Survival",
     "One life. Alone, last as long as you can. In company, the last snake alive wins."},
};

static const Topic POINTS[] = {
    {SPRITE_STAR, "Styles",
     "How you catch a mouse sets its worth. A chase pays once, and a coil against your own body a "
     "quarter more."},
    {SPRITE_BUSH, "Corners and steals",
     "A mouse pays double against a rock or bush. So does one against a rival's body, or in its "
     "pen."},
    {SPRITE_ICON, "Pens",
     "Go round mice and cross your own body. Each pays once more for every mouse shut in, up to "
     "six times."},
    {SPRITE_MOUSE_COAT, "Nests",
     "A burrow shows on the map five seconds before its litter comes out. Circle it early to pen "
     "them all."},
    {SPRITE_SKULL, "Bounties",
     "A rival who dies on your body pays points and food by its length, and the leader pays "
     "double."},
    {SPRITE_MEDAL, "Medals and skins",
     "Lessons teach each of these. Medals, the daily run and feats in a match earn new skins."},
};

static const Topic WAVES[] = {
    {SPRITE_HEART, "One team",
     "Eat the quota to clear a wave. The edges wrap round. Lives are shared, and team-mates pass "
     "through each other."},
    {SPRITE_MUSHROOM, "Mushrooms",
     "A purple cap with a skull kills. Every wave adds more, and each pays a bonus when a wave is "
     "cleared."},
    {SPRITE_JELLY, "Green jelly",
     "It appears after a quick run of catches. Eat it to raise your combo, and keep catching."},
    {SPRITE_TOAD, "Voles and toads",
     "A vole is slow and filling. A toad is easy to catch, but toxic: it drains your food."},
    {SPRITE_WEASEL, "Weasels",
     "A pack signals, then rushes at your tail. Meet them head first, or hide in tall grass."},
    {SPRITE_MOON, "Night", "Every other wave is dark. You see less, and so do the mice."},
};

static void paint_creature(Canvas *canvas, const SketchMark *mark) {
    draw_creature_portrait(canvas, (CreatureKind)mark->which, mark->at, PICTURE);
}

static void paint_swift_mouse(Canvas *canvas, const SketchMark *mark) {
    draw_prey_portrait(canvas, CREATURE_MOUSE, 1.5F, mark->at, PICTURE * 0.85F);
}

/* A mouse and a weasel are made of several sprites. */
static void sketch_picture(Sketch *sketch, Sprite sprite, Point center) {
    sketch_circle(sketch, center, PICTURE * 0.62F, COLOR_HOVER);
    if (sprite == SPRITE_MOUSE_COAT || sprite == SPRITE_WEASEL) {
        CreatureKind kind = sprite == SPRITE_WEASEL ? CREATURE_WEASEL : CREATURE_MOUSE;
        sketch_add(sketch, (SketchMark){paint_creature, .at = center, .which = kind});
    } else if (sprite == SPRITE_SWIFT_COAT) {
        sketch_add(sketch, (SketchMark){paint_swift_mouse, .at = center});
    } else {
        sketch_sprite(sketch, sprite, center, PICTURE * 0.85F, 0, COLOR_WHITE);
    }
}

/* Returns its height. */
static float sketch_topic(Ui *ui, Rect cell, const Topic *topic, float text_size) {
    Sketch *sketch = &ui->sketch;
    sketch_picture(sketch, topic->picture, (Point){cell.x + 40, cell.y + 42});
    cut_left(&cell, 86);
    sketch_text(sketch, (Point){cell.x, cell.y + 12},
                style_colored(style_strong(cell.w), COLOR_ACCENT), topic->heading);
    TextStyle style = style_body(cell.w);
    style.size = text_size;
    sketch_paragraph(sketch, (Point){cell.x, cell.y + 28}, style, topic->text);
    return fmaxf(28 + text_paragraph_height(ui->canvas, style, topic->text), 84);
}

static void show_topics(ScreenContext *context, Page *page, const Topic *topics, size_t count) {
    bool compact = overlay_layout(context).compact;
    uint32_t columns = page->body.w >= TWO_COLUMNS_FROM ? 2 : 1;
    for (size_t first = 0; first < count; first += columns) {
        Rect row = page->body;
        float height = compact ? 0 : TOPIC_HEIGHT;
        for (size_t i = first; i < first + columns && i < count; i++) {
            Rect cell = rect_inset(cut_left(&row, share_of(page->body, columns)), compact ? 2 : 8);
            height = fmaxf(
                height, sketch_topic(context->ui, cell, &topics[i], compact ? 17 : TEXT_BODY) + 6);
        }
        cut_top(&page->body, height);
    }
}

static Phrase key_of(const Bindings *bindings, Action action) {
    return phrase("%s", action_caption(bindings, action));
}

/* A narrow page has room for one device: that in the player's hand. */
static void show_controls(Ui *ui, Page *page, const Bindings *bindings) {
    static const size_t COLUMN_OF[] = {
        [DEVICE_KEYBOARD] = 1, [DEVICE_MOUSE] = 2, [DEVICE_TOUCH] = 2, [DEVICE_GAMEPAD] = 3};
    Sketch *sketch = &ui->sketch;
    const Phrase steer = phrase_steering_keys(bindings);
    const Phrase turn = phrase("%s or %s", key_of(bindings, ACTION_TURN_LEFT).text,
                               key_of(bindings, ACTION_TURN_RIGHT).text);
    const Phrase chat = key_of(bindings, ACTION_CHAT);
    const Phrase log = key_of(bindings, ACTION_LOG);
    const Phrase stats = key_of(bindings, ACTION_STATS);
    const char *const rows[][4] = {
        {"", "Keyboard", "Mouse or touch", "Gamepad"},
        {"Steer", steer.text, "Point, tap or drag", "Stick or D-pad"},
        {"Hold to loop", turn.text, "Drag in a circle", "Shoulder buttons"},
        {"Menu and pause", "Escape", "Top left button", "Start"},
        {"Chat", chat.text, "Top left button", "X"},
        {"Event log", log.text, "Top left button", "Y"},
        {"Scroll the log", "Page Up, Page Down", "Wheel or arrows", "Triggers"},
        {"Statistics", stats.text, "The menu", "Back"},
        {"Full screen", "F11", "Settings", "Settings"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Rect row = cut_top(&page->body, 38);
        if (i % 2 == 1) {
            sketch_rounded(sketch, rect_inset(row, -3), UI_RADIUS, color_fade(COLOR_RAISED, 0.5F));
        }
        for (size_t column = 0; column < COUNT_OF(rows[i]); column++) {
            if (page->narrow && column != 0 && column != COLUMN_OF[ui->intent.device]) {
                continue;
            }
            Rect cell = cut_left(&row, share_of(page->body, page->narrow ? 2 : COUNT_OF(rows[i])));
            TextStyle style =
                i == 0 || column == 0 ? style_strong(cell.w - 14) : style_body(cell.w - 14);
            sketch_text(sketch, left_of(cell, 14),
                        style_colored(style, i == 0 ? COLOR_ACCENT : COLOR_TEXT), rows[i][column]);
        }
    }
}

static void show_credits(Sketch *sketch, Page *page) {
    sketch_logo(sketch, rect_center(cut_top(&page->body, 170)), fminf(420, page->body.w - 20), 0);
    page_paragraph(
        page, style_aligned(style_body(680), ALIGN_CENTER),
        "Version " RATSNAKE_VERSION ". Free software under the MIT licence.\n"
        "Its code, pictures and sounds were made for this game.\n\n"
        "It stands on SDL with SDL_image and SDL_mixer, on Pango, cairo and your "
        "system's fonts, and on ENet, libsodium, protobuf-c, utf8proc, xxHash, "
        "libqrencode, libcurl, cJSON and zstd. Its server adds libuv, SQLite, libmicrohttpd, "
        "wslay, usrsctp and OpenSSL.\n\n"
        "Thanks to all who make them.");
}

static void show_hints_button(ScreenContext *context, Page *page) {
    bool *learned = context->profile->settings.learned;
    bool any = memchr(learned, true, sizeof context->profile->settings.learned) != NULL;
    if (any && ui_button(context->ui, page_right_button(page, 260), "Show the hints again")) {
        memset(learned, 0, sizeof context->profile->settings.learned);
    }
}

static void update(ScreenContext *context, void *state) {
    static const char *const TABS[TAB_COUNT] = {"Hunting", "Points", "Controls", "Waves",
                                                "Credits"};
    uint32_t *tab = state;
    Page page = page_begin(context, (PageDef){"Help", 1040, 642, .tabs = TABS, TAB_COUNT, tab});
    if (*tab == TAB_HUNTING) {
        show_topics(context, &page, HUNTING, COUNT_OF(HUNTING));
    } else if (*tab == TAB_POINTS) {
        show_topics(context, &page, POINTS, COUNT_OF(POINTS));
    } else if (*tab == TAB_CONTROLS) {
        show_controls(context->ui, &page, &context->profile->settings.bindings);
    } else if (*tab == TAB_WAVES) {
        show_topics(context, &page, WAVES, COUNT_OF(WAVES));
    } else {
        show_credits(&context->ui->sketch, &page);
    }
    page_back_button(context, &page);
    show_hints_button(context, &page);
}

const Screen HELP_SCREEN = {.title = "Help", .state_size = sizeof(uint32_t), .update = update};
