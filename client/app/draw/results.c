#include "client/app/draw/results.h"

#include <stdio.h>

#include "client/app/draw/catch_words.h"
#include "client/app/draw/hud_parts.h"
#include "client/app/draw/portraits.h"

_Static_assert((int)PODIUM_PLACES_MAX > (int)TOP_PLAYERS_MAX, "the player may come after the best");

static void write_time(char *text, size_t size, float seconds) {
    snprintf(text, size, "%u:%02u", (uint32_t)seconds / 60, (uint32_t)seconds % 60);
}

static void add_place(PodiumCard *podium, const SceneResult *result, bool goes_by_score) {
    PodiumPlace *place = &podium->places[podium->place_count++];
    *place = (PodiumPlace){result->player, result->is_own, .rank = result->rank};
    if (goes_by_score) {
        snprintf(place->figure, sizeof place->figure, "%u", result->score);
        snprintf(place->detail, sizeof place->detail, "%u caught", result->meals);
    } else {
        write_time(place->figure, sizeof place->figure, result->seconds_alive);
        snprintf(place->detail, sizeof place->detail, "%u points", result->score);
    }
}

static void add_places(PodiumCard *podium, const Scene *scene) {
    const SceneResults *results = &scene->results;
    bool goes_by_score = rules_mode(scene->rules)->ranks_by == RANK_BY_SCORE;
    bool lists_own = false;
    for (uint32_t i = 0; i < results->top_count; i++) {
        add_place(podium, &results->top[i], goes_by_score);
        lists_own |= results->top[i].is_own;
    }
    if (!lists_own && results->own.rank > 0) {
        add_place(podium, &results->own, goes_by_score);
    }
}

static void add_awards(PodiumCard *podium, const SceneResults *results) {
    static const PodiumAward KINDS[AWARD_COUNT] = {
        [AWARD_BIGGEST_PEN] = {SPRITE_LOOP, .label = "Biggest pen"},
        [AWARD_MOST_BOUNTIES] = {SPRITE_SKULL, .label = "Most bounties"},
        [AWARD_LONGEST] = {SPRITE_RULER, .label = "Longest"}};
    _Static_assert((int)AWARD_COUNT <= (int)PODIUM_AWARDS_MAX, "each award needs a row");
    for (AwardKind kind = 0; kind < AWARD_COUNT; kind++) {
        const SceneAward *earned = &results->awards[kind];
        if (earned->player.id != 0) {
            PodiumAward *award = &podium->awards[podium->award_count++];
            *award = KINDS[kind];
            award->player = earned->player;
            award->is_own = earned->is_own;
            snprintf(award->figure, sizeof award->figure, "%u", earned->amount);
        }
    }
}

static PodiumTally *add_tally(PodiumStrip *strip, const char *label, uint32_t count, Color color) {
    PodiumTally *tally = &strip->tallies[strip->count++];
    *tally = (PodiumTally){label, .color = count > 0 ? color : color_fade(COLOR_MUTED, 0.5F)};
    snprintf(tally->figure, sizeof tally->figure, "%u", count);
    return tally;
}

static void add_strips(PodiumCard *podium, const Scene *scene, const SceneResult *own) {
    const Rules *rules = scene->rules;
    if (rules_have_styles(rules)) {
        PodiumStrip *catches = &podium->strips[podium->strip_count++];
        catches->heading = own->is_own ? "YOUR CATCHES" : "CATCHES";
        for (CatchStyle style = STYLE_CHASE; style < STYLE_COUNT; style++) {
            add_tally(catches, catch_words(style)->name, own->feats.catches[style],
                      catch_words(style)->color);
        }
    }
    PodiumStrip *strip = &podium->strips[podium->strip_count++];
    strip->heading = own->is_own ? "YOUR SNAKE" : "THE SNAKE";
    add_tally(strip, "LONGEST", own->best_length, COLOR_TEXT);
    if (rules_have_pens(rules)) {
        add_tally(strip, "BEST PEN", own->feats.best_pen, COLOR_TEXT);
    } else {
        add_tally(strip, "CAUGHT", own->meals, COLOR_TEXT);
    }
    if (rules_mode(rules)->ranks_by == RANK_BY_SCORE) {
        add_tally(strip, "DEATHS", own->deaths, COLOR_TEXT);
    } else if (scene->results.top_count > 1) {
        add_tally(strip, "SCORE", own->score, COLOR_TEXT);
    }
    PodiumTally *alive = add_tally(strip, "ALIVE", 1, COLOR_TEXT);
    write_time(alive->figure, sizeof alive->figure, own->seconds_alive);
}

/* A server of release 1.0 gives no total, but a team is never longer than the list. */
static unsigned long long team_total(const SceneResults *results) {
    unsigned long long sum = 0;
    for (uint32_t i = 0; i < results->top_count; i++) {
        sum += results->top[i].score;
    }
    return results->total_score > 0 ? results->total_score : sum;
}

static void write_title(PodiumCard *podium, const SceneResults *results) {
    const SceneResult *winner = &results->top[0];
    bool alone = results->top_count == 1;
    SDL_strlcpy(podium->caption, results->wave > 0 || alone ? "RUN OVER" : "ROUND OVER",
                sizeof podium->caption);
    if (results->wave > 0) {
        snprintf(podium->title, sizeof podium->title, "Wave %u reached", results->wave);
        snprintf(podium->subtitle, sizeof podium->subtitle,
                 alone ? "%llu points" : "Team total %llu", team_total(results));
    } else if (alone) {
        snprintf(podium->title, sizeof podium->title, "%u points", winner->score);
    } else if (results->top[1].rank == winner->rank) {
        SDL_strlcpy(podium->title, "A tie!", sizeof podium->title);
    } else if (winner->is_own) {
        SDL_strlcpy(podium->title, "You win!", sizeof podium->title);
    } else {
        snprintf(podium->title, sizeof podium->title, QUOTED " wins", winner->player.name);
    }
}

static bool ended_in_death(const Scene *scene) {
    return scene->death.cause != DEATH_NONE && !rules_mode(scene->rules)->respawns;
}

static void add_series(PodiumCard *podium, const SceneLobby *lobby) {
    snprintf(podium->caption, sizeof podium->caption, "ROUND %u OF %u", lobby->rounds_played,
             lobby->plan.rounds);
    for (uint32_t i = 0; i < lobby->table_count; i++) {
        const SceneSeriesPlace *place = &lobby->table[i];
        if (place->player.id == lobby->own) {
            podium->strips[1] = podium->strips[0];
            podium->strip_count = min_u32(podium->strip_count + 1, PODIUM_STRIPS_MAX);
            PodiumStrip *strip = &podium->strips[0];
            *strip = (PodiumStrip){.heading = "YOUR SERIES"};
            add_tally(strip, "PLACE", place->rank, COLOR_ACCENT);
            add_tally(strip, "POINTS", place->points, COLOR_TEXT);
            add_tally(strip, "BEHIND", lobby->table[0].points - place->points, COLOR_TEXT);
        }
    }
}

static void write_footer(PodiumCard *podium, const Scene *scene) {
    const SceneLobby *lobby = scene->lobby;
    int seconds = (int)ceilf(scene->results.next_round_seconds);
    if (lobby && !lobby->series_under_way) {
        snprintf(podium->footer, sizeof podium->footer, "%s in %d",
                 lobby->leader != 0 ? "Final standings" : "Back to the lobby", seconds);
    } else if (scene->ballot.count > 0) {
        snprintf(podium->footer, sizeof podium->footer, "Vote below! %s starts in %d",
                 mode_info(scene->ballot.winner)->label, seconds);
    } else {
        snprintf(podium->footer, sizeof podium->footer, "Next round in %d", seconds);
    }
}

PodiumCard results_series_podium(const SceneLobby *lobby) {
    const SceneSeriesPlace *first = &lobby->table[0];
    PodiumCard podium = {.caption = "SERIES OVER"};
    if (lobby->table_count > 1 && lobby->table[1].rank == first->rank) {
        SDL_strlcpy(podium.title, "A tie!", sizeof podium.title);
    } else if (first->player.id == lobby->own) {
        SDL_strlcpy(podium.title, "You win the series!", sizeof podium.title);
    } else {
        snprintf(podium.title, sizeof podium.title, QUOTED " wins the series", first->player.name);
    }
    snprintf(podium.subtitle, sizeof podium.subtitle, "Points after %u round%s",
             lobby->rounds_played, lobby->rounds_played == 1 ? "" : "s");
    for (const SceneSeriesPlace *row = first; row < first + lobby->table_count; row++) {
        PodiumPlace *place = &podium.places[podium.place_count++];
        *place = (PodiumPlace){row->player, row->player.id == lobby->own, .rank = row->rank};
        snprintf(place->figure, sizeof place->figure, "%u", row->points);
        snprintf(place->detail, sizeof place->detail, "%u won", row->wins);
        podium.celebrates |= place->is_own && row->rank == 1;
    }
    return podium;
}

PodiumCard results_podium(const Scene *scene) {
    const SceneResults *results = &scene->results;
    PodiumCard podium = {.picture_height = ended_in_death(scene) ? 260 : 84,
                         .seconds = scene->seconds};
    write_title(&podium, results);
    if (results->top_count > 1) {
        add_places(&podium, scene);
        add_awards(&podium, results);
        podium.celebrates = results->own.rank == 1 && results->wave == 0;
    }
    if (results->own.rank > 0 || results->top_count == 1) {
        add_strips(&podium, scene, results->own.rank > 0 ? &results->own : &results->top[0]);
    }
    if (scene->lobby && scene->lobby->table_count > 0) {
        add_series(&podium, scene->lobby);
    }
    if (results->next_round_seconds > 0) {
        write_footer(&podium, scene);
    }
    return podium;
}

void results_draw(const HudFrame *frame, Rect room) {
    const Scene *scene = frame->scene;
    PodiumCard podium = results_podium(scene);
    podium.seconds = frame->options->reduced_motion ? 0 : podium.seconds;
    Rect picture = podium_draw(frame->canvas, room, &podium);
    if (podium.place_count == 0 && ended_in_death(scene)) {
        death_card_draw_story(frame, picture);
    } else if (podium.place_count == 0) {
        draw_skin_preview(frame->canvas, rect_inset(picture, 10), scene->results.top[0].player.skin,
                          podium.seconds);
    }
}
