#include "tests/app/audit.h"

#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/text.h"
#include "client/app/draw/hud_layout.h"
#include "client/platform/fonts.h"

enum { TEXTS_MAX = 1024, CLIPS_MAX = 9, SCREENS_MAX = 64 };

/* For rounding, in the canvas's units. */
static const float SLACK = 0.6F;

static const struct {
    const char *name;
    int width, height;
    Insets insets;
} WINDOWS[] = {
    {"upright", 390, 844, {0, 0, 0, 0}},  {"upright-notch", 390, 844, {47, 0, 34, 0}},
    {"sideways", 844, 390, {0, 0, 0, 0}}, {"sideways-notch", 844, 390, {0, 47, 21, 47}},
    {"small", 360, 640, {0, 0, 0, 0}},    {"small-sideways", 667, 375, {0, 0, 0, 0}},
    {"tablet", 768, 1024, {0, 0, 0, 0}},  {"desktop-notch", 1280, 800, {32, 0, 0, 0}},
    {"desktop", 1280, 800, {0, 0, 0, 0}},
};

typedef struct SeenText {
    char words[64];
    Rect box; /* what its clip leaves of it */
    bool in_hud;
} SeenText;

static struct {
    bool recording, in_hud, paints;
    const char *screen, *window;
    uint32_t faults;
    SeenText texts[TEXTS_MAX];
    uint32_t text_count;
    Rect clips[CLIPS_MAX];
    uint32_t clip;
    const Screen *screens[SCREENS_MAX];
    uint32_t screen_count;
} audit;

Insets audit_insets;

static void expect(bool good, const char *fault, const char *subject, const char *other) {
    if (!good) {
        audit.faults++;
        print_error("%s, %s: \"%s\" %s %s\n", audit.screen, audit.window, subject, fault, other);
    }
}

static float units_a_point(void) {
    int width, height;
    SDL_GetWindowSize(app->window.handle, &width, &height);
    return canvas_bounds(app->window.canvas).w / (float)width;
}

static bool is_safe(Rect rect) {
    Rect all = canvas_bounds(app->window.canvas);
    float point = units_a_point();
    rect = rect_inset(rect, SLACK);
    return rect.x >= audit_insets.left * point && rect.y >= audit_insets.top * point &&
           rect_right(rect) <= all.w - audit_insets.right * point &&
           rect_bottom(rect) <= all.h - audit_insets.bottom * point;
}

static bool meet(Rect a, Rect b) {
    return rect_has_area(rect_inset(rect_overlap(a, b), SLACK));
}

/* Names and addresses may be of any length. The game's own words have to be whole. */
static bool may_be_cut(TextStyle style, const char *text) {
    return style.quoted || strstr(text, ISOLATE_START) || strstr(text, "127.0.0.1") ||
           strstr(text, "192.0.2.");
}

static void see_text(Rect box, TextStyle style, const char *text) {
    box.x -= style.align == ALIGN_CENTER ? box.w / 2 : style.align == ALIGN_RIGHT ? box.w : 0;
    Rect shown = audit.clip > 0 ? rect_overlap(box, audit.clips[audit.clip]) : box;
    if (!rect_has_area(shown)) {
        return;
    }
    expect(shown.w > box.w - SLACK || style.quoted, "is clipped", text, "");
    expect(is_safe(shown), "is outside the safe area", text, "");
    assert_true(audit.text_count < TEXTS_MAX);
    SeenText *seen = &audit.texts[audit.text_count++];
    *seen = (SeenText){.box = shown, .in_hud = audit.in_hud};
    text_copy(seen->words, sizeof seen->words, text);
}

/* What the linker passes through here. */

WRAP(float, draw_text, (Canvas * canvas, Point at, TextStyle style, const char *text)) {
    float width = __real_draw_text(canvas, at, style, text);
    if (audit.recording) {
        TextStyle whole = {text_size(canvas, style, text), .bold = style.bold,
                           .quoted = style.quoted};
        expect(text_width(canvas, whole, text) <= width || may_be_cut(style, text), "is cut short",
               text, "");
        see_text((Rect){at.x, at.y - whole.size / 2, width, whole.size}, style, text);
    }
    return width;
}

__attribute__((format(printf, 4, 5))) float
__wrap_draw_textf(Canvas *canvas, Point at, TextStyle style, const char *format, ...);

float __wrap_draw_textf(Canvas *canvas, Point at, TextStyle style, const char *format, ...) {
    char text[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    return __wrap_draw_text(canvas, at, style, text);
}

WRAP(float, draw_paragraph, (Canvas * canvas, Point at, TextStyle style, const char *text)) {
    float height = __real_draw_paragraph(canvas, at, style, text);
    if (audit.recording) {
        float width =
            height > text_line_height(style) ? style.max_width : text_width(canvas, style, text);
        see_text((Rect){at.x, at.y + 3, width, height - 6}, style, text);
    }
    return height;
}

/* Its lettering is built up in layers. */
WRAP(void, draw_logo, (Canvas * canvas, Point center, float width, double seconds)) {
    bool recording = audit.recording;
    audit.recording = false;
    __real_draw_logo(canvas, center, width, seconds);
    audit.recording = recording;
    if (recording) {
        see_text(rect_around(center, width, width / 3), (TextStyle){0}, "The logo");
    }
}

/* A card hides what is under it. */
WRAP(void, draw_panel, (Canvas * canvas, Rect rect)) {
    __real_draw_panel(canvas, rect);
    if (audit.recording) {
        expect(is_safe(rect), "is outside the safe area", "A card", "");
        Rect scores = hud_layout(canvas, app->play.scene, false).scoreboard;
        expect(!app->hud_options.show_stats || !meet(rect, scores), "covers", "A card",
               "the scoreboard");
        for (uint32_t i = 0; i < audit.text_count; i++) {
            audit.texts[i].box = meet(audit.texts[i].box, rect) ? (Rect){0} : audit.texts[i].box;
        }
    }
}

WRAP(void, canvas_push_clip, (Canvas * canvas, Rect clip)) {
    __real_canvas_push_clip(canvas, clip);
    audit.clips[audit.clip + 1] =
        audit.clip > 0 ? rect_overlap(clip, audit.clips[audit.clip]) : clip;
    audit.clip++;
}

WRAP(void, canvas_pop_clip, (Canvas * canvas)) {
    __real_canvas_pop_clip(canvas);
    audit.clip--;
}

/* Every line passes here at the size of its pixels, which in these windows are points. */
WRAP(int, fonts_measure, (Fonts * fonts, TextLine line)) {
    if (audit.window) {
        expect(line.pixels >= 12, "is smaller than 12 points", line.text, "");
    }
    return __real_fonts_measure(fonts, line);
}

WRAP(int, SDL_RenderGeometry,
     (SDL_Renderer * renderer, SDL_Texture *texture, const SDL_Vertex *vertices, int vertex_count,
      const int *indices, int index_count)) {
    return audit.paints ? __real_SDL_RenderGeometry(renderer, texture, vertices, vertex_count,
                                                    indices, index_count)
                        : 0;
}

WRAP(int, SDL_RenderClear, (SDL_Renderer * renderer)) {
    return audit.paints ? __real_SDL_RenderClear(renderer) : 0;
}

WRAP(void, SDL_RenderPresent, (SDL_Renderer * renderer)) {
    SDL_RenderFlush(renderer);
}

WRAP(Insets, platform_insets, (void)) {
    return audit_insets;
}

/* The checks. */

static void record_texts(void) {
    Canvas *canvas = app->window.canvas;
    audit.text_count = 0;
    audit.recording = audit.in_hud = true;
    if (app->stack.top->screen->behind == BEHIND_HUD) {
        hud_draw(&app->hud, canvas, app->play.scene, &app->hud_options);
    }
    audit.in_hud = false;
    sketch_draw(&app->ui.sketch, canvas);
    audit.recording = false;
    canvas_end(canvas);
    assert_true(audit.text_count > 0);
}

static Rect shown_part(const Widget *widget) {
    return widget->in_list ? rect_overlap(widget->rect, widget->clip) : widget->rect;
}

static void check_widget(const Widget *widget) {
    Rect rect = widget->rect;
    float least = 44 * units_a_point() - 0.01F;
    expect((widget->flags & WIDGET_PASSIVE) || (rect.w >= least && rect.h >= least),
           "is smaller than 44 points", widget->name, "");
    expect(is_safe(widget->in_list ? widget->clip : rect), "is outside the safe area", widget->name,
           "");
    if (widget->in_list) {
        Rect scrolled_to = {rect.x, widget->clip.y, rect.w, rect.h};
        Rect shown = rect_overlap(scrolled_to, widget->clip);
        expect(shown.w > rect.w - SLACK && shown.h > rect.h - SLACK, "cannot be scrolled into view",
               widget->name, "");
    }
    for (const Widget *other = app->ui.widgets; other < widget; other++) {
        expect(!meet(shown_part(widget), shown_part(other)), "overlaps", widget->name, other->name);
        /* The arrows follow the order in which a row's widgets were declared. */
        bool is_before = fabsf(rect_center(rect).y - rect_center(other->rect).y) < 1 &&
                         rect.x < other->rect.x && widget->in_list == other->in_list;
        expect(!is_before || ((widget->flags | other->flags) & WIDGET_POINTER_ONLY),
               "is left of, but has the focus after,", widget->name, other->name);
    }
    for (const SeenText *text = audit.texts; text < audit.texts + audit.text_count; text++) {
        Rect under = rect_overlap(text->box, shown_part(widget));
        bool is_label =
            (!text->in_hud || (widget->flags & WIDGET_PASSIVE)) && under.w > text->box.w - SLACK;
        expect(is_label || !meet(text->box, shown_part(widget)), "overlaps", widget->name,
               text->words);
    }
}

static void check_window(void) {
    record_texts();
    for (uint32_t i = 0; i < audit.text_count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            expect(!meet(audit.texts[i].box, audit.texts[j].box), "overlaps", audit.texts[i].words,
                   audit.texts[j].words);
        }
    }
    for (uint32_t i = 0; i < app->ui.widget_count; i++) {
        check_widget(&app->ui.widgets[i]);
    }
}

static void take_picture(const char *folder) {
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s.%s.png", folder, audit.screen, audit.window);
    audit.paints = true;
    app_draw(app);
    audit.paints = false;
    assert_true(platform_save_screenshot(app->window.renderer, path, &(Error){0}));
}

static void count_screen(const Screen *screen) {
    for (uint32_t i = 0; i < audit.screen_count; i++) {
        if (audit.screens[i] == screen) {
            return;
        }
    }
    assert_true(audit.screen_count < SCREENS_MAX);
    audit.screens[audit.screen_count++] = screen;
}

void audit_start(const char *command_line) {
    audit_insets = (Insets){0};
    rig_start(command_line);
    rig_resize(CANVAS_WIDTH, CANVAS_HEIGHT);
}

uint32_t audit_screen(const char *name) {
    const char *folder = getenv("RATSNAKE_PICTURES");
    count_screen(app->stack.top->screen);
    audit.screen = name;
    audit.faults = 0;
    for (size_t i = 0; i < COUNT_OF(WINDOWS); i++) {
        audit.window = WINDOWS[i].name;
        audit_insets = WINDOWS[i].insets;
        rig_resize(WINDOWS[i].width, WINDOWS[i].height);
        check_window();
        if (folder) {
            take_picture(folder);
        }
    }
    audit.window = NULL;
    return audit.faults;
}

uint32_t audit_screens_seen(void) {
    return audit.screen_count;
}
