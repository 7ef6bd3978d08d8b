/* A mode's module: how it plays in a world. A function that it has no use for is NULL. */
#pragma once

#include "sim/codec.h"

enum { WAVE_MAX = 10000 };

typedef struct Prey {
    CreatureKind kind;
    Fixed tier;
} Prey;

struct ModeModule {
    size_t state_size; /* of world->mode_state, which starts zeroed and is copied as bytes */
    uint32_t extra_creatures, extra_props;

    void (*begin)(World *world);
    void (*skip_to_wave)(World *world, uint32_t wave);

    /* Whether somebody who joins now gets a snake. They do if this is NULL. */
    bool (*admits)(const World *world);

    /* Charges a seat that has no snake for a death. If this is NULL, it is out of the round. */
    void (*forfeit)(World *world, Seat seat);

    Prey (*vary_prey)(World *world, Prey usual);

    /* For its own creatures, those that are no prey. Placing gives 0, with the reason, if full. */
    EntityId (*place_creature)(World *world, Vec position, Error *error);
    void (*inspect)(const World *world, CreatureInfo *info);

    /* Moves creatures of its own, after snakes and prey have moved. */
    void (*move)(World *world);

    /* Acts on the tick's events, once every contact is resolved. */
    void (*advance)(World *world);

    /* If the round is over, also gives the winner, or SEAT_NONE. */
    bool (*is_over)(const World *world, Seat *winner);

    /* Describes its state, after everything else in the world. */
    void (*code)(Codec *codec, World *world);
};

#define DECLARE_MODULE(id, name) extern const ModeModule id##_MODULE;
EACH_MODE(DECLARE_MODULE)

/* Finds the one highest score among the seats that it is shown. */
typedef struct TopScore {
    bool taken;
    uint32_t score;
    Seat winner; /* SEAT_NONE if nobody was shown, or if the highest score is shared */
} TopScore;

#define TOP_SCORE_EMPTY ((TopScore){.winner = SEAT_NONE})

static inline void top_score_consider(TopScore *top, Seat seat, uint32_t score) {
    if (!top->taken || score > top->score) {
        *top = (TopScore){true, score, seat};
    } else if (score == top->score) {
        top->winner = SEAT_NONE;
    }
}

/* The player with the one highest score, or SEAT_NONE. */
static inline Seat mode_top_scorer(const World *world) {
    TopScore top = TOP_SCORE_EMPTY;
    for (Seat seat = 0; seat < world->seat_count; seat++) {
        if (world->snakes[seat].player != 0) {
            top_score_consider(&top, seat, world->snakes[seat].score);
        }
    }
    return top.winner;
}
