#include "client/app/draw/hud_parts.h"

static const float SAMPLE_MS = 100;
static const float WIDTH = 280;
static const float GRAPH_HEIGHT = 24;
static const float ROW_HEIGHT = 52;

static const struct {
    const char *name, *unit;
    float least_range; /* a graph grows to fit what is above this */
    Color color;
} GRAPHS[STATS_GRAPHS] = {
    {"Frame", "ms", 34, RGB_PARTS(0x9BDB5E)},
    {"Ping", "ms", 100, RGB_PARTS(0x7CCBFF)},
    {"Loss", "%", 10, RGB_PARTS(0xFF6553)},
    {"Down", "kB/s", 8, RGB_PARTS(0xFFC94A)},
};

/* A sample is the worst of its interval, so that a single slow frame shows. */
void hud_update(Hud *hud, const Scene *scene, const HudOptions *options) {
    const SceneLink *link = &scene->link;
    const float values[STATS_GRAPHS] = {options->frame_ms, link->ping_ms, 100 * link->loss,
                                        link->down_bytes_per_second / 1000};
    hud->newest_age_ms += options->frame_ms;
    bool starts_sample = hud->newest_age_ms >= SAMPLE_MS;
    if (starts_sample) {
        hud->newest_age_ms = fmodf(hud->newest_age_ms, SAMPLE_MS);
        hud->newest = (hud->newest + 1) % STATS_SAMPLES;
    }
    for (int i = 0; i < STATS_GRAPHS; i++) {
        float *sample = &hud->samples[i][hud->newest];
        *sample = starts_sample ? values[i] : fmaxf(*sample, values[i]);
    }
}

static void draw_graph(Canvas *canvas, const Hud *hud, int graph, Rect box) {
    const float *samples = hud->samples[graph];
    float range = GRAPHS[graph].least_range;
    for (int i = 0; i < STATS_SAMPLES; i++) {
        range = fmaxf(range, samples[i]);
    }
    draw_rect(canvas, box, color_fade(RGB(0x000000), 0.3F));
    float width = box.w / STATS_SAMPLES;
    for (uint32_t i = 0; i < STATS_SAMPLES; i++) {
        float height = fmaxf(box.h * samples[(hud->newest + 1 + i) % STATS_SAMPLES] / range, 1);
        Rect bar = {box.x + (float)i * width, box.y + box.h - height, width, height};
        draw_gradient(canvas, bar, GRAPHS[graph].color, color_fade(GRAPHS[graph].color, 0.45F));
    }
    draw_text(canvas, (Point){box.x, box.y - 11}, hud_text(13, COLOR_MUTED, ALIGN_LEFT),
              GRAPHS[graph].name);
    draw_textf(canvas, (Point){box.x + box.w, box.y - 11}, hud_text(13, COLOR_TEXT, ALIGN_RIGHT),
               "%.1f %s", (double)samples[hud->newest], GRAPHS[graph].unit);
}

void stats_draw(const Hud *hud, const HudFrame *frame) {
    const HudOptions *options = frame->options;
    const SceneLink *link = &frame->scene->link;
    const HudLayout *layout = &frame->layout;
    float top = layout->compact ? layout->middle.y : rect_bottom(layout->buttons) + 10;
    Rect plate = {layout->area.x, top, WIDTH, STATS_GRAPHS * ROW_HEIGHT + 54};
    if (options->show_log && rect_right(layout->log) + 10 + WIDTH <= rect_right(layout->area)) {
        plate.x = rect_right(layout->log) + 10;
        plate.y = fmaxf(plate.y, rect_bottom(layout->log) - plate.h);
    }
    /* On a phone it lies over other words. */
    layout->compact ? draw_panel(frame->canvas, plate) : hud_draw_plate(frame->canvas, plate);
    Rect box = {plate.x + 12, plate.y + 28, plate.w - 24, GRAPH_HEIGHT};
    for (int i = 0; i < STATS_GRAPHS; i++) {
        draw_graph(frame->canvas, hud, i, box);
        box.y += ROW_HEIGHT;
    }
    TextStyle style = hud_text(12, COLOR_MUTED, ALIGN_LEFT);
    style.max_width = box.w + 6;
    draw_textf(frame->canvas, (Point){box.x, box.y - 11}, style, "%s%sUp %.1f kB/s · delay %.0f ms",
               options->carrier ? options->carrier : "", options->carrier ? " · " : "",
               (double)link->up_bytes_per_second / 1000, (double)link->delay_ms);
    draw_textf(frame->canvas, (Point){box.x, box.y + 7}, style, "%.1f ms · %u triangles · %u calls",
               (double)options->build_ms, options->canvas.triangles, options->canvas.draw_calls);
}
