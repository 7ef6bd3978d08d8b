/* Some ticks of a replay, gathered in the terms of a scenario: where they start, what each player
   did in them, and what came of it. */
#pragma once

#include "tools/sim/recording.h"
#include "tools/sim/rerun.h"

/* A snake's section in the scenario. */
typedef struct ExcerptSnake {
    char alias[NAME_SIZE]; /* a name that a section may have, and that nothing else has */
    PlayerInfo player;     /* its name is empty if the replay lacks it */
    Turn *turns;
    uint32_t turn_count, turn_capacity;
    bool is_seated; /* at the end, and so is the score */
    uint32_t score;
} ExcerptSnake;

enum { EXCERPT_NOBODY = SEATS_MAX };

/* An event that concerns one snake. */
typedef struct ExcerptEvent {
    Tick tick;
    EventType type;
    DeathCause cause;
    uint32_t snake, rival; /* places among the snakes, or EXCERPT_NOBODY */
} ExcerptEvent;

typedef struct Excerpt {
    TickSpan span;
    uint64_t first_hash, last_hash;
    Recording *world_file; /* as tools/sim/world_file.h reads it */
    ExcerptSnake *snakes;
    SeatChange *changes;
    ExcerptEvent *events; /* meals, deaths, pens and bounties */
    uint32_t snake_count, change_count, event_count;
    uint32_t event_totals[EVENT_TYPE_COUNT];
} Excerpt;

/* The replay must be of this build's rules revision, and have those ticks. False if it is damaged,
   or if this build plays it differently. Either way, call excerpt_free. */
bool excerpt_gather(Excerpt *excerpt, ReplayReader *reader, TickSpan span, Error *error);
void excerpt_free(Excerpt *excerpt);
