/* What to call snakes and placed things, whether they come from a scenario or from a replay. */
#pragma once

#include "scenario/scripted_match.h"

typedef struct Names {
    Cast cast;
    const ReplayReader *reader; /* if set, it knows the players instead */
} Names;

Names names_of_match(const ScriptedMatch *match);
Names names_of_replay(const ReplayReader *reader);

/* The same, with snakes called as a scenario's sections and expectations call them. */
Names names_in_script(const Names *names);

/* All give NULL for what they do not know. */
const PlayerInfo *names_player(const Names *names, PlayerId player);
const char *name_of_player(const Names *names, PlayerId player);
const char *name_of_entity(const Names *names, EntityId entity);
