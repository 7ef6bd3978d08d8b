#include "tools/bots/offline.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "sim/inspect.h"
#include "tools/bots/lines.h"
#include "tools/bots/program.h"

typedef struct OfflineBot {
    ScriptedMatch *match;
    PlayerId player;
    Bot built_in;
    BotProgram *program; /* NULL for a built-in bot, and once it has ended */
    BotFault fault;
} OfflineBot;

struct OfflineBots {
    ScriptedMatch *match;
    OfflineBot *items;
    uint32_t count;
};

static const char *name_in_cast(const void *match, PlayerId id) {
    Cast cast = scripted_match_cast(match);
    const PlayerInfo *player = cast_player(&cast, id);
    return player != NULL ? player->name : "";
}

static BotRound round_of(const OfflineBot *bot) {
    const Rules *rules = world_rules(scripted_match_world(bot->match));
    return (BotRound){rules, rules_arena(rules), bot->player, name_in_cast, bot->match};
}

static void end_program(OfflineBot *bot) {
    const char *cause = bot_program_fault(bot->program);
    if (cause != NULL) {
        bot->fault.happened = true;
        bot->fault.tick = world_tick(scripted_match_world(bot->match));
        error_set(&bot->fault.cause, "%s", cause);
    }
    bot_program_destroy(bot->program);
    bot->program = NULL;
}

static bool ask_program(void *context, World *world, Seat seat, Angle *target) {
    OfflineBot *bot = context;
    if (bot->program == NULL || world_tick(world) % TICKS_PER_VIEW != 0 ||
        world_round(world).phase != ROUND_PLAYING) {
        return false;
    }
    BotRound round = round_of(bot);
    bot_program_ask(bot->program, bot_line_view(&round, world_view_from(world, seat)));
    bool answered = bot_program_await(bot->program, target);
    if (!answered) {
        end_program(bot);
    }
    return answered;
}

static bool ask_built_in(void *context, World *world, Seat seat, Angle *target) {
    Bot *bot = &((OfflineBot *)context)->built_in;
    bool thinks = bot_wants_view(bot, world_tick(world));
    if (thinks) {
        *target = bot_steer(bot, world_rules(world), world_view_from(world, seat));
    }
    return thinks;
}

/* A snake goes by its section, which in an extract may differ from its player's name. A player
   with no section is called "?". */
static bool find_player(Cast cast, const char *name, PlayerId *player, Error *error) {
    const PlayerInfo *players = cast.aliases != NULL ? cast.aliases : cast.players;
    Error names = {""};
    for (uint32_t i = cast.player_count; i-- > 0;) {
        if (text_equal_folded(players[i].name, name)) {
            *player = players[i].id;
            return true;
        }
        if (strcmp(players[i].name, "?") != 0) {
            error_prefix(&names, "%s%s", players[i].name, names.text[0] != '\0' ? ", " : "");
        }
    }
    return error_set(error, "--bot: no snake is called %s; the snakes are: %s", name,
                     names.text[0] != '\0' ? names.text : "none");
}

static void take_over(OfflineBot *bot, const NamedBot *named, uint64_t seed, double timeout) {
    const BotCommand *command = &named->command;
    scripted_match_hand_over(bot->match, named->name,
                             (Steerer){command->words != NULL ? ask_program : ask_built_in, bot});
    if (command->words == NULL) {
        bot->built_in = bot_make(command->kind, command->skill, random_mix(seed) + bot->player);
        return;
    }
    BotRound round = round_of(bot);
    bot->program = bot_program_start(command->words, timeout);
    bot_program_tell(bot->program, bot_line_start(&round));
}

OfflineBots *offline_start(ScriptedMatch *match, const NamedBots *list, uint64_t seed,
                           double timeout_seconds, Error *error) {
    OfflineBots *bots = memory_new(1, sizeof *bots);
    *bots = (OfflineBots){match, memory_new(list->count, sizeof(OfflineBot)), list->count};
    for (uint32_t i = 0; i < list->count; i++) {
        bots->items[i].match = match;
        if (!find_player(scripted_match_cast(match), list->items[i].name, &bots->items[i].player,
                         error)) {
            offline_destroy(bots);
            return NULL;
        }
    }
    for (uint32_t i = 0; i < list->count; i++) {
        take_over(&bots->items[i], &list->items[i], seed, timeout_seconds);
    }
    return bots;
}

void offline_destroy(OfflineBots *bots) {
    if (bots != NULL) {
        for (uint32_t i = 0; i < bots->count; i++) {
            bot_program_destroy(bots->items[i].program);
        }
        free(bots->items);
        free(bots);
    }
}

static void tell_death(const OfflineBots *bots, const World *world, const Event *death) {
    for (OfflineBot *bot = bots->items; bot < bots->items + bots->count; bot++) {
        if (bot->program != NULL && bot->player == world_standing(world, death->seat).player) {
            BotRound round = round_of(bot);
            PlayerId rival = world_standing(world, death->other_seat).player;
            bot_program_tell(bot->program,
                             bot_line_death(&round, world_tick(world), death->cause, rival));
        }
    }
}

void offline_follow(OfflineBots *bots, Events events) {
    const World *world = scripted_match_world(bots->match);
    for (uint32_t i = 0; i < events.count; i++) {
        if (events.items[i].type == EVENT_DEATH) {
            tell_death(bots, world, &events.items[i]);
        }
    }
    if (world_round(world).phase == ROUND_OVER) {
        offline_finish(bots);
    }
}

/* A player who has no seat gets a rank and a score of 0. */
static void tell_end(const OfflineBot *bot, const World *world) {
    RankedSeat *seats = memory_new(rules_seats(world_rules(world)), sizeof *seats);
    RankedSeat own = {0};
    for (uint32_t i = world_rank_seats(world, seats); i-- > 0;) {
        own = seats[i].standing.player == bot->player ? seats[i] : own;
    }
    free(seats);
    bot_program_tell(bot->program, bot_line_end(world_tick(world), own.rank, own.standing.score));
}

/* All are told before any is waited for, so that they exit at the same time. */
void offline_finish(OfflineBots *bots) {
    const World *world = scripted_match_world(bots->match);
    for (OfflineBot *bot = bots->items; bot < bots->items + bots->count; bot++) {
        if (bot->program != NULL) {
            tell_end(bot, world);
            bot_program_dismiss(bot->program);
        }
    }
    for (OfflineBot *bot = bots->items; bot < bots->items + bots->count; bot++) {
        if (bot->program != NULL) {
            bot_program_await_exit(bot->program);
            end_program(bot);
        }
    }
}

const BotFault *offline_fault(const OfflineBots *bots, uint32_t index) {
    return &bots->items[index].fault;
}
