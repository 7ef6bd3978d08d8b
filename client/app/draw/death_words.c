#include "client/app/draw/death_words.h"

static const DeathWords CAUSES[DEATH_CAUSE_COUNT] = {
    [DEATH_NONE] = {"Died", "You died", ""},
    [DEATH_WALL] = {"Hit the wall", "You hit the wall",
                    "Let a mouse go before it leads you there."},
    [DEATH_ROCK] = {"Hit a rock", "You hit a rock", "A dashed ring shows where one will land."},
    [DEATH_BUSH] = {"Hit a bush", "You hit a bush", "Bushes stop mice too. Pin them there."},
    [DEATH_RIVAL] = {"Ran into a rival", "You ran into a rival",
                     "Only your own body is safe to cross."},
    [DEATH_HUNGER] = {"Starved", "You starved", "Too fast to catch? Loop around it first."},
    [DEATH_MUSHROOM] = {"Hit a mushroom", "You hit a mushroom",
                        "Each one left standing pays a bonus."},
};

const DeathWords *death_words(DeathCause cause) {
    /* A newer server may know more causes. */
    return &CAUSES[cause < DEATH_CAUSE_COUNT ? cause : DEATH_NONE];
}
