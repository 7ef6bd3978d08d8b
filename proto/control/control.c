#include "proto/control/control.h"

#include <string.h>

#include "proto/control/words.h"
#include "proto/skin_numbers.h"

/* Sides of an arena beyond these would overflow the receiver's arithmetic. */
enum { ARENA_SIDE_MIN = FIXED_ONE, ARENA_SIDE_MAX = 1 << 30 };

size_t control_pack(const ProtobufCMessage *message, uint8_t *bytes, size_t capacity) {
    if (protobuf_c_message_get_packed_size(message) > capacity) {
        return 0;
    }
    return protobuf_c_message_pack(message, bytes);
}

Rs__Player control_from_player(const PlayerInfo *info) {
    Rs__Player player = RS__PLAYER__INIT;
    player.id = info->id;
    player.name = (char *)info->name;
    player.skin = info->skin;
    player.is_bot = info->is_bot || info->is_guest_bot;
    player.is_guest_bot = info->is_guest_bot;
    return player;
}

PlayerInfo control_to_player(const Rs__Player *player) {
    PlayerInfo info = {0};
    if (player != NULL) {
        info.id = player->id;
        info.skin = (uint8_t)skin_shown(player->skin);
        info.is_bot = player->is_bot != 0;
        info.is_guest_bot = player->is_guest_bot != 0;
        words_clean_name(info.name, player->name);
    }
    return info;
}

Rs__Feats *control_from_feats(const Feats *feats, Rs__Feats *message) {
    rs__feats__init(message);
    message->catches = (uint32_t *)&feats->catches[STYLE_CHASE];
    message->n_catches = STYLE_COUNT - STYLE_CHASE;
    message->pens = feats->pens;
    message->best_pen = feats->best_pen;
    message->bounties = feats->bounties;
    return memcmp(feats, &(Feats){0}, sizeof *feats) != 0 ? message : NULL;
}

Feats control_to_feats(const Rs__Feats *message) {
    if (message == NULL) {
        return (Feats){0};
    }
    Feats feats = {
        .pens = message->pens, .best_pen = message->best_pen, .bounties = message->bounties};
    for (size_t i = 0; i < message->n_catches && STYLE_CHASE + i < STYLE_COUNT; i++) {
        feats.catches[STYLE_CHASE + i] = message->catches[i];
    }
    return feats;
}

void control_from_rules(StatedRules *stated, const Rules *rules, Arena arena) {
    Rs__RoundStart *start = &stated->start;
    rs__round_start__init(start);
    start->arena_width = (uint32_t)arena.width;
    start->arena_height = (uint32_t)arena.height;
    start->arena_wraps = arena.wraps;
    start->rules = stated->pointers;
    for (size_t i = 0; i < rule_count(); i++) {
        if (rule_is_stated(rules, rule_at(i))) {
            Rs__Rule *rule = start->rules[start->n_rules++] = &stated->rules[i];
            rs__rule__init(rule);
            rule->name = (char *)rule_at(i)->name;
            rule->value = rule_get(rules, rule_at(i));
        }
    }
}

static bool is_arena_side(uint32_t side) {
    return side >= ARENA_SIDE_MIN && side <= ARENA_SIDE_MAX;
}

bool control_to_rules(const Rs__RoundStart *start, Rules *rules, Arena *arena) {
    *rules = rules_default();
    for (size_t i = 0; i < start->n_rules; i++) {
        const RuleInfo *rule = rule_find(start->rules[i]->name);
        if (rule != NULL) {
            rule_set(rules, rule, start->rules[i]->value);
        }
    }
    *arena =
        (Arena){(Fixed)start->arena_width, (Fixed)start->arena_height, start->arena_wraps != 0};
    Error ignored;
    return is_arena_side(start->arena_width) && is_arena_side(start->arena_height) &&
           rules_check(rules, &ignored);
}

Rs__Plan control_from_plan(const SeriesPlan *plan) {
    Rs__Plan message = RS__PLAN__INIT;
    message.mode = plan->mode;
    message.difficulty = plan->difficulty;
    message.bots = plan->bots;
    message.bot_skill = plan->bot_skill;
    message.rounds = plan->rounds;
    return message;
}

SeriesPlan control_to_plan(const Rs__Plan *message) {
    Rs__Plan given = RS__PLAN__INIT;
    given = message != NULL ? *message : given;
    return (SeriesPlan){
        .mode = given.mode < MODE_COUNT ? given.mode : MODE_HUNT,
        .difficulty = given.difficulty < DIFFICULTY_COUNT ? given.difficulty : DIFFICULTY_NORMAL,
        .bots = min_u32(given.bots, SERIES_SNAKES_MAX),
        .bot_skill = given.bot_skill < BOT_SKILL_COUNT ? given.bot_skill : BOT_SKILL_AUTO,
        .rounds = min_u32(max_u32(given.rounds, 1), SERIES_ROUNDS_MAX),
    };
}
