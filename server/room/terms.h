/* What sets one room apart from another, besides its rules. */
#pragma once

#include <stdbool.h>

#include "sim/kinds.h"

/* What a round waits for. In all but the first, people wait in a lobby. */
typedef enum RoomStart {
    START_NOW,
    START_READY,
    START_OPERATOR,
    START_LEADER, /* for everybody to be ready, or for the leader, who also plans a series */
} RoomStart;

/* The modes that a room's people vote between, each once. With none, the mode stays. */
typedef struct Rotation {
    Mode modes[MODE_COUNT];
    uint32_t count;
} Rotation;

typedef struct RoomTerms {
    uint32_t start; /* a RoomStart */
    Rotation rotation;
    bool chat, spectators, record, ranked;
} RoomTerms;
