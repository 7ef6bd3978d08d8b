#include "tools/sim/names.h"

#include <stdlib.h>

Names names_of_match(const ScriptedMatch *match) {
    return (Names){.cast = scripted_match_cast(match)};
}

Names names_in_script(const Names *names) {
    Names aliased = *names;
    aliased.cast.players = names->cast.aliases != NULL ? names->cast.aliases : names->cast.players;
    return aliased;
}

Names names_of_replay(const ReplayReader *reader) {
    const ReplayInfo *info = replay_info(reader);
    return (Names){.cast = {.labels = info->labels, .label_count = info->label_count},
                   .reader = reader};
}

const PlayerInfo *names_player(const Names *names, PlayerId player) {
    return names->reader != NULL ? replay_player(names->reader, player)
                                 : cast_player(&names->cast, player);
}

const char *name_of_player(const Names *names, PlayerId player) {
    const PlayerInfo *info = names_player(names, player);
    return info != NULL ? info->name : NULL;
}

static int compare_labels(const void *a, const void *b) {
    EntityId first = ((const ReplayLabel *)a)->entity;
    EntityId second = ((const ReplayLabel *)b)->entity;
    return (first > second) - (first < second);
}

const char *name_of_entity(const Names *names, EntityId entity) {
    if (names->cast.label_count == 0) {
        return NULL;
    }
    ReplayLabel key = {.entity = entity};
    const ReplayLabel *label =
        bsearch(&key, names->cast.labels, names->cast.label_count, sizeof key, compare_labels);
    return label != NULL ? label->name : NULL;
}
