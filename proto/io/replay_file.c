#include "proto/io/replay_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/file.h"

static size_t read_at(void *context, uint64_t offset, uint8_t *bytes, size_t size) {
    const ReplayFile *file = context;
    ssize_t count = pread(file->descriptor, bytes, size, (off_t)offset);
    return count > 0 ? (size_t)count : 0;
}

bool replay_file_open_source(ReplayFile *file, const char *path, ReplaySource *source,
                             Error *error) {
    /* Opening a pipe would otherwise wait for its writer, only to be refused. */
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file->descriptor < 0) {
        return error_set(error, "%s: %s", path, strerror(errno));
    }
    struct stat status;
    if (fstat(file->descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        replay_file_close(file);
        return error_set(error, "%s: not a Ratsnake replay: it is no ordinary file", path);
    }
    *source = (ReplaySource){file, read_at};
    return true;
}

ReplayStatus replay_file_open(ReplayFile *file, const char *path, ReplayReader **reader,
                              Error *error) {
    ReplaySource source = {0};
    if (!replay_file_open_source(file, path, &source, error)) {
        return REPLAY_FOREIGN;
    }
    ReplayStatus status = replay_open(source, reader, error);
    if (status != REPLAY_OK) {
        error_prefix(error, "%s: ", path);
        replay_file_close(file);
    }
    return status;
}

void replay_file_close(ReplayFile *file) {
    if (file->descriptor >= 0) {
        close(file->descriptor);
    }
    file->descriptor = -1;
}

bool replay_file_append(ReplayFile *file, const uint8_t *bytes, size_t size) {
    return file_write_all(file->descriptor, bytes, size);
}
