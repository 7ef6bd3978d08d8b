/* Plays a lesson with a bot in the player's place. */
#pragma once

#include "scenario/reader.h"

/* A pupil changes course ten times a second at most, by whole degrees, and not at the very start.
   That keeps a solution short, and lets a client that has only just joined repeat it. */
enum { PUPIL_FIRST_TICK = 18, PUPIL_EVERY_TICKS = 6 };

/* Is told of each change of course. */
typedef void (*PupilLog)(void *context, Tick tick, int32_t degrees);

/* With no bot, nobody steers. `log` may be NULL. */
Attempt pupil_attempt(const Scenario *scenario, Bot *bot, PupilLog log, void *context);

/* Counts the medals of a skill-30 bot whose hand is a quarter of a second late. */
void pupil_try_as_beginner(const Scenario *scenario, BotKind kind, uint32_t tries,
                           uint32_t medals[MEDAL_COUNT]);
