#include "tools/sim/commands.h"

#include "config/value.h"
#include "proto/io/replay_file.h"

static Tick last_tick_of(const ReplayInfo *info) {
    return info->first_tick + info->frame_count - 1;
}

static bool refuse_with_range(const ReplayInfo *info, Error *error) {
    if (info->frame_count == 0) {
        return error_set(error, "%s: the replay holds no tick", error->text);
    }
    return error_set(error, "%s: the replay has ticks %u to %u%s", error->text, info->first_tick,
                     last_tick_of(info), info->finished ? "" : ", and is cut short there");
}

bool replay_parse_tick(const ReplayInfo *info, const char *flag, const char *text, Tick *tick,
                       Error *error) {
    uint64_t number;
    bool is_tick = value_parse_whole(text, 0, UINT32_MAX, &number, error);
    if (!is_tick || (Tick)number - info->first_tick >= info->frame_count) {
        error_set(error, "%s %.60s is %s", flag, text, is_tick ? "out of range" : "not a tick");
        return refuse_with_range(info, error);
    }
    *tick = (Tick)number;
    return true;
}

bool replay_parse_span(const ReplayInfo *info, const char *from, const char *to, TickSpan *span,
                       Error *error) {
    *span = (TickSpan){info->first_tick, last_tick_of(info)};
    if ((from != NULL && !replay_parse_tick(info, "--from", from, &span->from, error)) ||
        (to != NULL && !replay_parse_tick(info, "--to", to, &span->to, error))) {
        return false;
    }
    if (span->from - info->first_tick > span->to - info->first_tick) {
        error_set(error, "--from %u comes after --to %u", span->from, span->to);
        return refuse_with_range(info, error);
    }
    return true;
}

int exit_status_of(ReplayStatus status) {
    return status == REPLAY_FOREIGN || status == REPLAY_NEWER ? EXIT_BAD_INPUT : EXIT_FAILED;
}

int replay_use(const char *command, const char *path, ReplayUser *use, void *context) {
    ReplayFile file;
    ReplayReader *reader;
    Error error;
    ReplayStatus opened = replay_file_open(&file, path, &reader, &error);
    if (opened != REPLAY_OK) {
        return flags_report(command, &error, exit_status_of(opened));
    }
    int status = use(path, reader, context);
    replay_close(reader);
    replay_file_close(&file);
    return status;
}

int replay_command(Usage usage, int argc, char **argv, ReplayUser *use, void *context) {
    usage.min_arguments = usage.max_arguments = 1;
    Arguments arguments;
    int status;
    return flags_parse(&usage, argc, argv, &arguments, &status)
               ? replay_use(usage.name, arguments.values[0], use, context)
               : status;
}
