#include "tools/bots/online.h"

#include <stdlib.h>

#include "base/memory.h"
#include "tools/bots/lines.h"
#include "tools/bots/program.h"

struct OnlineBot {
    Client *client;
    char *const *words;
    double timeout_seconds;
    BotProgram *program; /* NULL for a built-in bot, which the client runs itself */
    bool is_dismissed;

    uint64_t rounds, deaths; /* that it has been told of */
    bool owes_end;
    bool may_quit;        /* it has read an end, and has answered no view of a later round */
    uint32_t rank, score; /* kept, since a warm-up gives way to the next round with no results */

    /* Bots count ticks from the start of the round, as its replay does, and the server does not. */
    Tick tick, round_began;

    EntityId asked_snake; /* of the last view; 0 if that was of an earlier round */
    Tick slot;            /* of the newest snapshot: its tick over TICKS_PER_VIEW */
    bool owes_view;       /* for that slot */
    uint64_t views_missed;
};

OnlineBot *online_start(Client *client, const BotCommand *command, uint64_t seed,
                        double timeout_seconds) {
    OnlineBot *bot = memory_new(1, sizeof *bot);
    *bot =
        (OnlineBot){.client = client, .words = command->words, .timeout_seconds = timeout_seconds};
    if (command->words != NULL) {
        bot->program = bot_program_start(command->words, timeout_seconds);
    } else {
        Bot built_in = bot_make(command->kind, command->skill, seed);
        client_set_autopilot(client, &built_in);
    }
    return bot;
}

void online_destroy(OnlineBot *bot) {
    bot_program_destroy(bot->program);
    free(bot);
}

static const char *name_in_roster(const void *client, PlayerId player) {
    return client_player(client, player)->name;
}

static void tell_end(OnlineBot *bot) {
    if (bot->owes_end) {
        bot_program_tell(bot->program, bot_line_end(bot->tick, bot->rank, bot->score));
        bot->owes_end = false;
        bot->may_quit = true;
    }
}

/* Offline a program plays one round, so it may well exit at the end. It is then started again. */
static void take_answer(OnlineBot *bot) {
    Angle target;
    if (bot_program_poll(bot->program, &target)) {
        const Snapshot *newest = client_newest_snapshot(bot->client);
        if (newest != NULL && newest->view.self.snake == bot->asked_snake) {
            steering_set_target(client_steering(bot->client), target);
        }
        bot->may_quit &= !bot->owes_end || bot->asked_snake == 0;
    }
    if (bot->may_quit && bot_program_has_quit(bot->program)) {
        bot_program_destroy(bot->program);
        bot->program = bot_program_start(bot->words, bot->timeout_seconds);
        bot->rounds -= bot->owes_end;
        bot->may_quit = bot->owes_end = false;
    }
}

static void show_view(OnlineBot *bot, const BotRound *round, View view) {
    if (view.round.phase != ROUND_PLAYING || view_find_snake(&view, view.self.snake) == NULL) {
        bot->owes_view = false;
        return;
    }
    view.tick = bot->tick;
    if (view.tick / TICKS_PER_VIEW != bot->slot) {
        bot->slot = view.tick / TICKS_PER_VIEW;
        bot->views_missed += bot->owes_view;
        bot->owes_view = true;
    }
    if (bot->owes_view && !bot_program_owes_answer(bot->program)) {
        bot_program_ask(bot->program, bot_line_view(round, &view));
        bot->asked_snake = view.self.snake;
        bot->owes_view = false;
    }
}

static void follow_clock(OnlineBot *bot, const View *view) {
    bot->tick = view->round.elapsed_ticks;
    if (view->round.phase == ROUND_PLAYING) {
        bot->round_began = view->tick - bot->tick;
    }
}

static void follow_round(OnlineBot *bot) {
    ClientCounters counters = client_counters(bot->client);
    ClientRound now = client_round(bot->client);
    BotRound round = {now.rules, now.arena, now.own, name_in_roster, bot->client};
    if (counters.rounds != bot->rounds) {
        tell_end(bot);
        bot_program_tell(bot->program, bot_line_start(&round));
        bot->rounds = counters.rounds;
        bot->owes_end = true;
        bot->asked_snake = 0;
        bot->slot = UINT32_MAX;
    }
    const Snapshot *newest = client_newest_snapshot(bot->client);
    if (newest != NULL) {
        follow_clock(bot, &newest->view);
    }
    if (counters.deaths != bot->deaths && bot->owes_end) {
        bot_program_tell(bot->program, bot_line_death(&round, now.death_tick - bot->round_began,
                                                      now.death_cause, now.death_rival));
    }
    bot->deaths = counters.deaths;
    bot->rank = now.rank;
    bot->score = now.score;
    if (now.has_results) {
        tell_end(bot);
    } else if (newest != NULL && bot->owes_end) {
        show_view(bot, &round, newest->view);
    }
}

void online_update(OnlineBot *bot) {
    if (bot->program != NULL && !bot->is_dismissed) {
        take_answer(bot);
        if (client_round(bot->client).rules != NULL) {
            follow_round(bot);
        }
    }
}

void online_dismiss(OnlineBot *bot) {
    if (bot->program != NULL && !bot->is_dismissed) {
        tell_end(bot);
        bot_program_dismiss(bot->program);
        bot->is_dismissed = true;
    }
}

void online_finish(OnlineBot *bot) {
    online_dismiss(bot);
    if (bot->program != NULL) {
        bot_program_await_exit(bot->program);
    }
}

const char *online_fault(const OnlineBot *bot) {
    return bot->program != NULL ? bot_program_fault(bot->program) : NULL;
}

uint64_t online_views_missed(const OnlineBot *bot) {
    return bot->views_missed;
}
