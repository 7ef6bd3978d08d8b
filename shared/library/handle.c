#include "library/handle.h"

#include <stdarg.h>
#include <stdio.h>

bool handle_refuse(RatsnakeError *error, const char *format, ...) {
    if (error != NULL) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->text, sizeof error->text, format, arguments);
        va_end(arguments);
    }
    return false;
}

bool handle_check_seat(const RatsnakeWorld *handle, int32_t seat, RatsnakeError *error) {
    if (handle == NULL) {
        return handle_refuse(error, "the world is NULL");
    }
    if (!is_seat(handle, seat)) {
        return handle_refuse(error, "there is no seat %d: this world has seats 0 to %d", (int)seat,
                             (int)rules_seats(world_rules(handle->world)) - 1);
    }
    if (!knows_all_of(handle, seat)) {
        return handle_refuse(error, "this is the view of seat %d, which cannot see for seat %d",
                             (int)handle->viewer, (int)seat);
    }
    return true;
}
