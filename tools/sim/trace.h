/* One tick as JSON. Expectations read the same objects that a trace prints. See docs/lockstep.md.
 */
#pragma once

#include "tools/json/put.h"
#include "tools/sim/names.h"

/* Each gives an object for the caller to cJSON_Delete. Its numbers are raw items. */
cJSON *trace_world(World *world, Events events, const Names *names);

/* The lesser part that a replay holds for watchers. `view` is the newest of its snapshots. */
cJSON *trace_stream(const ReplayFrame *frame, const View *view, const Names *names);

/* One event of the world's last step, with its `tick` added. */
cJSON *trace_event(const World *world, const Event *event, const Names *names);

/* The same, with every field that an event of its type can have. */
cJSON *trace_sample_event(EventType type);

/* A tick with one item in each list, and in that every field that one can have. */
cJSON *trace_sample(void);

/* Writes one line to standard output, and deletes the object. Both fail on a full disk, say. */
bool trace_print(cJSON *tick, Error *error);
bool trace_flush(Error *error);
