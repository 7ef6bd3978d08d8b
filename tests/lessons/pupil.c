#include "tests/lessons/pupil.h"

#include "base/check.h"

enum { BEGINNER_SKILL = 30, COMMANDS_MAX = 64 };

static int32_t whole_degrees(Angle angle) {
    return ((int32_t)angle * 360 + 32768) / 65536 - (angle >= 32768 ? 360 : 0);
}

Attempt pupil_attempt(const Scenario *scenario, Bot *bot, PupilLog log, void *context) {
    ScriptedMatch *match = scripted_match_create(&scenario->match, &(ScriptRefusal){0});
    CHECK(match != NULL);
    World *world = scripted_match_world(match);
    Attempt attempt = {0};
    int32_t wanted = whole_degrees(world_self(world, LESSON_SEAT).head.angle), given = wanted;
    for (Tick tick = 0; attempt.end == ATTEMPT_UNDER_WAY; tick++) {
        if (bot != NULL && bot_wants_view(bot, tick)) {
            wanted = whole_degrees(
                bot_steer(bot, world_rules(world), world_view_from(world, LESSON_SEAT)));
        }
        Command commands[COMMANDS_MAX];
        uint32_t count = 0;
        if (tick >= PUPIL_FIRST_TICK && tick % PUPIL_EVERY_TICKS == 0 && wanted != given) {
            given = wanted;
            commands[count++] = (Command){COMMAND_STEER, LESSON_SEAT,
                                          .target = angle_from_degrees(given * FIXED_ONE)};
            if (log != NULL) {
                log(context, tick, given);
            }
        }
        Step plan = scripted_match_plan(match, LESSON_SEAT + 1);
        CHECK(plan.command_count < COMMANDS_MAX);
        for (uint32_t i = 0; i < plan.command_count; i++) {
            commands[count++] = plan.commands[i];
        }
        world_step(world, commands, count);
        attempt_follow(&attempt, &scenario->lesson, world);
    }
    scripted_match_destroy(match);
    return attempt;
}

void pupil_try_as_beginner(const Scenario *scenario, BotKind kind, uint32_t tries,
                           uint32_t medals[MEDAL_COUNT]) {
    for (uint32_t seed = 1; seed <= tries; seed++) {
        Bot bot = bot_make(kind, BEGINNER_SKILL, seed);
        bot.late_ticks = BOT_LATE_TICKS_MAX;
        Attempt attempt = pupil_attempt(scenario, &bot, NULL, NULL);
        medals[attempt_medal(&attempt, &scenario->lesson)]++;
    }
}
