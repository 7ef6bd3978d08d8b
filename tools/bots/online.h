/* A bot that steers a client's snake on a server. Nothing here waits but online_finish.

   A program has one view at a time. When it has answered, it gets the newest and never a backlog,
   so a slow one sees fewer views and does not fall behind. Meanwhile its last target holds. */
#pragma once

#include "client/core/client.h"
#include "tools/bots/command.h"

typedef struct OnlineBot OnlineBot;

/* The client and the command must outlast it. The seed is for a built-in bot. */
OnlineBot *online_start(Client *client, const BotCommand *command, uint64_t seed,
                        double timeout_seconds);
void online_destroy(OnlineBot *bot);

/* Call as often as client_update. */
void online_update(OnlineBot *bot);

/* Tells a program that play is over. It has a second to exit, which online_finish waits out. */
void online_dismiss(OnlineBot *bot);
void online_finish(OnlineBot *bot);

/* Reads on from the bot's name. NULL if there has been none. */
const char *online_fault(const OnlineBot *bot);

/* The views that a program was not sent because it still owed an answer. */
uint64_t online_views_missed(const OnlineBot *bot);
