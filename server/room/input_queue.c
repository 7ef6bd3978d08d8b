#include "server/room/input_queue.h"

enum { REPORT_AGE_MAX_MS = 1000 };

static void put(InputQueue *queue, Tick next, uint32_t ahead, Angle target) {
    queue->targets[(next + ahead) % INPUT_QUEUE_TICKS] = target;
    queue->waiting |= (uint64_t)1 << ahead;
}

bool input_queue_add(InputQueue *queue, const InputPacket *input, Tick next, Microseconds now) {
    if (input->count == 0) {
        return false;
    }
    queue->has_newest = true;
    queue->newest_tick = input->newest_tick;
    queue->newest_arrival = now;
    for (uint32_t i = 0; i < input->count; i++) {
        Tick tick = input->newest_tick - i;
        int32_t ahead = tick_since(tick, next);
        if (ahead < 0) {
            bool missed = !queue->has_taken || tick_since(tick, queue->taken_tick) > 0;
            if (missed && i == 0) {
                put(queue, next, 0, input->targets[0]);
            }
            /* A target that holds is sent seldom, so the ticks between two packets miss nothing. */
            return missed &&
                   (i == 0 || !queue->has_taken || input->targets[i] != queue->taken_target);
        }
        if (ahead < INPUT_QUEUE_TICKS) {
            put(queue, next, (uint32_t)ahead, input->targets[i]);
        }
    }
    return false;
}

bool input_queue_take(InputQueue *queue, Tick tick, Angle *target) {
    bool present = (queue->waiting & 1) != 0;
    queue->waiting >>= 1;
    if (present) {
        *target = queue->taken_target = queue->targets[tick % INPUT_QUEUE_TICKS];

        /* A late target stood in for this tick's, whose own may still come and be newer. */
        bool stood_in = tick_since(queue->newest_tick, tick) < 0;
        queue->taken_tick = stood_in ? queue->newest_tick : tick;
        queue->has_taken = true;
    }
    return present;
}

InputReport input_queue_report(const InputQueue *queue, Microseconds now) {
    Microseconds waited_ms = (time_since(now, queue->newest_arrival) + 500) / 1000;
    if (!queue->has_newest || waited_ms > REPORT_AGE_MAX_MS) {
        return (InputReport){0};
    }
    return (InputReport){true, queue->newest_tick, (uint32_t)waited_ms};
}
