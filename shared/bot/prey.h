/* Judging prey by what a player can see of it. */
#pragma once

#include "bot/avoid.h"

/* Toxic, and the viewer too hungry to afford it. */
bool prey_is_poison(const Sight *sight, const ViewCreature *creature);

/* Worth going for at present. The functions below are for such creatures only. */
bool prey_is_food(const Sight *sight, const ViewCreature *creature);

/* Whether a plain chase would end in a catch, before the prey is out of the arena. */
bool prey_can_be_run_down(const Sight *sight, const ViewCreature *prey);

/* What eating it would give the viewer, up to FIXED_ONE for a full meal. */
Fixed prey_worth(const Sight *sight, const ViewCreature *prey);

/* No prey is startled by a head that stays this far off. */
Fixed prey_unnoticed_distance(const Sight *sight);

/* Heads for where the prey will be. A shielded snake cannot eat, so it waits outside its notice. */
SteeringWish prey_pursue(const Sight *sight, const ViewCreature *prey);
