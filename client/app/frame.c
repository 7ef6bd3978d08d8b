#include "client/app/frame.h"

#include "client/app/ui/widgets.h"

static void draw_notice(Canvas *canvas, const char *text, float top) {
    TextStyle style = style_colored(style_note(760), COLOR_TEXT);
    float height = text_paragraph_height(canvas, style, text) + 24;
    Rect card = {canvas_bounds(canvas).w / 2 - 400, top, 800, height};
    draw_rounded(canvas, card, UI_RADIUS, COLOR_NIGHT);
    draw_outline(canvas, card, UI_RADIUS, 2, COLOR_WARNING);
    draw_paragraph(canvas, (Point){card.x + 20, card.y + 12}, style, text);
}

CanvasStats frame_draw(const App *app) {
    Canvas *canvas = app->window.canvas;
    const Scene *scene = app->play.scene;
    bool in_menus = !play_has_audience(&app->play);
    canvas_begin(canvas);
    field_draw(app->field, canvas, scene,
               (FieldOptions){.reduced_motion = app->profile.settings.reduced_motion,
                              .hide_names = in_menus});
    if (scene && !in_menus && app->stack.top->screen->behind == BEHIND_HUD) {
        hud_draw(&app->hud, canvas, scene, &app->hud_options);
    }
    sketch_draw(&app->ui.sketch, canvas);
    if (app->notice) {
        draw_notice(canvas, app->notice, in_menus ? 12 : 130); /* below the hunger bar */
    }
    return canvas_end(canvas);
}
