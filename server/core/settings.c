#include "server/core/settings.h"

#include <string.h>

#include "base/text.h"

RoomTerms room_terms_default(void) {
    return (RoomTerms){.start = START_NOW, .chat = true, .spectators = true, .ranked = true};
}

void server_settings_default(ServerSettings *settings) {
    memset(settings, 0, sizeof *settings);
    text_copy(settings->name, sizeof settings->name, "Ratsnake server");
    settings->max_players = 256;
    settings->max_per_address = 32;
    settings->idle_seconds = 60;
    settings->results_seconds = 10;
    settings->drain_seconds = 330;
    settings->max_parties = 64;
    settings->terms = room_terms_default();
    settings->rules = rules_of_edition(EDITION_NEWEST, MODE_HUNT);
}
