/* What --bot names: a built-in bot, or a program and its arguments. See docs/bots.md. */
#pragma once

#include "base/error.h"
#include "bot/bot.h"
#include "proto/wire.h"

/* Splits a command as a shell would: at blanks, with '...', "..." and the backslash. Nothing is
   expanded but a word's leading ~/, and that only if `home` is not NULL.
   The list ends with NULL, and one free() releases it. NULL if a quote is left open. */
char **command_split(const char *text, const char *home, Error *error);

typedef struct BotCommand {
    char **words; /* of a program; NULL for a built-in bot, which the other two describe */
    BotKind kind;
    int32_t skill;
} BotCommand;

/* On success, free() its `words`. Whether a program exists is only found when it is started. */
bool bot_command_parse(const char *text, BotCommand *command, Error *error);

typedef struct NamedBot {
    char name[NAME_SIZE];
    BotCommand command;
} NamedBot;

/* All zero is an empty list. */
typedef struct NamedBots {
    NamedBot *items;
    uint32_t count, capacity;
} NamedBots;

/* Takes NAME=COMMAND. It fits a Flag's `each`, with the list as its context. */
bool named_bots_add(void *bots, const char *text, Error *error);
void named_bots_free(NamedBots *bots);
