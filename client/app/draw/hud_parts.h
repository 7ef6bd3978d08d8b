/* The pieces that hud_draw lays out, and what they share. */
#pragma once

#include "client/app/draw/hud.h"
#include "client/app/draw/shapes.h"
#include "client/app/draw/sprites.h"
#include "client/app/draw/text.h"

typedef struct HudFrame {
    Canvas *canvas;
    const Scene *scene;
    const HudOptions *options;
    Rect bounds;
    HudLayout layout;
} HudFrame;

/* The translucent ground of everything that stays on the screen during play. */
void hud_draw_plate(Canvas *canvas, Rect rect);

/* From 1 down to 0 as an obstacle, a rival or a weasel comes under that part of the canvas. */
float hud_clearness(const HudFrame *frame, Rect part);

/* Fades what follows by that. Returns the opacity to restore. */
float hud_give_way(const HudFrame *frame, Rect part);

/* A filled share of a rounded track. */
void hud_draw_meter(Canvas *canvas, Rect track, float share, Color color);

/* A swatch, a name, and a sign after a bot's. The style's max_width is for all three. */
void hud_draw_player(Canvas *canvas, Point at, TextStyle style, const PlayerInfo *player);

/* Swings between 0 and 1, or rests under reduced motion. */
float hud_pulse(const HudFrame *frame, float per_second);

static inline TextStyle hud_text(float size, Color color, TextAlign align) {
    return (TextStyle){.size = size, .color = color, .align = align, .bold = true, .shrinks = true};
}

/* The clock, food, length and score, and in Waves the wave, quota, lives and combo. */
void status_draw(const HudFrame *frame);

bool banner_is_showing(const Scene *scene);
void banner_draw(const HudFrame *frame);
void scoreboard_draw(const HudFrame *frame);
void minimap_draw(const HudFrame *frame);
void feed_draw_latest(const HudFrame *frame, Rect room);
void feed_draw_log(const HudFrame *frame);

/* Whether it is from somebody whom the player has muted. */
static inline bool feed_is_hidden(const HudOptions *options, const FeedLine *line) {
    return (line->type == FEED_CHAT || line->type == FEED_EMOTE) && options->is_muted &&
           options->is_muted(options->context, &line->player);
}

#define DEATH_CARD_WIDTH 420.0F
#define DEATH_CARD_HEIGHT 372.0F
#define RESULTS_WIDTH 820.0F

/* Each stands in the middle of `room`, and leaves out what does not fit. */
void death_card_draw(const HudFrame *frame, Rect room);
void results_draw(const HudFrame *frame, Rect room);

/* The card's words and replay alone, for a card of somebody else's. */
void death_card_draw_story(const HudFrame *frame, Rect room);

void stats_draw(const Hud *hud, const HudFrame *frame);
