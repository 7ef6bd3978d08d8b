#include "tests/protocol/transcript.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "proto/snapshot/grain.h"
#include "tests/unit.h"

static const char *comma(uint32_t index) {
    return index > 0 ? "," : "";
}

/* The server's world may have moved on from the points of a snake that waits, so those are left
   out. The others it holds unrounded. */
static void write_points(FILE *out, const ViewSnake *snake, Tick tick) {
    uint32_t count = snake->tick == tick ? snake->trail.count : 0;
    fprintf(out, "%u,%u,[", snake->trail.newest, snake->trail.count);
    for (uint32_t i = 0; i < count; i++) {
        Vec point = grain_round_vec(trail_point(&snake->trail, count - 1 - i), GRAIN_HALF);
        fprintf(out, "%s[%d,%d]", comma(i), point.x, point.y);
    }
    fputs("]", out);
}

static void write_snakes(FILE *out, const View *view) {
    for (uint32_t i = 0; i < view->snake_count; i++) {
        const ViewSnake *snake = &view->snakes[i];
        fprintf(out, "%s[%u,%u,%u,", comma(i), snake->id, snake->tick, snake->player);
        write_points(out, snake, view->tick);
        fprintf(out, ",[%d,%d],%d,%d,%d,%d,%u,%d]", snake->head.position.x, snake->head.position.y,
                snake->turn, snake->head.angle, snake->length, snake->growth, snake->meals,
                snake->shielded);
    }
}

static void write_creatures(FILE *out, const View *view) {
    for (uint32_t i = 0; i < view->creature_count; i++) {
        const ViewCreature *creature = &view->creatures[i];
        fprintf(out, "%s[%u,%u,%d,%d,%d,%d,[%d,%d],[%d,%d]]", comma(i), creature->id,
                creature->tick, creature->kind, creature->state, creature->speed,
                creature->run_speed, creature->position.x, creature->position.y,
                creature->velocity.x, creature->velocity.y);
    }
}

static void write_props(FILE *out, const View *view) {
    for (uint32_t i = 0; i < view->prop_count; i++) {
        const ViewProp *prop = &view->props[i];
        fprintf(out, "%s[%u,%d,[%d,%d],%d,%d,%u,%d]", comma(i), prop->id, prop->kind,
                prop->position.x, prop->position.y, prop->radius, prop->announced, prop->player,
                prop->cause);
    }
}

static void write_status(FILE *out, const Snapshot *snapshot) {
    const ViewRound *round = &snapshot->view.round;
    const ViewSelf *self = &snapshot->view.self;
    const InputReport *input = &snapshot->input;
    fprintf(out, "\"clock\":[%u,%u,%u],", round->phase, round->elapsed_ticks, round->limit_ticks);
    fprintf(out, "\"seat\":[%u,%u,%u],", self->player, self->snake, self->score);
    fprintf(out, "\"alive\":[[%d,%d],%d,%u,%d],", self->head.position.x, self->head.position.y,
            self->head.angle, self->lay_phase, self->hunger);
    fprintf(out, "\"watching\":[%u,%u,[%d,%d]],", self->respawn_ticks, snapshot->watched,
            snapshot->centre.x, snapshot->centre.y);
    if (input->present) {
        fprintf(out, "\"report\":[%u,%u],", input->newest_tick, input->waited_ms);
    }
    fprintf(out, "\"waves\":[%u,%u,%u,%u,%u,%u]", round->wave, round->quota, round->quota_eaten,
            round->lives, round->combo, round->night);
}

/* Each is left out while it is empty, so the pins of release 1.0 still hold. */
static void write_edition_2(FILE *out, const View *view) {
    for (uint32_t i = 0; i < view->pen_count; i++) {
        const ViewPen *pen = &view->pens[i];
        fprintf(out, "%s[%u,%u,%u,%u,%u]%s", i == 0 ? ",\"pens\":[" : ",", pen->snake, pen->number,
                pen->newest, pen->newest - pen->oldest, pen->size,
                i + 1 == view->pen_count ? "]" : "");
    }
    if (view->self.catches != 0 || view->self.last_style != 0) {
        fprintf(out, ",\"catches\":[%u,%u]", view->self.catches, view->self.last_style);
    }
    uint32_t marked = 0;
    for (uint32_t i = 0; i < view->creature_count; i++) {
        const ViewCreature *creature = &view->creatures[i];
        if (creature->marks != 0) {
            fprintf(out, "%s[%u,%d]", marked++ == 0 ? ",\"marks\":[" : ",", creature->id,
                    creature->marks);
        }
    }
    fputs(marked > 0 ? "]" : "", out);
}

/* For the caller to free. */
static char *describe(const Snapshot *snapshot) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    assert_non_null(out);
    fprintf(out, "{\"tick\":%u,\"round\":%d,\"snakes\":[", snapshot->view.tick, snapshot->round);
    write_snakes(out, &snapshot->view);
    fputs("],\"creatures\":[", out);
    write_creatures(out, &snapshot->view);
    fputs("],\"props\":[", out);
    write_props(out, &snapshot->view);
    fputs("],", out);
    write_status(out, snapshot);
    write_edition_2(out, &snapshot->view);
    fputs("}", out);
    assert_int_equal(fclose(out), 0);
    return text;
}

static Pin pin_of(const char *values) {
    Pin pin;
    uint8_t hash[sizeof pin.hex / 2];
    crypto_generichash(hash, sizeof hash, (const uint8_t *)values, strlen(values), NULL, 0);
    sodium_bin2hex(pin.hex, sizeof pin.hex, hash, sizeof hash);
    return pin;
}

Pin transcript_pin(const Snapshot *snapshot) {
    char *values = describe(snapshot);
    Pin pin = pin_of(values);
    free(values);
    return pin;
}

void transcript_write(FILE *file, const uint8_t *bytes, size_t size, const Snapshot *meant) {
    char hex[2 * SERVER_CONTROL_MAX + 1];
    sodium_bin2hex(hex, sizeof hex, bytes, size);
    if (meant == NULL) {
        fprintf(file, "control %s\n", hex);
        return;
    }
    char *values = describe(meant);
    Pin pin = pin_of(values);
    fprintf(file, "snapshot %s %s %s\n", hex, pin.hex, values);
    free(values);
}

bool transcript_read(FILE *file, TranscriptLine *line) {
    char kind[16];
    char hex[2 * SERVER_CONTROL_MAX + 1];
    if (fscanf(file, "%15s %32768s", kind, hex) != 2) {
        return false;
    }
    int failed =
        sodium_hex2bin(line->bytes, sizeof line->bytes, hex, strlen(hex), NULL, &line->size, NULL);
    assert_false(failed);
    line->channel = strcmp(kind, "snapshot") == 0 ? CHANNEL_STATE : CHANNEL_CONTROL;
    return line->channel == CHANNEL_CONTROL || fscanf(file, "%32s", line->pin.hex) == 1;
}
