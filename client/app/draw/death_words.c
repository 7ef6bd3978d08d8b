#include "client/app/draw/death_words.h"

static const DeathWords CAUSES[DEATH_CAUSE_COUNT] = {
    [DEATH_NONE] = {"Died", "You died", ""},
    [DEATH_WALL] = {"Hit the wall", "You hit the wall",
                    "Turn away in time, even if a mouse escapes."},
    [DEATH_ROCK] = {"Hit a rock", "You hit a rock", "A dashed ring shows where one will land."},
    [DEATH_BUSH] = {"Hit a bush", "You hit a bush", "Bushes stop mice too. Pin them there."},
    [DEATH_RIVAL] = {"Ran into a rival", "You ran into a rival",
                     "Only your own body is safe to cross."},
    [DEATH_HUNGER] = {"Starved", "You starved", "Chase the plump mice. Lean ones outrun you."},
    [DEATH_MUSHROOM] = {"Hit a mushroom", "You hit a mushroom",
                        "They are deadly, and each left standing pays."},
};

const DeathWords *death_words(DeathCause cause) {
    /* A newer server may know more causes. */
    return &CAUSES[cause < DEATH_CAUSE_COUNT ? cause : DEATH_NONE];
}

const char *death_advice(const Rules *rules, DeathCause cause, uint32_t length) {
    /* Half a circle round a mouse, beyond its notice, is a coil. A pen takes a whole one. */
    uint32_t coil_length = 3 * (uint32_t)fixed_round(rules->mouse_awareness_max);
    bool can_coil = length > coil_length;
    if (cause == DEATH_HUNGER && length > 2 * coil_length && rules_have_pens(rules)) {
        return "Close a loop round mice: a pen feeds more.";
    }
    if (cause == DEATH_HUNGER && can_coil) {
        return "Too fast to catch? Loop around it first.";
    }
    bool was_worth_bounty = rules->bounty_points > 0 && !rules_mode(rules)->is_team &&
                            length > (uint32_t)fixed_round(rules->bounty_length);
    if (cause == DEATH_RIVAL && was_worth_bounty) {
        return "The longer you are, the higher your bounty.";
    }
    if (cause == DEATH_WALL && can_coil) {
        return "Head a mouse off before it gets that far.";
    }
    if (cause == DEATH_BUSH && rules->corner_points > FIXED_ONE) {
        return "A mouse cornered there pays more. Turn early.";
    }
    return death_words(cause)->advice;
}
