#include "tools/sim/excerpt_text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "config/ini.h"
#include "scenario/keys.h"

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

void excerpt_write(FILE *file, const Excerpt *excerpt, const ReplayInfo *info,
                   const char *world_name) {
    write_match(file, excerpt, info, world_name);
    for (uint32_t i = 0; i < excerpt->snake_count; i++) {
        write_snake(file, &excerpt->snakes[i]);
    }
    write_changes(file, excerpt);
    write_expectations(file, excerpt);
}
