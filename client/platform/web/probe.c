#include "client/platform/web/probe.h"

#include <stdio.h>

#include "base/check.h"

static void describe_link(FILE *out, const Uplink *link) {
    if (link->carrier) {
        fprintf(out, "link\t%s\n", link->carrier);
    }
    const Snapshot *newest = client_newest_snapshot(link->client);
    if (newest) {
        fprintf(out, "snapshot\t%u\n", newest->view.tick);
    }
}

static int scroll_needed(const Ui *ui, const Widget *widget) {
    float middle = rect_center(widget->rect).y;
    Rect frame = ui->list_frame;
    return widget->in_list ? (middle > frame.y + frame.h) - (middle < frame.y) : 0;
}

char *probe_describe(const App *app) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    CHECK(out);
    if (app->play.link) {
        describe_link(out, app->play.link);
    }
    Rect page = canvas_bounds(app->window.canvas);
    for (uint32_t i = 0; i < app->ui.widget_count; i++) {
        const Widget *widget = &app->ui.widgets[i];
        fprintf(out, "widget\t%s\t%f\t%f\t%f\t%f\t%d\n", widget->name,
                (double)(widget->rect.x / page.w), (double)(widget->rect.y / page.h),
                (double)(widget->rect.w / page.w), (double)(widget->rect.h / page.h),
                scroll_needed(&app->ui, widget));
    }
    fclose(out);
    return text;
}
