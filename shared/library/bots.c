/* The built-in bots. The caller holds each as its save, which is checked whenever it comes back. */
#include <stdio.h>
#include <string.h>

#include "bot/bot.h"
#include "library/handle.h"
#include "sim/inspect.h"

_Static_assert(BOT_SAVE_SIZE <= sizeof(RatsnakeBot), "callers allocate it, so it cannot grow");

static bool find_kind(const char *name, BotKind *kind, RatsnakeError *error) {
    char known[ERROR_TEXT_MAX] = "";
    for (*kind = 0; *kind < BOT_KIND_COUNT; ++*kind) {
        if (strcmp(name, bot_kind_name(*kind)) == 0) {
            return true;
        }
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", used > 0 ? ", " : "",
                 bot_kind_name(*kind));
    }
    return handle_refuse(error, "there is no bot \"%.40s\": the kinds are %s", name, known);
}

bool ratsnake_bot_init(RatsnakeBot *bot, const char *kind, int32_t skill, uint64_t seed,
                       RatsnakeError *error) {
    if (bot == NULL || kind == NULL) {
        return handle_refuse(error, "the %s is NULL", bot == NULL ? "bot" : "kind of bot");
    }
    if (skill < 0 || skill > BOT_SKILL_MAX) {
        return handle_refuse(error, "a bot's skill is from 0 to %d, not %d", BOT_SKILL_MAX,
                             (int)skill);
    }
    BotKind found;
    if (!find_kind(kind, &found, error)) {
        return false;
    }
    Bot made = bot_make(found, skill, seed);
    *bot = (RatsnakeBot){0};
    bot_save(&made, bot->bytes);
    return true;
}

bool ratsnake_bot_steer(RatsnakeBot *bot, RatsnakeWorld *world, int32_t seat,
                        RatsnakeCommand *command, RatsnakeError *error) {
    if (bot == NULL || command == NULL) {
        return handle_refuse(error, "the %s is NULL", bot == NULL ? "bot" : "command");
    }
    if (!handle_check_seat(world, seat, error)) {
        return false;
    }
    Bot loaded;
    if (!bot_load(&loaded, bot->bytes)) {
        return handle_refuse(error, "the bot is damaged, or was not made by ratsnake_bot_init");
    }
    SnakeInfo snake = world_inspect_snake(world->world, (Seat)seat);
    Angle target = snake.target;
    if (snake.alive && bot_wants_view(&loaded, world_tick(world->world))) {
        target =
            bot_steer(&loaded, world_rules(world->world), handle_view_of_seat(world, (Seat)seat));
        bot_save(&loaded, bot->bytes);
    }
    *command = (RatsnakeCommand){RATSNAKE_STEER, seat, degrees_of(target)};
    return true;
}
