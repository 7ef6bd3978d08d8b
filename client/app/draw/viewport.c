#include "client/app/draw/field.h"

static const float NARROWEST = 4.0F / 3;
static const float WIDEST = 16.0F / 9;

Viewport viewport_fit(Point canvas_size) {
    float width = fminf(canvas_size.x, canvas_size.y * WIDEST);
    float height = fminf(canvas_size.y, canvas_size.x / NARROWEST);
    return (Viewport){.frame = rect_around(point_times(canvas_size, 0.5F), width, height),
                      .scale = sqrtf(width * height / (VIEW_WIDTH * VIEW_HEIGHT))};
}

Point viewport_offset(Viewport viewport, Point on_canvas) {
    Point offset = point_minus(on_canvas, rect_center(viewport.frame));
    return (Point){offset.x / viewport.scale, -offset.y / viewport.scale};
}
