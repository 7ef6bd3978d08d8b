#include "tools/sim/names.h"

#include <stdlib.h>
#include <string.h>

Names names_of_match(const ScriptedMatch *match) {
    return (Names){.cast = scripted_match_cast(match)};
}

Names names_of_replay(const ReplayReader *reader) {
    const ReplayInfo *info = replay_info(reader);
    return (Names){.cast = {.labels = info->labels, .label_count = info->label_count},
                   .reader = reader};
}

const char *name_of_player(const Names *names, PlayerId player) {
    if (names->reader != NULL) {
        const PlayerInfo *info = replay_player(names->reader, player);
        return info != NULL ? info->name : NULL;
    }
    return player - 1 < names->cast.player_count ? names->cast.players[player - 1].name : NULL;
}

static int compare_labels(const void *a, const void *b) {
    EntityId first = ((const ReplayLabel *)a)->entity;
    EntityId second = ((const ReplayLabel *)b)->entity;
    return (first > second) - (first < second);
}

/* Things are labelled as they are placed, so their ids rise. */
const char *name_of_entity(const Names *names, EntityId entity) {
    if (names->cast.label_count == 0) {
        return NULL;
    }
    ReplayLabel key = {.entity = entity};
    const ReplayLabel *label =
        bsearch(&key, names->cast.labels, names->cast.label_count, sizeof key, compare_labels);
    return label != NULL ? label->name : NULL;
}

const char *name_of_file(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}
