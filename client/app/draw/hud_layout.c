#include "client/app/draw/hud_layout.h"

static const float GAP = 10;
static const float STATUS_WIDTH = 500, STATUS_WIDTH_MIN = 370, STATUS_HEIGHT = 54;
static const float WAVE_HEIGHT = 38;
static const float SCOREBOARD_WIDTH = 244, SMALL_SCOREBOARD_WIDTH = 200;
static const float REPLAY_WIDTH = 800;

static void lay_out_top(HudLayout *layout, const Scene *scene, float button) {
    Rect area = layout->area;
    float corner = 3 * button + 2 * GAP;
    float side = layout->compact ? SMALL_SCOREBOARD_WIDTH : SCOREBOARD_WIDTH;
    float side_max = (area.w - STATUS_WIDTH_MIN) / 2 - GAP;
    layout->narrow = side_max < corner;
    side = fminf(side, layout->narrow ? area.w - corner - GAP : side_max);
    float between = area.w - 2 * (side + GAP);
    float width = fminf(layout->narrow ? area.w : between, STATUS_WIDTH);
    layout->status = (Rect){rect_center(area).x - width / 2, area.y, width, STATUS_HEIGHT};
    layout->wave = (Rect){layout->status.x, rect_bottom(layout->status) + 6, width, WAVE_HEIGHT};

    bool is_over = scene && scene->results.top_count > 0;
    float under = rect_bottom(scene && scene->round.wave > 0 ? layout->wave : layout->status);
    float top = layout->narrow && !is_over ? under + 6 : area.y;
    layout->buttons = (Rect){area.x, top, corner, button};
    layout->scoreboard = (Rect){rect_right(area) - side, top, side, layout->compact ? 108 : 280};

    float free_from = is_over          ? rect_bottom(layout->buttons)
                      : layout->narrow ? rect_bottom(layout->scoreboard)
                                       : under;
    layout->middle = (Rect){area.x, free_from + GAP, area.w, 0};
}

static void lay_out_bottom(HudLayout *layout, bool in_replay, float button) {
    Rect area = layout->area;
    layout->bar = (Rect){area.x, rect_bottom(area) - button, area.w, button};
    float height = (layout->narrow ? 3 : 2) * (button + GAP) + GAP;
    float width = fminf(area.w, REPLAY_WIDTH + 2 * GAP);
    layout->replay =
        (Rect){rect_center(area).x - width / 2, rect_bottom(area) - height, width, height};

    /* On an upright phone a hint takes two lines. */
    float floor = (in_replay ? layout->replay.y : layout->bar.y - 14 * (float)layout->narrow) - GAP;
    layout->middle.h = floor - layout->middle.y;
    Point map = layout->compact ? (Point){112, 88} : (Point){180, 140};
    layout->minimap = (Rect){rect_right(area) - map.x, floor - map.y, map.x, map.y};
    height = fminf(layout->compact ? 130 : 260, layout->middle.h);
    width = fminf(layout->compact ? 290 : 350, area.w - map.x - GAP);
    layout->feed = (Rect){area.x, floor - height, width, height};
    height = fminf(560, floor - GAP - rect_bottom(layout->buttons));
    height = layout->narrow ? fminf(height, layout->middle.h) : height;
    layout->log = (Rect){area.x, floor - height, fminf(480, area.w), height};
}

HudLayout hud_layout(const Canvas *canvas, const Scene *scene, bool in_replay) {
    CanvasShape shape = canvas_shape(canvas);
    HudLayout layout = {.area = rect_inset(shape.safe, GAP),
                        .compact = shape.safe.w < 1200 || shape.safe.h < 640};
    float button = fmaxf(46, TARGET_POINTS_MIN * shape.point);
    lay_out_top(&layout, scene, button);
    lay_out_bottom(&layout, in_replay, button);
    return layout;
}
