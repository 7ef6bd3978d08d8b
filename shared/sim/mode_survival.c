/* Survival: one life each. Alone it is a run for a high score; with others the last one wins. */
#include "sim/mode.h"

typedef struct Survival {
    bool begun;          /* the first snake has appeared */
    uint32_t open_ticks; /* for how much longer newcomers may take part */
} Survival;

typedef struct Contenders {
    uint32_t entrants, remaining;
    Seat last_seen;
} Contenders;

static Contenders count_contenders(const World *world) {
    Contenders field = {0};
    for (Seat seat = 0; seat < world->seat_count; seat++) {
        const Snake *snake = &world->snakes[seat];
        bool remains = snake->alive || snake->respawn_ticks > 0;
        field.entrants += remains || snake->deaths > 0;
        field.remaining += remains;
        field.last_seen = remains ? seat : field.last_seen;
    }
    return field;
}

static bool admits(const World *world) {
    const Survival *survival = world->mode_state;
    return !survival->begun || survival->open_ticks > 0;
}

static void advance(World *world) {
    Survival *survival = world->mode_state;
    count_down(&survival->open_ticks);
    if (!survival->begun && count_contenders(world).entrants > 0) {
        *survival = (Survival){true, unpaced_ticks(world->rules.join_seconds)};
    }
}

static Seat best_of_the_last_to_die(const World *world) {
    TopScore top = TOP_SCORE_EMPTY;
    for (uint32_t i = 0; i < world->event_count; i++) {
        const Event *event = &world->events[i];
        if (event->type == EVENT_DEATH) {
            top_score_consider(&top, event->seat, world->snakes[event->seat].score);
        }
    }
    return top.winner;
}

static bool is_over(const World *world, Seat *winner) {
    const Survival *survival = world->mode_state;
    Contenders field = count_contenders(world);
    bool decided = field.remaining == 0 || (field.remaining == 1 && field.entrants > 1);
    if (world->spawns_off || !survival->begun || !decided) {
        return false;
    }
    *winner = field.remaining == 1 ? field.last_seen : best_of_the_last_to_die(world);
    return true;
}

static void code(Codec *codec, World *world) {
    Survival *survival = world->mode_state;
    code_flag(codec, "begun", &survival->begun);
    code_count(codec, "open_ticks", &survival->open_ticks, UINT32_MAX);
}

const ModeModule MODE_SURVIVAL_MODULE = {.state_size = sizeof(Survival),
                                         .admits = admits,
                                         .advance = advance,
                                         .is_over = is_over,
                                         .code = code};
