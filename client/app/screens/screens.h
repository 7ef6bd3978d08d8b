/* Every screen. Each is a file of this folder. */
#pragma once

#include "client/app/app.h"

extern const Screen TITLE_SCREEN, SOLO_SCREEN, RUNS_SCREEN, JOIN_SCREEN, HOST_SCREEN;
extern const Screen REPLAYS_SCREEN, VIEWER_SCREEN;
extern const Screen SETTINGS_SCREEN, KEYS_SCREEN, HELP_SCREEN;
extern const Screen CONNECTING_SCREEN, MATCH_SCREEN, PAUSE_SCREEN, CHAT_SCREEN, PLAYERS_SCREEN;

/* One server's rooms and leaderboard. */
void lobby_show(App *app, const Invite *invite, const char *name);

/* A dialog that only has to be acknowledged. */
typedef struct MessageScreen {
    const char *heading; /* a constant */
    char text[ERROR_TEXT_MAX];
} MessageScreen;

void message_show(App *app, const char *heading, const char *text);
