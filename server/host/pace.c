#include "server/host/pace.h"

#include "base/tick.h"

#define CATCH_UP_MAX MILLISECONDS(250)
#define LOAD_WINDOW MILLISECONDS(500)

const Microseconds PACE_BUCKET_BOUNDS[PACE_BUCKETS] = {100,  250,  500,   1000, 2000,
                                                       4000, 8000, 16000, 50000};

void pace_start(Pace *pace, Microseconds now) {
    pace->origin = pace->window_start = now;
    pace->next = 0;
    pace->window_work = 0;
    pace->load_percent = 0;
}

Microseconds pace_deadline(const Pace *pace) {
    return pace->origin + SECONDS(pace->next) / TICKS_PER_SECOND;
}

bool pace_begin_tick(Pace *pace, Microseconds now, Microseconds *due) {
    if (now < pace_deadline(pace)) {
        return false;
    }
    Microseconds behind = now - pace_deadline(pace);
    pace->late += behind > PACE_LATE;
    if (behind > CATCH_UP_MAX) {
        uint64_t missed = behind * TICKS_PER_SECOND / SECONDS(1);
        pace->skipped += missed;
        pace->next += missed;
    }
    *due = pace_deadline(pace);
    pace->next++;
    return true;
}

void pace_end_tick(Pace *pace, Microseconds work) {
    pace->ticks++;
    pace->tick_work += work;
    for (size_t i = 0; i < PACE_BUCKETS; i++) {
        if (work <= PACE_BUCKET_BOUNDS[i]) {
            pace->buckets[i]++;
            break;
        }
    }
}

bool pace_add_work(Pace *pace, Microseconds began, Microseconds ended) {
    pace->window_work += ended - began;
    if (ended < pace->window_start + LOAD_WINDOW) {
        return false;
    }
    pace->load_percent = (uint32_t)(100 * pace->window_work / (ended - pace->window_start));
    pace->window_start = ended;
    pace->window_work = 0;
    return true;
}
