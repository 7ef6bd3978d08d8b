#include "tools/sim/excerpt.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/memory.h"
#include "base/text.h"
#include "config/ini.h"
#include "scenario/keys.h"
#include "sim/inspect.h"
#include "tools/sim/saves.h"
#include "tools/sim/trace.h"
#include "tools/sim/world_file.h"

/* These leave a heading room for a number of up to four digits after the name. */
enum { ALIAS_CHARACTERS_MAX = NAME_CHARACTERS_MAX - 5, ALIAS_BYTES_MAX = 36 };

/* A snake's section in the scenario. */
typedef struct ExcerptSnake {
    char alias[NAME_SIZE]; /* a name that a section may have, and that nothing else has */
    PlayerInfo player;     /* its name is empty if the replay lacks it */
    Turn *turns;
    uint32_t turn_count, turn_capacity;
    bool is_seated; /* at the end, and so is the score */
    uint32_t score;
} ExcerptSnake;

enum { EXCERPT_NOBODY = SEATS_MAX };

/* An event that concerns one snake. */
typedef struct ExcerptEvent {
    Tick tick;
    EventType type;
    DeathCause cause;
    uint32_t snake, rival; /* places among the snakes, or EXCERPT_NOBODY */
} ExcerptEvent;

typedef struct Excerpt {
    TickSpan span;
    uint64_t first_hash, last_hash;
    Recording *world_file;
    ExcerptSnake *snakes;
    SeatChange *changes;
    ExcerptEvent *events; /* meals, deaths, pens and bounties */
    uint32_t snake_count, change_count, event_count;
    uint32_t event_totals[EVENT_TYPE_COUNT];
} Excerpt;

typedef struct Gathering {
    Excerpt *excerpt;
    Rerun rerun;
    cJSON *sample; /* a trace's keys are words of an expectation, so no snake may take them */
    World *first_world;
    WorldPlayers players;
    ReplayLabel *labels;
    uint32_t label_count;
    uint32_t *seats; /* the snake in each, or EXCERPT_NOBODY */
    uint32_t seat_count;
    uint32_t snake_capacity, change_capacity, event_capacity;
} Gathering;

/* Naming. */

static bool is_free(const Gathering *gathering, const char *alias) {
    bool taken = cJSON_GetObjectItem(gathering->sample, alias) != NULL ||
                 text_equal_folded(alias, "count") || text_equal_folded(alias, "none");
    for (uint32_t i = 0; i < gathering->excerpt->snake_count && !taken; i++) {
        taken = text_equal_folded(alias, gathering->excerpt->snakes[i].alias);
    }
    for (uint32_t i = 0; i < gathering->label_count && !taken; i++) {
        taken = text_equal_folded(alias, gathering->labels[i].name);
    }
    return !taken;
}

/* The start of the name, with one _ for each run of characters that a section cannot have. */
static size_t write_stem(char *stem, const char *name, uint32_t characters_max) {
    size_t length = 0;
    uint32_t characters = 0;
    bool has_gap = false;
    while (*name != '\0') {
        utf8proc_int32_t character;
        utf8proc_ssize_t read = utf8proc_iterate((const uint8_t *)name, -1, &character);
        size_t size = read > 0 ? (size_t)read : 1;
        if (read <= 0 || !scenario_allows_in_name(character)) {
            has_gap = length > 0;
        } else if (characters + has_gap >= characters_max ||
                   length + has_gap + size > ALIAS_BYTES_MAX) {
            break;
        } else {
            stem[length] = '_';
            memcpy(stem + length + has_gap, name, size);
            length += has_gap + size;
            characters += has_gap + 1U;
            has_gap = false;
        }
        name += size;
    }
    stem[length] = '\0';
    return length;
}

static void choose_alias(const Gathering *gathering, const char *name, char alias[NAME_SIZE]) {
    if (write_stem(alias, name, NAME_CHARACTERS_MAX) > 0 && is_free(gathering, alias)) {
        return;
    }
    size_t length = write_stem(alias, name, ALIAS_CHARACTERS_MAX);
    uint32_t number = length > 0 ? 2 : 1;
    do {
        snprintf(alias + length, NAME_SIZE - length, "%s-%u", length > 0 ? "" : "snake", number++);
    } while (!is_free(gathering, alias));
}

/* Its place among the snakes, or EXCERPT_NOBODY if a scenario could not hold one more. */
static uint32_t snake_of(Gathering *gathering, PlayerId id) {
    Excerpt *excerpt = gathering->excerpt;
    uint32_t index = 0;
    while (index < excerpt->snake_count && excerpt->snakes[index].player.id != id) {
        index++;
    }
    if (index < excerpt->snake_count || index == EXCERPT_NOBODY) {
        return index;
    }
    ExcerptSnake snake = {.player.id = id};
    const PlayerInfo *player = names_player(&gathering->rerun.names, id);
    if (player != NULL) {
        snake.player = *player;
        world_players_add(&gathering->players, player);
    }
    choose_alias(gathering, snake.player.name, snake.alias);
    excerpt->snakes =
        memory_reserve(excerpt->snakes, &gathering->snake_capacity, index + 1, sizeof snake);
    excerpt->snakes[excerpt->snake_count++] = snake;
    return index;
}

/* The first tick. */

static void take_labels(Gathering *gathering) {
    const Cast *cast = &gathering->rerun.names.cast;
    gathering->labels = memory_new(cast->label_count, sizeof(ReplayLabel));
    for (uint32_t i = 0; i < cast->label_count; i++) {
        ScriptedThing thing;
        if (world_find_thing(gathering->rerun.world, cast->labels[i].entity, &thing) &&
            is_free(gathering, cast->labels[i].name)) {
            gathering->labels[gathering->label_count++] = cast->labels[i];
        }
    }
}

static bool take_start(Gathering *gathering, Error *error) {
    World *world = gathering->rerun.world;
    gathering->excerpt->first_hash = world_hash(world);
    take_labels(gathering);
    world_players_gather(&gathering->players, world, &gathering->rerun.names);
    gathering->seat_count = rules_seats(world_rules(world));
    gathering->seats = memory_new(gathering->seat_count, sizeof *gathering->seats);
    for (uint32_t seat = 0; seat < gathering->seat_count; seat++) {
        PlayerId player = world_standing(world, (Seat)seat).player;
        gathering->seats[seat] = player != 0 ? snake_of(gathering, player) : EXCERPT_NOBODY;
    }
    gathering->first_world = reload_world(world, error);
    return gathering->first_world != NULL;
}

/* Each later tick. */

static void add_change(Gathering *gathering, const Command *command, uint32_t snake) {
    Excerpt *excerpt = gathering->excerpt;
    SeatChange change = {gathering->rerun.frame->tick - 1, snake, command->type, .number = 0};
    change.number = command->type == COMMAND_JOIN ? command->seat : change.number;
    change.number = command->type == COMMAND_CREDIT ? command->player : change.number;
    excerpt->changes = memory_reserve(excerpt->changes, &gathering->change_capacity,
                                      excerpt->change_count + 1, sizeof change);
    excerpt->changes[excerpt->change_count++] = change;
}

/* What the world ignores is left out. */
static bool take_command(Gathering *gathering, const Command *command, Error *error) {
    if (command->seat >= gathering->seat_count || command->type == COMMAND_STEER ||
        command->type > COMMAND_AWAIT) {
        return true;
    }
    uint32_t *seated = &gathering->seats[command->seat];
    if (command->type == COMMAND_JOIN && *seated == EXCERPT_NOBODY && command->player != 0) {
        *seated = snake_of(gathering, command->player);
        if (*seated == EXCERPT_NOBODY) {
            return error_set(error, "over %d players take part; choose fewer ticks", SEATS_MAX);
        }
        add_change(gathering, command, *seated);
    } else if (command->type != COMMAND_JOIN && *seated != EXCERPT_NOBODY) {
        add_change(gathering, command, *seated);
        *seated = command->type == COMMAND_LEAVE ? EXCERPT_NOBODY : *seated;
    }
    return true;
}

/* Targets are read off the world, and not off the commands, because a respawn sets one too: a
   script that lacked it would turn the new snake back to its old target. */
static void take_target(Gathering *gathering, Seat seat) {
    ExcerptSnake *snake = &gathering->excerpt->snakes[gathering->seats[seat]];
    SnakeInfo info = world_inspect_snake(gathering->rerun.world, seat);
    if (info.id != 0 &&
        (snake->turn_count == 0 || snake->turns[snake->turn_count - 1].target != info.target)) {
        snake->turns = memory_reserve(snake->turns, &snake->turn_capacity, snake->turn_count + 1,
                                      sizeof(Turn));
        snake->turns[snake->turn_count++] = (Turn){gathering->rerun.frame->tick - 1, info.target};
    }
}

static uint32_t snake_in(const Gathering *gathering, Seat seat) {
    return seat != SEAT_NONE ? gathering->seats[seat] : EXCERPT_NOBODY;
}

static void take_event(Gathering *gathering, const Event *event) {
    Excerpt *excerpt = gathering->excerpt;
    excerpt->event_totals[event->type]++;
    if (event->type == EVENT_EAT || event->type == EVENT_DEATH || event->type == EVENT_PEN ||
        event->type == EVENT_BOUNTY) {
        excerpt->events = memory_reserve(excerpt->events, &gathering->event_capacity,
                                         excerpt->event_count + 1, sizeof(ExcerptEvent));
        excerpt->events[excerpt->event_count++] = (ExcerptEvent){
            gathering->rerun.frame->tick, event->type, event->cause,
            snake_in(gathering, event->seat), snake_in(gathering, event->other_seat)};
    }
}

static bool agrees(const Rerun *rerun, Error *error) {
    return world_hash(rerun->world) == rerun->frame->hash ||
           error_set(error,
                     "at tick %u this build plays another match than the recorded one; verify "
                     "says how",
                     rerun->frame->tick);
}

static bool take_tick(Gathering *gathering, Error *error) {
    Rerun *rerun = &gathering->rerun;
    bool takes_commands = world_round(rerun->world).phase == ROUND_PLAYING;
    if (rerun_next(rerun, error) != REPLAY_OK || !agrees(rerun, error)) {
        return false;
    }
    for (uint32_t i = 0; takes_commands && i < rerun->frame->command_count; i++) {
        if (!take_command(gathering, &rerun->frame->commands[i], error)) {
            return false;
        }
    }
    for (uint32_t seat = 0; seat < gathering->seat_count; seat++) {
        if (gathering->seats[seat] != EXCERPT_NOBODY) {
            take_target(gathering, (Seat)seat);
        }
    }
    for (uint32_t i = 0; i < rerun->events.count; i++) {
        take_event(gathering, &rerun->events.items[i]);
    }
    return true;
}

/* The saved world is written last, since it also names those who join later. */
static void take_end(Gathering *gathering, Error *error) {
    Excerpt *excerpt = gathering->excerpt;
    const World *world = gathering->rerun.world;
    excerpt->last_hash = world_hash(world);
    for (uint32_t seat = 0; seat < gathering->seat_count; seat++) {
        if (gathering->seats[seat] != EXCERPT_NOBODY) {
            ExcerptSnake *snake = &excerpt->snakes[gathering->seats[seat]];
            snake->is_seated = true;
            snake->score = world_standing(world, (Seat)seat).score;
        }
    }
    const ReplayInfo *info = replay_info(gathering->rerun.reader);
    RecordingDef def = {.title = info->title,
                        .seed = info->seed,
                        .cast = {.players = gathering->players.items,
                                 .labels = gathering->labels,
                                 .player_count = gathering->players.count,
                                 .label_count = gathering->label_count}};
    excerpt->world_file = recording_begin(&def, gathering->first_world, error);
    recording_finish(excerpt->world_file, gathering->first_world);
}

static bool gather(Excerpt *excerpt, ReplayReader *reader, TickSpan span, Error *error) {
    *excerpt = (Excerpt){.span = span};
    Gathering gathering = {excerpt, rerun_begin(reader), .sample = trace_sample()};
    Rerun *rerun = &gathering.rerun;
    rerun->skips_stream = true;
    bool sound = rerun_seek(rerun, span.from, error) == REPLAY_OK && agrees(rerun, error) &&
                 take_start(&gathering, error);
    while (sound && rerun->frame->tick != span.to) {
        sound = take_tick(&gathering, error);
    }
    if (sound) {
        take_end(&gathering, error);
    }
    rerun_end(rerun);
    cJSON_Delete(gathering.sample);
    world_destroy(gathering.first_world);
    free(gathering.players.items);
    free(gathering.labels);
    free(gathering.seats);
    return sound;
}

/* Writing the scenario. */

enum { TURNS_PER_LINE = 6, LINES_PER_SNAKE = 3, LINES_PER_EVENT_MAX = 3, SPARE_LINES = 32 };

/* With the fewest decimals that read back as the same angle. Three always do. */
static const char *format_angle(Angle angle, char text[FIXED_TEXT_MAX]) {
    Fixed degrees = angle_to_degrees(angle);
    for (int64_t scale = 1; scale < 1000; scale *= 10) {
        int64_t rounded = divide_rounded(degrees * scale, FIXED_ONE);
        Fixed read;
        fixed_format((Fixed)divide_rounded(rounded * FIXED_ONE, scale), text);
        if (fixed_parse(text, &read) && angle_from_degrees(read) == angle) {
            return text;
        }
    }
    return fixed_format(degrees, text);
}

static void write_match(FILE *file, const Excerpt *excerpt, const ReplayInfo *info,
                        const char *world_name) {
    fprintf(file,
            "; Ticks %u to %u of a match of %s, edition %d, with seed %" PRIu64 ".\n"
            "; To ask \"what if\", end a snake's section with a line such as `steer = %u:90`,\n"
            "; which takes over from that tick. The expectations that fail say what changed.\n\n"
            "[match]\n",
            excerpt->span.from, excerpt->span.to, mode_name((Mode)info->rules.mode),
            info->rules.edition, info->seed, excerpt->span.from);
    ini_write_key(file, "world", world_name);
    fprintf(file, "ticks = %u\n", excerpt->span.to - excerpt->span.from);
}

static void write_snake(FILE *file, const ExcerptSnake *snake) {
    fprintf(file, "\n[snake.%s]", snake->alias);
    if (snake->player.name[0] != '\0' && strcmp(snake->alias, snake->player.name) != 0) {
        fprintf(file, " ; %s", snake->player.name);
    }
    fprintf(file, "\nplayer = %u", snake->player.id);
    for (uint32_t i = 0; i < snake->turn_count; i++) {
        char degrees[FIXED_TEXT_MAX];
        fprintf(file, "%s %u:%s", i % TURNS_PER_LINE == 0 ? "\nsteer =" : "", snake->turns[i].tick,
                format_angle(snake->turns[i].target, degrees));
    }
    fputc('\n', file);
}

static void write_changes(FILE *file, const Excerpt *excerpt) {
    for (uint32_t i = 0; i < excerpt->change_count; i++) {
        const SeatChange *change = &excerpt->changes[i];
        fprintf(file, "%s%u = %s %s", i == 0 ? "\n[seats]\n" : "", change->tick,
                excerpt->snakes[change->snake].alias, SEAT_VERBS[change->type]);
        if (change->type == COMMAND_JOIN || change->type == COMMAND_CREDIT) {
            fprintf(file, " %u", change->number);
        }
        fputc('\n', file);
    }
}

/* `ordinal` counts the events of this type and snake. */
static void expect_event(FILE *file, const Excerpt *excerpt, const ExcerptEvent *event,
                         uint32_t ordinal) {
    char path[2 * NAME_SIZE];
    snprintf(path, sizeof path, "%s.events.%s.%u", excerpt->snakes[event->snake].alias,
             event_type_name(event->type), ordinal);
    fprintf(file, "%s.tick = %u\n", path, event->tick);
    if (event->type == EVENT_DEATH) {
        fprintf(file, "%s.cause = %s\n", path, death_cause_name(event->cause));
    }
    if (event->rival != EXCERPT_NOBODY) {
        fprintf(file, "%s.rival = %s\n", path, excerpt->snakes[event->rival].alias);
    }
}

static void expect_snakes(FILE *file, const Excerpt *excerpt) {
    uint32_t(*counts)[EVENT_TYPE_COUNT] = memory_new(excerpt->snake_count, sizeof *counts);
    uint32_t room = (EXPECTATIONS_MAX - SPARE_LINES - LINES_PER_SNAKE * excerpt->snake_count) /
                    LINES_PER_EVENT_MAX;
    fputs(excerpt->event_count > 0 ? "\n; What happened, in order.\n" : "", file);
    for (uint32_t i = 0; i < excerpt->event_count; i++) {
        const ExcerptEvent *event = &excerpt->events[i];
        uint32_t ordinal = ++counts[event->snake][event->type];
        if (i < room) {
            expect_event(file, excerpt, event, ordinal);
        } else if (i == room) {
            fputs("; A scenario has no room for the rest, which only the totals cover.\n", file);
        }
    }
    fputs("\n; How it stood at the end.\n", file);
    for (uint32_t i = 0; i < excerpt->snake_count; i++) {
        const ExcerptSnake *snake = &excerpt->snakes[i];
        fprintf(file, "%s.events.eat = %u\n%s.events.death = %u\n", snake->alias,
                counts[i][EVENT_EAT], snake->alias, counts[i][EVENT_DEATH]);
        if (snake->is_seated) {
            fprintf(file, "%s.score = %u\n", snake->alias, snake->score);
        }
    }
    free(counts);
}

static void write_expectations(FILE *file, const Excerpt *excerpt) {
    fprintf(file, "\n[expect]\nhash@%u = %016" PRIx64 "\n", excerpt->span.from,
            excerpt->first_hash);
    expect_snakes(file, excerpt);
    for (EventType type = 0; type < EVENT_TYPE_COUNT; type++) {
        if (excerpt->event_totals[type] > 0 || type == EVENT_EAT || type == EVENT_DEATH) {
            fprintf(file, "events.%s = %u\n", event_type_name(type), excerpt->event_totals[type]);
        }
    }
    fprintf(file, "hash = %016" PRIx64 "\n", excerpt->last_hash);
}

static void write_scenario(FILE *file, const Excerpt *excerpt, const ReplayInfo *info,
                           const char *world_name) {
    write_match(file, excerpt, info, world_name);
    for (uint32_t i = 0; i < excerpt->snake_count; i++) {
        write_snake(file, &excerpt->snakes[i]);
    }
    write_changes(file, excerpt);
    write_expectations(file, excerpt);
}

bool excerpt_make(ExcerptFiles *files, ReplayReader *reader, TickSpan span, const char *world_name,
                  Error *error) {
    Excerpt excerpt;
    bool gathered = gather(&excerpt, reader, span, error);
    if (gathered) {
        *files = (ExcerptFiles){.world = excerpt.world_file, .last_hash = excerpt.last_hash};
        write_scenario(text_buffer_open(&files->scenario), &excerpt, replay_info(reader),
                       world_name);
        text_buffer_close(&files->scenario);
    }
    for (uint32_t i = 0; i < excerpt.snake_count; i++) {
        free(excerpt.snakes[i].turns);
    }
    free(excerpt.snakes);
    free(excerpt.changes);
    free(excerpt.events);
    return gathered;
}

void excerpt_free(ExcerptFiles *files) {
    free(files->scenario.bytes);
    recording_destroy(files->world);
}
