#include "tools/balance/match.h"

#include "base/check.h"

enum { STUDY_STREAM = 0xBA1 };

BotMatch match_open(const WorldDef *def) {
    CHECK(rules_seats(&def->rules) <= MATCH_SEATS);
    BotMatch match = {.world = world_create(def), .random = random_seeded(def->seed, STUDY_STREAM)};
    CHECK(match.world != NULL);
    return match;
}

void match_close(BotMatch *match) {
    world_destroy(match->world);
}

static void give(BotMatch *match, Command command) {
    CHECK(match->command_count < COUNT_OF(match->commands));
    match->commands[match->command_count++] = command;
}

void match_join_bot(BotMatch *match, Seat seat, Bot bot) {
    if (match->taken[seat]) {
        give(match, (Command){.type = COMMAND_LEAVE, .seat = seat});
    }
    give(match, (Command){.type = COMMAND_JOIN, .seat = seat, .player = ++match->last_player});
    match->bots[seat] = bot;
    match->taken[seat] = match->seats_change = true;
}

void match_join(BotMatch *match, Seat seat, BotKind kind, int32_t skill) {
    match_join_bot(match, seat, bot_make(kind, skill, random_u64(&match->random)));
}

void match_steer(BotMatch *match, Seat seat, Angle target) {
    give(match, (Command){.type = COMMAND_STEER, .seat = seat, .target = target});
    match->steered[seat] = true;
}

void match_take_over(BotMatch *match, Seat seat, BotKind kind, int32_t skill) {
    match->bots[seat] = bot_make(kind, skill, random_u64(&match->random));
    match->taken[seat] = true;
}

int32_t match_draw_skill(BotMatch *match) {
    return bot_make_filler(random_u64(&match->random)).skill;
}

static void think(BotMatch *match, Seat seat) {
    const View *view = world_view_from(match->world, seat);
    Angle target = bot_steer(&match->bots[seat], world_rules(match->world), view);
    if (view->self.snake != 0) {
        give(match, (Command){.type = COMMAND_STEER, .seat = seat, .target = target});
    }
}

Events match_step(BotMatch *match) {
    Tick tick = world_tick(match->world);
    /* A bot that is about to join has no snake yet: the one in its seat is another's. */
    for (Seat seat = 0; seat < (Seat)MATCH_SEATS && !match->seats_change; seat++) {
        if (match->taken[seat] && !match->steered[seat] &&
            bot_wants_view(&match->bots[seat], tick)) {
            think(match, seat);
        }
        match->steered[seat] = false;
    }
    Events events = world_step(match->world, match->commands, match->command_count);
    match->command_count = 0;
    match->seats_change = false;
    return events;
}

bool match_is_over(const BotMatch *match) {
    return world_round(match->world).phase == ROUND_OVER;
}
