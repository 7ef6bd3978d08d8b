#include "server/host/status_query.h"

#include "base/check.h"
#include "base/text.h"

static const char *const SHOWN_RULES[] = {"mode",  "difficulty", "rivals",
                                          "seats", "bots",       "round_seconds"};

static void answer_info(const Server *server, const ServerSettings *settings, A2sPacket *answer) {
    ServerCounters counters = server_counters(server);
    ServerInfo info = {.version = RATSNAKE_VERSION,
                       .players = counters.players + counters.spectators,
                       .max_players = settings->max_players,
                       .has_password = settings->password[0] != '\0'};
    text_copy(info.name, sizeof info.name, settings->name);
    text_copy(info.mode, sizeof info.mode, mode_name((Mode)settings->rules.mode));
    a2s_write_info(answer, &info);
}

static void add_person(void *answer, const PlayerStatus *player) {
    if (!player->info.is_bot) {
        a2s_add_player(answer, player->info.name, player->score, player->seconds_here);
    }
}

static void answer_rules(const Rules *rules, A2sPacket *answer) {
    a2s_start_rules(answer);
    for (size_t i = 0; i < COUNT_OF(SHOWN_RULES); i++) {
        const RuleInfo *rule = rule_find(SHOWN_RULES[i]);
        char text[RULE_TEXT_MAX];
        a2s_add_rule(answer, rule->name, rule_format(rule, rule_get(rules, rule), text));
    }
}

void status_query_answer(const Server *server, const ServerSettings *settings, A2sKind question,
                         A2sPacket *answer) {
    if (question == A2S_ASK_INFO) {
        answer_info(server, settings, answer);
    } else if (question == A2S_ASK_PLAYERS) {
        a2s_start_players(answer);
        server_each_player(server, add_person, answer);
    } else {
        answer_rules(&settings->rules, answer);
    }
}
