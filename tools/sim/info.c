/* What a replay says of itself. Nothing is simulated, so it serves for any rules revision. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/check.h"
#include "base/memory.h"
#include "tools/json/put.h"
#include "tools/sim/commands.h"
#include "tools/sim/paths.h"
#include "tools/sim/placings.h"
#include "tools/sim/progress.h"

static const char NAME[] = "ratsnake-sim info";

typedef struct Participant {
    PlayerInfo player;
    Tick first_tick, last_tick; /* on which they had a seat */
    uint32_t score;             /* on the last of them */
} Participant;

typedef struct ReplaySurvey {
    const ReplayInfo *info;
    Participant *players; /* in the order in which they came */
    uint32_t player_count, player_capacity;
    uint32_t last_seated[SEATS_MAX]; /* by seat, a place among the players: only a guess */
    Tick last_tick;
    Placings placings; /* at the last tick */
} ReplaySurvey;

static uint32_t find_player(ReplaySurvey *survey, const ReplayReader *reader, PlayerId id,
                            Tick now) {
    for (uint32_t i = survey->player_count; i-- > 0;) {
        if (survey->players[i].player.id == id) {
            return i;
        }
    }
    const PlayerInfo *known = replay_player(reader, id);
    survey->players = memory_reserve(survey->players, &survey->player_capacity,
                                     survey->player_count + 1, sizeof(Participant));
    survey->players[survey->player_count] =
        (Participant){known != NULL ? *known : (PlayerInfo){.id = id}, .first_tick = now};
    return survey->player_count++;
}

static void survey_frame(ReplaySurvey *survey, const ReplayReader *reader,
                         const ReplayFrame *frame) {
    for (uint32_t seat = 0; seat < frame->seat_count; seat++) {
        const Standing *standing = &frame->standings[seat];
        uint32_t *index = &survey->last_seated[seat];
        if (standing->player == 0) {
            continue;
        }
        if (survey->player_count == 0 || survey->players[*index].player.id != standing->player) {
            *index = find_player(survey, reader, standing->player, frame->tick);
        }
        survey->players[*index].last_tick = frame->tick;
        survey->players[*index].score = standing->score;
    }
    survey->last_tick = frame->tick;
    if (frame->index + 1 == survey->info->frame_count) {
        Names names = names_of_replay(reader);
        survey->placings = placings_of_frame(frame, &survey->info->rules, &names);
    }
}

static uint32_t length_of(const ReplaySurvey *survey) {
    return survey->last_tick - survey->info->first_tick;
}

static void print_json(const ReplaySurvey *survey) {
    const ReplayInfo *info = survey->info;
    cJSON *object = cJSON_CreateObject();
    json_put_text(object, "title", info->title);
    json_put_text(object, "version", info->program_version);
    json_put_whole(object, "rules_revision", info->rules_revision);
    json_put_whole(object, "seed", info->seed);
    json_put_whole(object, "first_tick", info->first_tick);
    json_put_whole(object, "last_tick", survey->last_tick);
    json_put_whole(object, "ticks", length_of(survey));
    cJSON_AddBoolToObject(object, "finished", info->finished);
    json_put_rules(object, &info->rules);
    cJSON *players = cJSON_AddArrayToObject(object, "players");
    for (uint32_t i = 0; i < survey->player_count; i++) {
        const Participant *one = &survey->players[i];
        cJSON *item = json_push_object(players);
        json_put_text(item, "name", one->player.name);
        cJSON_AddBoolToObject(item, "bot", one->player.is_bot);
        json_put_whole(item, "first_tick", one->first_tick);
        json_put_whole(item, "last_tick", one->last_tick);
        json_put_whole(item, "score", one->score);
    }
    placings_put_json(object, survey->placings);
    json_print_line(object);
    cJSON_Delete(object);
}

static void print_rules(const Rules *rules) {
    Rules usual = rules_of_edition(rules->edition, (Mode)rules->mode);
    printf("rules     %s, edition %d", mode_name((Mode)rules->mode), rules->edition);
    for (size_t i = 0; i < rule_count(); i++) {
        const RuleInfo *rule = rule_at(i);
        char buffer[RULE_TEXT_MAX];
        if (rule_get(rules, rule) != rule_get(&usual, rule)) {
            printf(", %s = %s", rule->name, rule_format(rule, rule_get(rules, rule), buffer));
        }
    }
    printf("\n");
}

static void print_words(const ReplaySurvey *survey) {
    const ReplayInfo *info = survey->info;
    uint32_t seconds = length_of(survey) / TICKS_PER_SECOND;
    printf("title     %s\n", info->title);
    printf("recorded  by version %s, under rules revision %u\n", info->program_version,
           info->rules_revision);
    printf("seed      %" PRIu64 "\n", info->seed);
    print_rules(&info->rules);
    printf("length    %u:%02u, ticks %u to %u%s\n", seconds / 60, seconds % 60, info->first_tick,
           survey->last_tick, info->finished ? "" : ", cut short");
    printf("\nplayers\n%10s %10s %8s  %s\n", "from tick", "to tick", "score", "name");
    for (uint32_t i = 0; i < survey->player_count; i++) {
        const Participant *one = &survey->players[i];
        printf("%10u %10u %8u  %s%s\n", one->first_tick, one->last_tick, one->score,
               one->player.name, one->player.is_bot ? " (bot)" : "");
    }
    printf("\nstandings\n");
    placings_print(survey->placings);
}

static int describe_replay(const char *path, ReplayReader *reader, void *json) {
    const ReplayInfo *info = replay_info(reader);
    ReplaySurvey survey = {.info = info, .last_tick = info->first_tick};
    Progress progress = progress_begin(path_file_name(path), info->frame_count);
    const ReplayFrame *frame;
    Error error;
    ReplayStatus status;
    while ((status = replay_next(reader, &frame, &error)) == REPLAY_OK) {
        survey_frame(&survey, reader, frame);
        progress_update(&progress, frame->index);
    }
    progress_end(&progress);
    if (status != REPLAY_END) {
        fprintf(stderr, "%s: %s: %s\n", NAME, path, error.text);
    }
    if (status != REPLAY_DAMAGED) {
        (*(bool *)json ? print_json : print_words)(&survey);
    }
    free(survey.players);
    free(survey.placings.items);
    return status == REPLAY_DAMAGED ? EXIT_FAILED : EXIT_OK;
}

int info_command(int argc, char **argv) {
    bool json = false;
    const Flag flags[] = {{"json", NULL, "Print JSON, with every rule.", .on = &json}};
    const Usage usage = {NAME, "REPLAY",
                         "Shows a replay's seed, rules, length, players and standings.", flags,
                         .flag_count = COUNT_OF(flags)};
    return replay_command(usage, argc, argv, describe_replay, &json);
}
