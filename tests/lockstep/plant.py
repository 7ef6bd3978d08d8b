"""Usage: plant.py ORIGINAL COPY

Copies a file of the simulation with bugs in it. Each sleeps until PLANTED_BUG names it.
"""

import sys
from pathlib import Path

SWITCH = """\
#include <stdlib.h>
#include <string.h>
static inline int planted(const char *name) {
    const char *chosen = getenv("PLANTED_BUG");
    return chosen != NULL && strcmp(chosen, name) == 0;
}
"""

# By file: a piece of the original, and what goes in front of it.
BUGS = {
    "contacts.c": [
        ("if (passed < nearest || winner == SEAT_NONE ||",
         'if (planted("first_head_in_the_grid_eats")) { return seat; }'),
        ("snake_lot(world, seat, id) < snake_lot(world, winner, id)) {",
         'planted("lower_seat_wins_a_tie") ? passed < nearest || seat < winner : '),
        ("lifecycle_kill(world, &world->crashes[i]);",
         """const Crash *crash = &world->crashes[i];
            if (planted("lower_seat_survives_a_head_on") && crash->cause == DEATH_RIVAL &&
                world->snakes[crash->rival].crashing && crash->seat < crash->rival) {
                continue;
            }"""),
        ("snake_feed(world, bite->seat, &meal);",
         """static uint32_t meals_in_any_world;
            meal.points += planted("worlds_share_a_variable") ? meals_in_any_world++ : 0;"""),
    ],
    "fields.c": [
        ('code_count(codec, "obstacle_ticks", ', 'if (!planted("save_lacks_a_timer"))'),
    ],
    "look.c": [
        ("View *view = begin_view(world, &world->screen);",
         'if (planted("looking_draws_a_number")) { random_u64(&world->random); }'),
    ],
}


def main(original, copy):
    text = original.read_text()
    for piece, bug in BUGS[original.name]:
        if text.count(piece) != 1:
            sys.exit(f"{original} has changed: {__file__} must find `{piece}` in it once")
        text = text.replace(piece, f"{bug} {piece}")
    copy.write_text(SWITCH + text)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
