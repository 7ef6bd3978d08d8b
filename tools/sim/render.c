#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/text.h"
#include "tools/sim/commands.h"
#include "tools/sim/markup.h"
#include "tools/sim/paths.h"
#include "tools/sim/picture.h"

static const char NAME[] = "ratsnake-sim render";

typedef struct Rendering {
    const char *tick, *output;
} Rendering;

/* A match that this build cannot play again is still in the replay's snapshots. */
static void draw_frame(FILE *file, const char *path, Rerun *rerun) {
    const ReplayInfo *info = replay_info(rerun->reader);
    const char *title = info->title[0] != '\0' ? info->title : path_file_name(path);
    if (rerun->simulates && world_hash(rerun->world) == rerun->frame->hash) {
        picture_draw_world(file, title, NULL, rerun->world, rerun->events, &rerun->names);
        return;
    }
    PictureDef def = {.title = title,
                      .caption = "From the replay's snapshots, since this build plays the match "
                                 "differently. They may be one tick behind.",
                      .rules = &info->rules,
                      .arena = info->arena,
                      .tick = rerun->frame->tick,
                      .view = rerun->view,
                      .events = rerun->frame->events,
                      .placings = placings_of_frame(rerun->frame, &info->rules, &rerun->names),
                      .names = &rerun->names};
    picture_draw(file, &def);
    free(def.placings.items);
}

static bool render_tick(const char *path, Rerun *rerun, Tick tick, const char *output,
                        Error *error) {
    if (rerun_seek(rerun, tick, error) != REPLAY_OK) {
        return error_prefix(error, "%s: ", path);
    }
    TextBuffer picture;
    draw_frame(text_buffer_open(&picture), path, rerun);
    text_buffer_close(&picture);
    bool written = file_write(output, picture.bytes, picture.size, FILE_MODE_PUBLIC, error);
    free(picture.bytes);
    return written;
}

/* SVG under one of these names would look like a damaged picture. */
static bool names_another_format(const char *path) {
    static const char *const ENDINGS[] = {".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf"};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending != NULL && i < COUNT_OF(ENDINGS); i++) {
        if (text_equal_folded(ending, ENDINGS[i])) {
            return true;
        }
    }
    return false;
}

static bool check_flags(const Rendering *rendering, const char *path, Error *error) {
    if (rendering->tick == NULL || rendering->output == NULL) {
        return error_set(error, "expected --tick N and --output FILE.svg");
    }
    if (names_another_format(rendering->output)) {
        return error_set(error, "--output: the picture is SVG, so name it FILE.svg; "
                                "rsvg-convert can then make a PNG or a PDF of it");
    }
    return !path_is_same_file(path, rendering->output) ||
           error_set(error, "--output would overwrite the replay, %s", path);
}

static int render_replay(const char *path, ReplayReader *reader, void *context) {
    const Rendering *rendering = context;
    Tick tick;
    Error error;
    if (!check_flags(rendering, path, &error) ||
        !replay_parse_tick(replay_info(reader), "--tick", rendering->tick, &tick, &error)) {
        return flags_report(NAME, &error, EXIT_BAD_INPUT);
    }
    Rerun rerun = rerun_begin(reader);
    bool done = render_tick(path, &rerun, tick, rendering->output, &error);
    rerun_end(&rerun);
    return done ? EXIT_OK : flags_report(NAME, &error, EXIT_FAILED);
}

int render_command(int argc, char **argv) {
    Rendering rendering = {0};
    const Flag flags[] = {
        {"tick", "N", "The tick to draw.", .text = &rendering.tick},
        {"output", "FILE.svg", "The file to write.", .text = &rendering.output},
    };
    const Usage usage = {NAME, "REPLAY --tick N --output FILE.svg",
                         "Draws one tick of a replay as a labelled SVG. It needs no display.",
                         flags, .flag_count = COUNT_OF(flags)};
    return replay_command(usage, argc, argv, render_replay, &rendering);
}
