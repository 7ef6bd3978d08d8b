/* Compares what two files hold. It steps no world, since this build may be the one at fault. */
#include <stdio.h>

#include "proto/io/replay_file.h"
#include "tools/sim/commands.h"
#include "tools/sim/difference.h"
#include "tools/sim/progress.h"

static const char NAME[] = "ratsnake-sim diff";

typedef struct DiffInput {
    const char *path;
    char label[ERROR_TEXT_MAX];
    ReplayFile file;
    ReplayReader *reader;
    Names names;
    const ReplayFrame *frame;
    ReplayStatus status;
    Error error;
} DiffInput;

static bool open_input(DiffInput *input, const char *path) {
    input->path = path;
    snprintf(input->label, sizeof input->label, "in %s", path);
    input->status = replay_file_open(&input->file, path, &input->reader, &input->error);
    if (input->status != REPLAY_OK) {
        return false;
    }
    input->names = names_of_replay(input->reader);
    return true;
}

static void close_input(DiffInput *input) {
    if (input->reader != NULL) {
        replay_close(input->reader);
        replay_file_close(&input->file);
    }
}

static bool advance(DiffInput inputs[2]) {
    for (DiffInput *input = inputs; input < inputs + 2; input++) {
        input->status = replay_next(input->reader, &input->frame, &input->error);
    }
    return inputs[0].status == REPLAY_OK && inputs[1].status == REPLAY_OK;
}

static Step step_of(const DiffInput *input) {
    return (Step){input->frame->commands, input->frame->command_count, input->frame->events};
}

static TickResult result_of(const DiffInput *input) {
    return (TickResult){input->frame->hash, input->frame->events};
}

static bool frames_agree(const DiffInput inputs[2]) {
    return tick_results_agree(result_of(&inputs[0]), result_of(&inputs[1])) &&
           commands_differ_at(step_of(&inputs[0]), step_of(&inputs[1])) < 0;
}

static World *load_saved(DiffInput *input) {
    const ReplayFrame *frame = input->frame;
    World *world = world_load(frame->world.bytes, frame->world.size, &input->error);
    if (world == NULL) {
        printf("the world saved at tick %u %s does not load: %s\n", frame->tick, input->label,
               input->error.text);
    }
    return world;
}

static void explain_by_next_saves(DiffInput inputs[2], const DiffSide sides[2]) {
    while (inputs[0].frame->world.size == 0 || inputs[1].frame->world.size == 0) {
        if (!advance(inputs)) {
            printf("they save no later world on the same tick, so the field cannot be named; "
                   "record both with --record-full\n");
            return;
        }
    }
    World *a = load_saved(&inputs[0]);
    World *b = load_saved(&inputs[1]);
    if (a != NULL && b != NULL) {
        print_saved_difference(a, b, sides);
    }
    world_destroy(a);
    world_destroy(b);
}

static void explain(DiffInput inputs[2]) {
    const ReplayFrame *a = inputs[0].frame;
    const ReplayFrame *b = inputs[1].frame;
    const DiffSide sides[] = {{inputs[0].label, &inputs[0].names, .frame = a},
                              {inputs[1].label, &inputs[1].names, .frame = b}};
    int64_t command = commands_differ_at(step_of(&inputs[0]), step_of(&inputs[1]));
    printf("first difference at tick %u: ", a->tick);
    if (command >= 0) {
        printf("the command given at tick %u\n", a->tick - 1);
        print_command(step_of(&inputs[0]), (uint32_t)command, &sides[0]);
        print_command(step_of(&inputs[1]), (uint32_t)command, &sides[1]);
        return;
    }
    print_tick_difference(result_of(&inputs[0]), result_of(&inputs[1]), sides);
    if (a->hash != b->hash) {
        explain_by_next_saves(inputs, sides);
    }
}

static int report_ends(const DiffInput inputs[2], uint32_t frames) {
    if (inputs[0].status == REPLAY_END && inputs[1].status == REPLAY_END) {
        if (frames == 0) {
            printf("neither replay holds a tick, so nothing was compared\n");
            return EXIT_FAILED;
        }
        printf("the replays agree on all %u ticks\n", frames - 1);
        return EXIT_OK;
    }
    Tick tick = replay_info(inputs[0].reader)->first_tick + frames;
    for (const DiffInput *input = inputs; input < inputs + 2; input++) {
        if (input->status == REPLAY_END) {
            printf("first difference at tick %u: %s ends at tick %u\n", tick, input->path,
                   tick - 1);
        } else if (input->status != REPLAY_OK) {
            printf("they agree before tick %u, but %s is %s\n", tick, input->path,
                   input->error.text);
        }
    }
    return EXIT_FAILED;
}

static void mention_revisions(const DiffInput inputs[2]) {
    uint32_t a = replay_info(inputs[0].reader)->rules_revision;
    uint32_t b = replay_info(inputs[1].reader)->rules_revision;
    if (a != b) {
        printf("the rules revision is %u %s and %u %s\n", a, inputs[0].label, b, inputs[1].label);
    }
}

static int compare(DiffInput inputs[2]) {
    mention_revisions(inputs);
    Progress progress = progress_begin("comparing", replay_info(inputs[0].reader)->frame_count);
    uint32_t frames = 0;
    bool both_go_on;
    while ((both_go_on = advance(inputs)) && frames_agree(inputs)) {
        progress_update(&progress, frames++);
    }
    progress_end(&progress);
    if (!both_go_on) {
        return report_ends(inputs, frames);
    }
    explain(inputs);
    return EXIT_FAILED;
}

int diff_command(int argc, char **argv) {
    const Usage usage = {
        NAME, "A B",
        "Compares the replays A and B, and says where they first differ. Exits 0 if they agree.",
        .min_arguments = 2, .max_arguments = 2};
    Arguments arguments;
    int status;
    if (!flags_parse(&usage, argc, argv, &arguments, &status)) {
        return status;
    }
    DiffInput inputs[2] = {0};
    status = EXIT_OK;
    for (int i = 0; i < 2; i++) {
        if (!open_input(&inputs[i], arguments.values[i])) {
            int refusal = flags_report(NAME, &inputs[i].error, exit_status_of(inputs[i].status));
            status = max_i32(status, refusal);
        }
    }
    status = status == EXIT_OK ? compare(inputs) : status;
    close_input(&inputs[0]);
    close_input(&inputs[1]);
    return status;
}
