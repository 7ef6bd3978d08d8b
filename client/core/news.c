#include "client/core/news.h"

#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "client/core/point.h"
#include "proto/control/words.h"
#include "proto/link/invite.h"

enum { FEED_LINES_MAX = 100, FEED_LINES_UNWATCHED = 8 };

void news_free(News *news) {
    roster_free(&news->roster);
    free(news->feed);
    free(news->feed_times);
    free(news->lobby);
}

DeathCause death_cause_from_wire(uint32_t cause) {
    return cause > DEATH_NONE && cause < DEATH_CAUSE_COUNT ? (DeathCause)cause : DEATH_ROCK;
}

static FeedLine *add_line(News *news, FeedType type) {
    if (news->feed_count >= (news->in_use ? FEED_LINES_MAX : FEED_LINES_UNWATCHED)) {
        news->feed_count--;
        memmove(news->feed, news->feed + 1, news->feed_count * sizeof(FeedLine));
        memmove(news->feed_times, news->feed_times + 1, news->feed_count * sizeof(double));
    }
    uint32_t index = news->feed_count++;
    news->feed = memory_reserve(news->feed, &news->feed_capacity, index + 1, sizeof(FeedLine));
    news->feed_times =
        memory_reserve(news->feed_times, &news->feed_times_capacity, index + 1, sizeof(double));
    news->feed_times[index] = news->now;
    news->feed[index] = (FeedLine){.type = type};
    return &news->feed[index];
}

void news_clear_feed(News *news) {
    news->feed_count = 0;
}

void news_begin_round(News *news) {
    news->ranking = (NewsRanking){0};
    news->results = (SceneResults){0};
    news->own_death = (DeathReport){0};
    news->kill = (SceneKill){0};
    news->ballot = (SceneBallot){0};
    news->has_view = false;
    news->cues.count = 0;
    cues_add(&news->cues, (Cue){.type = CUE_ROUND_START});
}

static void note_changes(News *news, const View *view) {
    if (view->round.phase == ROUND_OVER && news->round.phase != ROUND_OVER) {
        cues_add(&news->cues, (Cue){.type = CUE_ROUND_OVER});
    }
    if (view->round.wave > news->round.wave) {
        cues_add(&news->cues, (Cue){.type = CUE_WAVE, .amount = view->round.wave});
        add_line(news, FEED_WAVE)->wave = view->round.wave;
    }
    if (view->self.score > news->self.score && view->self.player == news->self.player) {
        uint32_t points = view->self.score - news->self.score;
        bool caught =
            view->self.catches != news->self.catches && view->self.last_style < STYLE_COUNT;
        cues_add(&news->cues,
                 (Cue){.type = CUE_SCORE,
                       .is_own = true,
                       .amount = points,
                       .style = caught ? (CatchStyle)view->self.last_style : STYLE_NONE});
    }
}

void news_note_view(News *news, const View *view) {
    if (news->has_view) {
        note_changes(news, view);
    }
    /* The two channels are not in step, so a death may be told before the snapshots show it. */
    if (view->self.snake != 0 && tick_since(view->tick, news->own_death.tick) > 0) {
        news->own_death.cause = DEATH_NONE;
    }
    news->has_view = true;
    news->round = view->round;
    news->self = view->self;
}

void news_note_death(News *news, const DeathReport *death) {
    FeedLine *line = add_line(news, FEED_DEATH);
    line->player = *roster_find(&news->roster, death->player);
    line->rival = *roster_find(&news->roster, death->rival);
    line->cause = death->cause;
    line->bounty = death->bounty;
    if (death->rival == news->own && news->own != 0) {
        news->kill = (SceneKill){line->player, death->bounty, 0};
        news->kill_time = news->now;
    }
    if (death->player == news->own && news->own != 0) {
        news->own_death = *death;
        news->own_death_time = news->now;
    }
}

static void note_players(News *news, const Rs__Players *players) {
    for (size_t i = 0; i < players->n_players; i++) {
        PlayerInfo player = control_to_player(players->players[i]);
        roster_put(&news->roster, &player);
    }
}

static uint32_t read_dots(ProtobufCBinaryData bytes, Point *dots, uint32_t capacity) {
    size_t count = 0;
    for (; count < capacity && count < bytes.len / 2; count++) {
        const uint8_t *dot = &bytes.data[2 * count];
        dots[count] = point_times((Point){dot[0], dot[1]}, 1.0F / UINT8_MAX);
    }
    return (uint32_t)count;
}

static void note_overview(NewsRanking *ranking, const Rs__Overview *overview) {
    *ranking = (NewsRanking){.rank = overview->rank, .seated = overview->seated};
    for (uint32_t i = 0;
         i < TOP_PLAYERS_MAX && i < overview->n_top_players && i < overview->n_top_scores; i++) {
        ranking->players[i] = overview->top_players[i];
        ranking->scores[i] = overview->top_scores[i];
        ranking->top_count++;
    }
    ranking->dot_count = read_dots(overview->dots, ranking->dots, OVERVIEW_DOTS_MAX);
    ranking->burrow_dot_count =
        read_dots(overview->burrows, ranking->burrow_dots, OVERVIEW_BURROWS_MAX);
    ranking->people_dots = overview->people;
}

static SceneResult read_result(const News *news, const Rs__Result *result) {
    if (result == NULL || result->player == NULL) {
        return (SceneResult){0};
    }
    return (SceneResult){
        .player = control_to_player(result->player),
        .is_own = result->player->id == news->own,
        .rank = result->rank,
        .score = result->score,
        .best_length = result->best_length,
        .meals = result->meals,
        .deaths = result->deaths,
        .seconds_alive = ticks_to_seconds((float)result->alive_ticks),
        .last_cause = result->last_cause != 0 ? death_cause_from_wire(result->last_cause) : 0,
        .feats = control_to_feats(result->feats),
    };
}

static void note_results(News *news, const Rs__Results *results) {
    news->results_time = news->now;
    news->results = (SceneResults){
        .own = read_result(news, results->yours),
        .wave = results->wave,
        .next_round_seconds = ticks_to_seconds((float)results->next_round_ticks),
        .total_score = results->total_score,
        .level = results->level,
    };
    for (size_t i = 0; i < results->n_awards; i++) {
        const Rs__Award *award = results->awards[i];
        PlayerInfo winner = control_to_player(award->player);
        if (award->kind < AWARD_COUNT) {
            news->results.awards[award->kind] =
                (SceneAward){winner, winner.id == news->own, award->amount};
        }
    }
    for (size_t i = 0; i < TOP_PLAYERS_MAX && i < results->n_top; i++) {
        news->results.top[news->results.top_count++] = read_result(news, results->top[i]);
    }
}

static void note_chat(News *news, const Rs__Chat *chat) {
    FeedLine *line = add_line(news, chat->from != NULL ? FEED_CHAT : FEED_OPERATOR);
    words_clean_line(line->text, sizeof line->text, chat->text);
    if (chat->from != NULL) {
        line->player = control_to_player(chat->from);
    }
    PlayerId speaker = line->player.id;
    cues_add(&news->cues,
             (Cue){.type = CUE_CHAT, .is_own = speaker == news->own, .amount = speaker});
}

static void note_presence(News *news, const Rs__Presence *presence) {
    if (presence->player != NULL) {
        FeedLine *line = add_line(news, presence->joined ? FEED_JOINED : FEED_LEFT);
        line->player = control_to_player(presence->player);
    }
}

static void note_emote(News *news, const Rs__Emote *emote) {
    if (emote->from != NULL && emote->kind < EMOTE_COUNT) {
        FeedLine *line = add_line(news, FEED_EMOTE);
        line->player = control_to_player(emote->from);
        line->emote = (Emote)emote->kind;
        PlayerId id = line->player.id;
        cues_add(&news->cues, (Cue){.type = CUE_CHAT, .is_own = id == news->own, .amount = id});
    }
}

/* A mode that only a later release knows cannot be voted for. */
static void note_ballot(SceneBallot *ballot, const Rs__Ballot *message) {
    *ballot =
        (SceneBallot){.winner = message->winner, .own = min_u32(message->yours - 1, MODE_COUNT)};
    for (size_t i = 0; i < message->n_modes && i < message->n_votes; i++) {
        if (message->modes[i] < MODE_COUNT && ballot->count < MODE_COUNT) {
            ballot->modes[ballot->count] = (Mode)message->modes[i];
            ballot->votes[ballot->count++] = message->votes[i];
        }
    }
}

void news_forget_lobby(News *news) {
    news->has_lobby = false;
}

static void note_lobby(News *news, const Rs__Lobby *message) {
    SceneLobby *lobby = news->lobby = news->lobby ? news->lobby : memory_new(1, sizeof *lobby);
    *lobby = (SceneLobby){
        .phase = (uint32_t)message->phase <= LOBBY_COUNTDOWN ? (LobbyPhase)message->phase : 0,
        .waits_for_operator = message->waits_for_operator != 0,
        .own = news->own,
        .leader = message->leader,
        .plan = control_to_plan(message->plan),
        .players = message->players,
        .ready = message->ready,
        .is_ready = message->you_are_ready != 0,
        .series_under_way = message->series_under_way != 0,
        .rounds_played = message->rounds_played,
    };
    news->has_lobby = true;
    news->countdown_ends = news->now + ticks_to_seconds((float)message->countdown_ticks);
    party_code_parse(message->code, lobby->code, &(Error){0});
    words_clean_line(lobby->link, sizeof lobby->link, message->link);
    for (size_t i = 0; i < message->n_entrants && i < ENTRANTS_MAX; i++) {
        const Rs__Entrant *entrant = message->entrants[i];
        lobby->entrants[lobby->entrant_count++] = (SceneEntrant){
            control_to_player(entrant->player), entrant->ready != 0, entrant->spectating != 0};
    }
    for (size_t i = 0; i < message->n_table && i < COUNT_OF(lobby->table); i++) {
        const Rs__SeriesPlace *place = message->table[i];
        lobby->table[lobby->table_count++] = (SceneSeriesPlace){
            control_to_player(place->player), place->rank, place->points, place->wins};
    }
}

void news_note_message(News *news, const Rs__ServerMessage *message) {
    switch (message->body_case) {
    case RS__SERVER_MESSAGE__BODY_PLAYERS:
        note_players(news, message->players);
        break;
    case RS__SERVER_MESSAGE__BODY_OVERVIEW:
        note_overview(&news->ranking, message->overview);
        break;
    case RS__SERVER_MESSAGE__BODY_RESULTS:
        note_results(news, message->results);
        break;
    case RS__SERVER_MESSAGE__BODY_CHAT:
        note_chat(news, message->chat);
        break;
    case RS__SERVER_MESSAGE__BODY_PRESENCE:
        note_presence(news, message->presence);
        break;
    case RS__SERVER_MESSAGE__BODY_EMOTE:
        note_emote(news, message->emote);
        break;
    case RS__SERVER_MESSAGE__BODY_BALLOT:
        note_ballot(&news->ballot, message->ballot);
        break;
    case RS__SERVER_MESSAGE__BODY_LOBBY:
        note_lobby(news, message->lobby);
        break;
    default:
        break;
    }
}

static void fill_ranking(const News *news, Scene *scene) {
    const NewsRanking *ranking = &news->ranking;
    for (uint32_t i = 0; i < ranking->top_count; i++) {
        PlayerId id = ranking->players[i];
        scene->top[i] =
            (SceneRank){roster_find(&news->roster, id), ranking->scores[i], id == news->own};
    }
    scene->top_count = ranking->top_count;
    scene->rank = ranking->rank;
    scene->seated = ranking->seated;
    memcpy(scene->dots, ranking->dots, ranking->dot_count * sizeof(Point));
    scene->dot_count = ranking->dot_count;
    scene->people_dots = ranking->people_dots;
    memcpy(scene->burrow_dots, ranking->burrow_dots, sizeof scene->burrow_dots);
    scene->burrow_dot_count = ranking->burrow_dot_count;
}

static SceneDeath own_death(const News *news) {
    const DeathReport *death = &news->own_death;
    if (death->cause == DEATH_NONE || news->self.snake != 0) {
        return (SceneDeath){0};
    }
    return (SceneDeath){
        .cause = death->cause,
        .rival = *roster_find(&news->roster, death->rival),
        .length = death->length,
        .score = death->score,
        .seconds_ago = (float)(news->now - news->own_death_time),
        .respawn_seconds = ticks_to_seconds((float)news->self.respawn_ticks),
    };
}

static void fill_results(const News *news, SceneResults *results) {
    *results = news->results;
    if (results->next_round_seconds > 0) {
        /* Zero would say that no round follows. */
        float left = results->next_round_seconds - (float)(news->now - news->results_time);
        results->next_round_seconds = fmaxf(left, 0.001F);
    }
}

void news_fill_scene(News *news, Scene *scene) {
    news->in_use = true;
    for (uint32_t i = 0; i < news->feed_count; i++) {
        news->feed[i].seconds_ago = (float)(news->now - news->feed_times[i]);
    }
    scene->feed = news->feed;
    scene->feed_count = news->feed_count;
    scene->round = news->round;
    scene->hunger = clamp_float(fixed_to_float(news->self.hunger), 0, 1);
    scene->score = news->self.score;
    scene->death = own_death(news);
    scene->kill = news->kill;
    scene->kill.seconds_ago = (float)(news->now - news->kill_time);
    scene->ballot = news->ballot;
    scene->lobby = news->has_lobby ? news->lobby : NULL;
    if (news->has_lobby) {
        news->lobby->countdown_seconds = fmaxf((float)(news->countdown_ends - news->now), 0);
    }
    fill_ranking(news, scene);
    fill_results(news, &scene->results);
}
