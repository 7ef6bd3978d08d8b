/* Where the parts of the HUD, and the screens' controls among them, go on a canvas of any shape. */
#pragma once

#include "client/app/draw/canvas.h"

typedef struct HudLayout {
    Rect area;    /* the safe part of the canvas, less a margin */
    bool compact; /* a phone either way up: parts are smaller, and say less */
    bool narrow;  /* the status has the top row to itself */

    Rect status, wave; /* clock, hunger and score; and under them the wave's quota */
    Rect buttons;      /* room for three, in the top left corner */
    Rect scoreboard;   /* the most that it may take */
    Rect minimap, feed, log;
    Rect middle; /* for cards and banners, between the top rows and the bar */
    Rect bar;    /* the row along the bottom */
    Rect replay; /* a replay's controls, which take the bar and more */
} HudLayout;

HudLayout hud_layout(const Canvas *canvas, const Scene *scene, bool in_replay);

/* For large words, above the player's head. */
static inline Point hud_banner_point(const HudLayout *layout) {
    return (Point){rect_center(layout->area).x,
                   fmaxf(layout->area.y + layout->area.h * 0.27F, layout->middle.y + 26)};
}
