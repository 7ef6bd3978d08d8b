/* The card that ends a round or a series. It is drawn from plain data, and knows no Scene. */
#pragma once

#include "client/app/draw/canvas.h"
#include "client/app/draw/sprites.h"

enum {
    PODIUM_PLACES_MAX = 12,
    PODIUM_AWARDS_MAX = 3,
    PODIUM_STRIPS_MAX = 2,
    PODIUM_TALLIES_MAX = 5
};

typedef struct PodiumPlace {
    PlayerInfo player;
    bool is_own;
    uint32_t rank;   /* from 1; equals share one */
    char figure[16]; /* what the place goes by, such as a score */
    char detail[64]; /* shown where there is room */
} PodiumPlace;

typedef struct PodiumAward {
    Sprite sprite;
    const char *label;
    PlayerInfo player;
    bool is_own;
    char figure[16];
} PodiumAward;

typedef struct PodiumTally {
    const char *label; /* one short word */
    char figure[16];
    Color color;
} PodiumTally;

/* A row of figures under a heading. */
typedef struct PodiumStrip {
    const char *heading;
    PodiumTally tallies[PODIUM_TALLIES_MAX];
    uint32_t count;
} PodiumStrip;

/* Empty texts and lists are left out. */
typedef struct PodiumCard {
    char caption[48], title[NAME_SIZE + 32], subtitle[48], footer[48];
    PodiumPlace places[PODIUM_PLACES_MAX]; /* best first; the first three stand on the steps */
    PodiumAward awards[PODIUM_AWARDS_MAX];
    PodiumStrip strips[PODIUM_STRIPS_MAX];
    uint32_t place_count, award_count, strip_count;
    float picture_height; /* with no places: the most room that the caller's own picture can use */
    bool celebrates;      /* with confetti */
    double seconds;       /* animates it; hold it still for reduced motion */
} PodiumCard;

/* It stands in the middle of `room`, and leaves out what does not fit, but never the player's own
   place. Returns the room of the steps, which is the caller's if there are no places. */
Rect podium_draw(Canvas *canvas, Rect room, const PodiumCard *podium);
