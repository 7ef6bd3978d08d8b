#include <stdlib.h>
#include <unistd.h>

#include "base/check.h"
#include "config/ini.h"
#include "proto/io/replay_file.h"
#include "tools/sim/commands.h"
#include "tools/sim/excerpt.h"
#include "tools/sim/paths.h"
#include "tools/sim/scenario.h"
#include "tools/sim/world_file.h"

static const char NAME[] = "ratsnake-sim extract";

typedef struct Extraction {
    const char *from, *to, *output;
    char world_path[PATH_SIZE];
    ExcerptFiles files;
    uint32_t expectation_count;
} Extraction;

/* The user chose the scenario's name and not the world's, so only an earlier world makes way. */
static bool may_replace_world(const char *path) {
    if (!file_exists(path)) {
        return true;
    }
    ReplayFile file;
    ReplayReader *reader;
    Error unused;
    ReplayStatus status = replay_file_open(&file, path, &reader, &unused);
    if (status != REPLAY_OK) {
        return status == REPLAY_CUT || status == REPLAY_DAMAGED;
    }
    bool is_world = replay_info(reader)->frame_count <= 1;
    replay_close(reader);
    replay_file_close(&file);
    return is_world;
}

static bool choose_paths(Extraction *extraction, const char *replay_path, Error *error) {
    const char *output = extraction->output;
    char *world = extraction->world_path;
    if (output == NULL) {
        return error_set(error, "expected --output SCENARIO");
    }
    if (path_is_folder(output) || path_file_name(output)[0] == '\0') {
        return error_set(error, "--output takes the name of a file, such as bug.ini");
    }
    if (snprintf(world, PATH_SIZE, "%.*s.world", (int)path_length_without_ini(output), output) >=
        PATH_SIZE) {
        return error_set(error, "the path %.100s... is too long", output);
    }
    if (path_is_same_file(output, replay_path) || path_is_same_file(world, replay_path)) {
        return error_set(error, "--output would overwrite the replay, %s", replay_path);
    }
    return may_replace_world(world) ||
           error_set(error, "%s is in the way, and is no saved world; choose another --output",
                     world);
}

static bool load_world_in_memory(void *bytes, Scenario *scenario, Error *error) {
    return world_file_load(replay_source_from_memory(bytes), scenario, error);
}

/* Nothing is written that has not been read back and seen to end on the recorded hash. */
static bool rehearse(Extraction *extraction, Error *error) {
    if (extraction->files.scenario.size > INI_FILE_MAX) {
        return error_set(error, "a scenario holds at most %d MB; choose fewer ticks",
                         INI_FILE_MAX >> 20);
    }
    ReplayBytes world = recording_bytes(extraction->files.world);
    ScenarioContext context = {.load_world = load_world_in_memory, .context = &world};
    Scenario scenario;
    if (!scenario_read_text(&context, extraction->output, extraction->files.scenario.bytes,
                            extraction->files.scenario.size, &scenario, error)) {
        return error_prefix(error, "no scenario can repeat these ticks: ");
    }
    ScriptedMatch *match = scenario_start(&scenario);
    for (uint32_t tick = 0; tick < scenario.ticks; tick++) {
        scripted_match_step(match);
    }
    bool repeats = world_hash(scripted_match_world(match)) == extraction->files.last_hash;
    extraction->expectation_count = scenario.expectation_count;
    scripted_match_destroy(match);
    scenario_free(&scenario);
    return repeats || error_set(error, "no scenario can repeat these ticks");
}

/* Each file is replaced whole. If the second cannot be, the first is put back as it was, so that
   an earlier scenario of this name keeps its own world. */
static bool write_files(const Extraction *extraction, Error *error) {
    const char *world_path = extraction->world_path;
    size_t old_size = 0;
    void *old = NULL;
    if (file_exists(world_path) &&
        (old = file_read(world_path, REPLAY_CHUNK_MAX, &old_size, error)) == NULL) {
        return false;
    }
    ReplayBytes world = recording_bytes(extraction->files.world);
    bool has_world = file_write(world_path, world.bytes, world.size, FILE_MODE_PUBLIC, error);
    bool written =
        has_world && file_write(extraction->output, extraction->files.scenario.bytes,
                                extraction->files.scenario.size, FILE_MODE_PUBLIC, error);
    if (has_world && !written && old == NULL) {
        unlink(world_path);
    } else if (has_world && !written) {
        Error unused;
        file_write(world_path, old, old_size, FILE_MODE_PUBLIC, &unused);
    }
    free(old);
    return written;
}

static bool extract_span(Extraction *extraction, const char *path, ReplayReader *reader,
                         TickSpan span, Error *error) {
    if (!excerpt_make(&extraction->files, reader, span, path_file_name(extraction->world_path),
                      error)) {
        return error_prefix(error, "%s: ", path);
    }
    bool written = rehearse(extraction, error) && write_files(extraction, error);
    excerpt_free(&extraction->files);
    return written;
}

static bool check_replay(const char *path, const ReplayInfo *info, Error *error) {
    if (info->rules_revision != rules_revision(&info->rules)) {
        return error_set(error,
                         "%s: recorded under rules revision %u, and this is revision %u, so its "
                         "ticks cannot be played again",
                         path, info->rules_revision, rules_revision(&info->rules));
    }
    return true;
}

static int extract_replay(const char *path, ReplayReader *reader, void *context) {
    Extraction *extraction = context;
    const ReplayInfo *info = replay_info(reader);
    TickSpan span;
    Error error;
    if (!replay_parse_span(info, extraction->from, extraction->to, &span, &error) ||
        !check_replay(path, info, &error) || !choose_paths(extraction, path, &error)) {
        return flags_report(NAME, &error, EXIT_BAD_INPUT);
    }
    if (!extract_span(extraction, path, reader, span, &error)) {
        return flags_report(NAME, &error, EXIT_FAILED);
    }
    printf("%s: ticks %u to %u, %u expectations; keep %s beside it\n", extraction->output,
           span.from, span.to, extraction->expectation_count,
           path_file_name(extraction->world_path));
    return EXIT_OK;
}

int extract_command(int argc, char **argv) {
    Extraction extraction = {0};
    const Flag flags[] = {
        {"from", "TICK", "Start from the world at this tick (the replay's first).",
         .text = &extraction.from},
        {"to", "TICK", "End with this tick (the replay's last).", .text = &extraction.to},
        {"output", "SCENARIO", "The file to write, such as bug.ini. Its world goes in bug.world.",
         .text = &extraction.output},
    };
    const Usage usage = {NAME, "REPLAY --output SCENARIO",
                         "Writes a scenario that repeats some ticks of a replay exactly,\n"
                         "and expects what happened in them.",
                         flags, .flag_count = COUNT_OF(flags)};
    return replay_command(usage, argc, argv, extract_replay, &extraction);
}
