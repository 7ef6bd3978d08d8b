#include "client/core/standings.h"

#include <stdlib.h>

#include "base/memory.h"
#include "client/core/point.h"
#include "sim/rank.h"

static void add_dot(NewsRanking *ranking, const Arena *arena, const View *view, PlayerId player) {
    for (uint32_t i = 0; i < view->snake_count && ranking->dot_count < OVERVIEW_DOTS_MAX; i++) {
        if (view->snakes[i].player == player) {
            ranking->dots[ranking->dot_count++] = arena_dot(arena, view->snakes[i].head.position);
        }
    }
}

static SceneResult result_of(const News *news, const Standing *standing, uint32_t rank) {
    return (SceneResult){
        .player = *roster_find(&news->roster, standing->player),
        .rank = rank,
        .score = standing->score,
        .best_length = (uint32_t)fixed_round(standing->best_length),
        .meals = standing->meals,
        .deaths = standing->deaths,
        .seconds_alive = ticks_to_seconds((float)standing->alive_ticks),
        .last_cause = standing->last_cause != 0 ? death_cause_from_wire(standing->last_cause) : 0,
    };
}

static void add_to_top(News *news, const Standing *standing, uint32_t rank, bool round_over) {
    NewsRanking *ranking = &news->ranking;
    ranking->players[ranking->top_count] = standing->player;
    ranking->scores[ranking->top_count++] = standing->score;
    if (round_over) {
        news->results.top[news->results.top_count++] = result_of(news, standing, rank);
    }
}

void standings_publish(News *news, const ReplayInfo *info, const ReplayFrame *frame,
                       const View *view, PlayerId followed) {
    bool round_over = view->round.phase == ROUND_OVER;
    RankBy by = round_over ? rules_mode(&info->rules)->ranks_by : RANK_BY_SCORE;
    RankedSeat *entries = memory_new(frame->seat_count, sizeof *entries);
    uint32_t count = 0;
    for (uint32_t seat = 0; seat < frame->seat_count; seat++) {
        const Standing *standing = &frame->standings[seat];
        if (standing->player != 0) {
            entries[count++] = (RankedSeat){.seat = (Seat)seat, .standing = *standing};
        }
    }
    rank_sort(entries, count, by);
    news->ranking = (NewsRanking){.seated = count};
    news->results = (SceneResults){.wave = view->round.wave};
    for (uint32_t i = 0; i < count; i++) {
        const Standing *standing = &entries[i].standing;
        uint32_t rank = entries[i].rank;
        news->ranking.rank = standing->player == followed ? rank : news->ranking.rank;
        add_dot(&news->ranking, &info->arena, view, standing->player);
        if (i < TOP_PLAYERS_MAX) {
            add_to_top(news, standing, rank, round_over);
        }
    }
    free(entries);
}
