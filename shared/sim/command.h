/* What goes into a step and what comes out. Seed, rules and commands determine everything. */
#pragma once

#include "sim/view.h"

/* These numbers go into files: append, never renumber. */
typedef enum CommandType {
    COMMAND_JOIN,
    COMMAND_LEAVE,
    COMMAND_STEER,

    /* These follow the COMMAND_JOIN of somebody who comes back to a round, before they have a
       snake. The last two each count as one death. */
    COMMAND_CREDIT,  /* gives back their points */
    COMMAND_FORFEIT, /* they pay whatever a death costs in this mode */
    COMMAND_AWAIT,   /* they have paid already, and only wait for their next life */
} CommandType;

/* A command that makes no sense, such as joining a taken seat, is ignored. */
typedef struct Command {
    CommandType type;
    Seat seat;
    Angle target;    /* COMMAND_STEER: it holds until the next one */
    PlayerId player; /* COMMAND_JOIN; for COMMAND_CREDIT it holds the points */
} Command;

/* These numbers go into files: append, never renumber. */
typedef enum EventType {
    EVENT_SPAWN,
    EVENT_EAT,
    EVENT_ESCAPE,
    EVENT_DEATH,
    EVENT_STARTLE,
    EVENT_OBSTACLE,
    EVENT_ROUND_OVER,
    EVENT_WAVE,
    EVENT_JELLY,
    EVENT_TAIL_BITTEN,
    EVENT_SIGNAL,
    EVENT_PEN,
    EVENT_BOUNTY,
    EVENT_NEST, /* a burrow is announced */
    EVENT_TYPE_COUNT
} EventType;

typedef struct Event {
    EventType type;
    Seat seat;       /* the snake concerned, the winner of a round, or SEAT_NONE */
    Seat other_seat; /* the rival that was hit or that a bounty was on, or SEAT_NONE */
    EntityId entity; /* the creature, the prop or the snake's life that was concerned, or 0 */
    DeathCause cause;
    Vec position;    /* for a crash, the point of contact */
    uint32_t amount; /* points, prey penned or in a litter, the new wave or combo, or length lost */
    CatchStyle style;
} Event;

typedef struct Events {
    const Event *items;
    uint32_t count;
} Events;

/* The points that somebody gained in this step for the death of a seat's snake. */
static inline uint32_t events_bounty_on(Events events, Seat seat) {
    for (uint32_t i = 0; i < events.count; i++) {
        if (events.items[i].type == EVENT_BOUNTY && events.items[i].other_seat == seat) {
            return events.items[i].amount;
        }
    }
    return 0;
}

/* What a seat has pulled off in a round. All zero under rules that have no such things. */
typedef struct Feats {
    uint32_t catches[STYLE_COUNT];
    uint32_t pens;
    uint32_t best_pen; /* the most prey that one closed on */
    uint32_t bounties;
} Feats;

/* A seat's record, which outlasts its snake's deaths. */
typedef struct Standing {
    PlayerId player; /* 0 for an empty seat */
    bool alive;
    Vec position; /* of the head, or where it died */
    Fixed length;
    Fixed best_length;
    uint32_t score;
    uint32_t meals;
    uint32_t deaths;
    uint32_t alive_ticks; /* over all its lives */
    DeathCause last_cause;
    Feats feats;
} Standing;

const char *event_type_name(EventType type);
