/* What a player can say with one press, and the bubbles that show it. */
#pragma once

#include "client/app/draw/hud_parts.h"

typedef struct EmoteLook {
    const char *words;
    Sprite sprite;
} EmoteLook;

const EmoteLook *emote_look(Emote emote);

/* A bubble over the head of each who has just used one. */
void emotes_draw(const HudFrame *frame);
