/* A bot's program while it runs: lines go in, answers come out, and whatever else it does is a
   fault. The first fault kills it, and every later call then does nothing. */
#pragma once

#include <cJSON.h>

#include "base/angle.h"
#include "base/microseconds.h"
#include "config/flags.h"

/* The seconds that an answer may take unless --bot-timeout says otherwise. The first has so many
   times as long, since the program has to start, and so has any on a server. */
enum { BOT_TIMEOUT_SECONDS = 2, BOT_PATIENCE = 5 };

Flag bot_timeout_flag(double *seconds);

/* Each running program takes a few open files, so this raises the limit as far as it may. */
void bot_program_allow_many(void);

typedef struct BotProgram BotProgram;

/* `words` must outlast it. It does not wait, and a failure to start is a fault. */
BotProgram *bot_program_start(char *const *words, double timeout_seconds);

/* Kills it if it still runs. Takes NULL. */
void bot_program_destroy(BotProgram *program);

/* Both delete the line, and never wait. Ask only when the last answer has been taken. */
void bot_program_tell(BotProgram *program, cJSON *line);
void bot_program_ask(BotProgram *program, cJSON *view);

bool bot_program_owes_answer(const BotProgram *program);

/* Waits for the answer. False after a fault, or if an interruption is pending. */
bool bot_program_await(BotProgram *program, Angle *target);

/* For a caller that cannot wait: true if the answer has come. Call it also while none is owed. */
bool bot_program_poll(BotProgram *program, Angle *target);

/* Ends its input. It then has a second to exit, which the second function waits out. Between the
   two, others can be told. */
void bot_program_dismiss(BotProgram *program);
void bot_program_await_exit(BotProgram *program);

/* Reads on from the bot's name, as in "exited with status 1". NULL if there has been none. */
const char *bot_program_fault(const BotProgram *program);

/* Whether that fault was no more than exiting with status 0. */
bool bot_program_has_quit(const BotProgram *program);
