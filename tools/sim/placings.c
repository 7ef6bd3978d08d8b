#include "tools/sim/placings.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "sim/inspect.h"
#include "tools/json/put.h"

/* Takes seats that are ranked already, and frees them. */
static Placings name_seats(RankedSeat *seats, uint32_t count, const Names *names) {
    Placings placings = {memory_new(count, sizeof(Placing)), count};
    for (uint32_t i = 0; i < count; i++) {
        PlayerId id = seats[i].standing.player;
        const PlayerInfo *player = names_player(names, id);
        placings.items[i] = (Placing){player != NULL ? *player : (PlayerInfo){.id = id},
                                      seats[i].seat, seats[i].standing, seats[i].rank};
    }
    free(seats);
    return placings;
}

Placings placings_of_world(const World *world, const Names *names) {
    RankedSeat *seats = memory_new(rules_seats(world_rules(world)), sizeof *seats);
    return name_seats(seats, world_rank_seats(world, seats), names);
}

Placings placings_of_frame(const ReplayFrame *frame, const Rules *rules, const Names *names) {
    RankedSeat *seats = memory_new(frame->seat_count, sizeof *seats);
    uint32_t count = 0;
    for (uint32_t i = 0; i < frame->seat_count; i++) {
        if (frame->standings[i].player != 0) {
            seats[count++] = (RankedSeat){.seat = (Seat)i, .standing = frame->standings[i]};
        }
    }
    rank_sort(seats, count, rules_mode(rules)->ranks_by);
    return name_seats(seats, count, names);
}

bool placings_have_winner(Placings placings) {
    return placings.count > 1 && placings.items[1].rank > 1;
}

void placings_put_json(cJSON *object, Placings placings) {
    cJSON *list = cJSON_AddArrayToObject(object, "standings");
    for (uint32_t i = 0; i < placings.count; i++) {
        const Placing *placing = &placings.items[i];
        char length[FIXED_TEXT_MAX];
        cJSON *item = json_push_object(list);
        json_put_whole(item, "rank", placing->rank);
        json_put_text(item, "name", placing->player.name);
        json_put_whole(item, "score", placing->standing.score);
        json_put_whole(item, "meals", placing->standing.meals);
        json_put_whole(item, "deaths", placing->standing.deaths);
        cJSON_AddRawToObject(item, "length", fixed_format(placing->standing.length, length));
        cJSON_AddBoolToObject(item, "alive", placing->standing.alive);
    }
}

/* Names come last, since their width on a terminal is anybody's guess. */
void placings_print(Placings placings) {
    printf("%6s %8s %6s %6s %7s  %s\n", "rank", "score", "meals", "deaths", "length", "name");
    for (uint32_t i = 0; i < placings.count; i++) {
        const Placing *placing = &placings.items[i];
        const Standing *standing = &placing->standing;
        printf("%6u %8u %6u %6u %7d  %s%s\n", placing->rank, standing->score, standing->meals,
               standing->deaths, fixed_round(standing->length), placing->player.name,
               standing->alive ? "" : " (dead)");
    }
}
