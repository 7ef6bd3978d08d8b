#include "tools/sim/tournament_table.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "tools/json/put.h"
#include "tools/sim/intervals.h"

enum { CELL_SIZE = 48 };

/* Sums are whole numbers, since the rounding of others would depend on their order. */
typedef struct TournamentRow {
    const char *name;
    uint64_t score, meals, deaths;
    unsigned __int128 score_squared;
    uint32_t wins, faults;
    uint64_t fault_seed; /* the lowest that had one */
    BotFault first_fault;
} TournamentRow;

struct TournamentTable {
    const TournamentDef *def;
    TournamentRow *rows;
    uint32_t matches;
    uint64_t ticks;
};

TournamentTable *tournament_table_create(const TournamentDef *def) {
    TournamentTable *table = memory_new(1, sizeof *table);
    table->def = def;
    table->rows = memory_new(def->bots.count, sizeof *table->rows);
    for (uint32_t i = 0; i < def->bots.count; i++) {
        table->rows[i].name = def->bots.items[i].name;
    }
    return table;
}

void tournament_table_destroy(TournamentTable *table) {
    free(table->rows);
    free(table);
}

void tournament_table_add(TournamentTable *table, uint64_t seed, const BotOutcome *outcomes,
                          uint32_t ticks) {
    table->matches++;
    table->ticks += ticks;
    for (uint32_t i = 0; i < table->def->bots.count; i++) {
        TournamentRow *row = &table->rows[i];
        const BotOutcome *outcome = &outcomes[i];
        row->score += outcome->score;
        row->score_squared += (uint64_t)outcome->score * outcome->score;
        row->meals += outcome->meals;
        row->deaths += outcome->deaths;
        row->wins += outcome->won;
        if (outcome->fault.happened && (row->faults++ == 0 || seed < row->fault_seed)) {
            row->fault_seed = seed;
            row->first_fault = outcome->fault;
        }
    }
}

uint32_t tournament_table_matches(const TournamentTable *table) {
    return table->matches;
}

uint32_t tournament_table_faults(const TournamentTable *table, uint32_t bot) {
    return table->rows[bot].faults;
}

static int more_first(uint64_t a, uint64_t b) {
    return (a < b) - (a > b);
}

static int score_first(const void *a, const void *b) {
    const TournamentRow *first = a, *second = b;
    int order = more_first(first->score, second->score);
    order = order != 0 ? order : more_first(first->wins, second->wins);
    order = order != 0 ? order : more_first(second->faults, first->faults);
    return order != 0 ? order : strcmp(first->name, second->name);
}

static int wins_first(const void *a, const void *b) {
    int order = more_first(((const TournamentRow *)a)->wins, ((const TournamentRow *)b)->wins);
    return order != 0 ? order : score_first(a, b);
}

static double mean_of(const TournamentTable *table, uint64_t sum) {
    return (double)sum / table->matches;
}

/* It takes two matches. No score is below 0, so no mean is. */
static ConfidenceInterval score_interval(const TournamentTable *table, const TournamentRow *row) {
    uint32_t count = table->matches;
    unsigned __int128 spread =
        count * row->score_squared - (unsigned __int128)row->score * row->score;
    double deviation = sqrt((double)spread / count / (count - 1));
    ConfidenceInterval interval = interval_of_mean(mean_of(table, row->score), deviation, count);
    return (ConfidenceInterval){fmax(interval.low, 0), interval.high};
}

static double rounded(double value) {
    return round(value * 1000) / 1000;
}

static cJSON *interval_json(ConfidenceInterval interval) {
    return cJSON_CreateDoubleArray((double[]){rounded(interval.low), rounded(interval.high)}, 2);
}

static cJSON *row_json(const TournamentTable *table, const TournamentRow *row) {
    cJSON *json = cJSON_CreateObject();
    json_put_text(json, "name", row->name);
    json_put(json, "mean_score", cJSON_CreateNumber(rounded(mean_of(table, row->score))));
    json_put(json, "confidence_interval",
             table->matches > 1 ? interval_json(score_interval(table, row)) : cJSON_CreateNull());
    json_put_whole(json, "wins", row->wins);
    json_put(json, "win_interval", interval_json(interval_of_share(row->wins, table->matches)));
    json_put(json, "mean_meals", cJSON_CreateNumber(rounded(mean_of(table, row->meals))));
    json_put(json, "mean_deaths", cJSON_CreateNumber(rounded(mean_of(table, row->deaths))));
    json_put_whole(json, "faults", row->faults);
    if (row->faults > 0) {
        cJSON *fault = cJSON_AddObjectToObject(json, "first_fault");
        json_put_whole(fault, "seed", row->fault_seed);
        json_put_whole(fault, "tick", row->first_fault.tick);
        json_put_text(fault, "cause", row->first_fault.cause.text);
    }
    return json;
}

static void print_json(const TournamentTable *table) {
    cJSON *json = cJSON_CreateObject();
    json_put_whole(json, "matches", table->matches);
    json_put_whole(json, "ticks", table->ticks);
    cJSON *standings = cJSON_AddArrayToObject(json, "standings");
    for (uint32_t i = 0; i < table->def->bots.count; i++) {
        cJSON_AddItemToArray(standings, row_json(table, &table->rows[i]));
    }
    json_print_line(json);
    cJSON_Delete(json);
}

static void print_row(const TournamentTable *table, const TournamentRow *row, int name_width) {
    char scores[CELL_SIZE] = "-";
    if (table->matches > 1) {
        ConfidenceInterval interval = score_interval(table, row);
        snprintf(scores, sizeof scores, "%.1f to %.1f", interval.low, interval.high);
    }
    char wins[CELL_SIZE];
    ConfidenceInterval share = interval_of_share(row->wins, table->matches);
    snprintf(wins, sizeof wins, "%.0f to %.0f%%", 100 * share.low, 100 * share.high);
    printf("%-*s %10.1f %18s %6u %13s %7.1f %7.1f %7u\n", name_width, row->name,
           mean_of(table, row->score), scores, row->wins, wins, mean_of(table, row->meals),
           mean_of(table, row->deaths), row->faults);
}

static void print_text(const TournamentTable *table) {
    int name_width = (int)strlen("bot");
    for (uint32_t i = 0; i < table->def->bots.count; i++) {
        name_width = max_i32(name_width, (int)strlen(table->rows[i].name));
    }
    printf("%u %s of %s\n", table->matches, table->matches == 1 ? "match" : "matches",
           mode_name((Mode)table->def->rules.mode));
    printf("%-*s %10s %18s %6s %13s %7s %7s %7s\n", name_width, "bot", "mean score", "95% interval",
           "wins", "95% interval", "meals", "deaths", "faults");
    for (uint32_t i = 0; i < table->def->bots.count; i++) {
        print_row(table, &table->rows[i], name_width);
    }
}

void tournament_table_print(TournamentTable *table, bool as_json) {
    bool by_score = rules_mode(&table->def->rules)->ranks_by == RANK_BY_SCORE;
    qsort(table->rows, table->def->bots.count, sizeof *table->rows,
          by_score ? score_first : wins_first);
    (as_json ? print_json : print_text)(table);
}
