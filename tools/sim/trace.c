#include "tools/sim/trace.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/check.h"
#include "sim/inspect.h"

typedef struct Tracer {
    cJSON *tick;
    const Names *names;
    const World *world;       /* where seats are looked up, or else... */
    const ReplayFrame *frame; /* ...here; with neither, everything has an empty name */
    bool has_feats; /* the rules are later than edition 1, whose traces have none of their keys */
} Tracer;

static const char *const LISTS[] = {"snakes", "mice", "weasels", "obstacles", "props", "events"};

static cJSON *add_item(const Tracer *tracer, const char *list) {
    return json_push_object(cJSON_GetObjectItemCaseSensitive(tracer->tick, list));
}

static const char *player_name(const Tracer *tracer, PlayerId player) {
    const char *name = tracer->names != NULL ? name_of_player(tracer->names, player) : NULL;
    return name != NULL ? name : "";
}

static const char *entity_name(const Tracer *tracer, EntityId entity) {
    return tracer->names != NULL ? name_of_entity(tracer->names, entity) : "";
}

static const char *seat_name(const Tracer *tracer, Seat seat) {
    if (seat == SEAT_NONE) {
        return NULL;
    }
    if (tracer->world != NULL) {
        return player_name(tracer, world_standing(tracer->world, seat).player);
    }
    return player_name(tracer, tracer->frame != NULL ? tracer->frame->standings[seat].player : 0);
}

static cJSON *begin_tick(Tick tick, uint64_t hash, const ViewRound *round) {
    cJSON *object = cJSON_CreateObject();
    json_put_whole(object, "tick", tick);
    json_put_hash(object, hash);
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        json_put(object, LISTS[i], cJSON_CreateArray());
    }
    json_put_round(object, round);
    return object;
}

static cJSON *add_snake(const Tracer *tracer, const Standing *standing, Vec position) {
    cJSON *snake = add_item(tracer, "snakes");
    json_put_text(snake, "name", player_name(tracer, standing->player));
    json_put_flag(snake, "alive", standing->alive);
    json_put_position(snake, position);
    return snake;
}

static void put_record(cJSON *snake, const Standing *standing) {
    json_put_whole(snake, "score", standing->score);
    json_put_whole(snake, "meals", standing->meals);
    json_put_whole(snake, "deaths", standing->deaths);
    json_put_text(snake, "cause", death_cause_name(standing->last_cause));
}

static void add_true_snake(const Tracer *tracer, const SnakeInfo *info, const Standing *standing) {
    cJSON *snake = add_snake(tracer, standing, info->head.position);
    json_put_angle(snake, "angle", info->head.angle);
    json_put_angle(snake, "target", info->target);
    json_put_decimal(snake, "length", info->length);
    json_put_hunger(snake, info->hunger);
    put_record(snake, standing);
    json_put_flag(snake, "shielded", info->shielded);
    json_put_decimal(snake, "tier", info->tier);
    if (tracer->has_feats) {
        json_put_whole(snake, "pens", standing->feats.pens);
        json_put_whole(snake, "best_pen", standing->feats.best_pen);
        json_put_whole(snake, "bounties", standing->feats.bounties);
    }
}

static cJSON *add_creature(const Tracer *tracer, const ViewCreature *seen) {
    cJSON *creature = add_item(tracer, trace_list_of_creature(seen->kind));
    json_put_whole(creature, "id", seen->id);
    json_put_text(creature, "name", entity_name(tracer, seen->id));
    json_put_text(creature, "kind", creature_kind_name(seen->kind));
    json_put_position(creature, seen->position);
    json_put_text(creature, "state", creature_state_name(seen->state));
    json_put_decimal(creature, "speed", seen->speed);
    return creature;
}

static void add_true_creature(const Tracer *tracer, const CreatureInfo *info) {
    cJSON *creature = add_creature(tracer, &(ViewCreature){.id = info->id,
                                                           .position = info->position,
                                                           .speed = info->traits.speed,
                                                           .kind = (uint8_t)info->kind,
                                                           .state = (uint8_t)info->state});
    if (info->kind == CREATURE_WEASEL) {
        json_put_whole(creature, "pack", info->pack);
        json_put_text(creature, "quarry", seat_name(tracer, info->quarry));
        json_put_decimal(creature, "spot", info->spot);
        return;
    }
    json_put_decimal(creature, "run_multiplier", info->traits.run_multiplier);
    json_put_decimal(creature, "awareness", info->traits.awareness);
    json_put_decimal(creature, "awareness_drop", info->traits.awareness_drop);
    json_put_decimal(creature, "walk_time", info->traits.walk_time);
    json_put_decimal(creature, "pause_time", info->traits.pause_time);
    json_put_decimal(creature, "tier", info->tier);
    json_put_text(creature, "owner", seat_name(tracer, info->owner));
    if (tracer->has_feats) {
        json_put_flag(creature, "prize", info->prize);
        json_put_flag(creature, "penned", info->penned_by != SEAT_NONE);
    }
}

static void add_prop(const Tracer *tracer, const ViewProp *seen) {
    cJSON *prop = add_item(tracer, trace_list_of_prop(seen->kind));
    json_put_whole(prop, "id", seen->id);
    json_put_text(prop, "name", entity_name(tracer, seen->id));
    json_put_text(prop, "kind", prop_kind_name(seen->kind));
    json_put_position(prop, seen->position);
    json_put_decimal(prop, "radius", seen->radius);
    if (prop_is_obstacle(seen->kind)) {
        json_put_flag(prop, "solid", !seen->announced);
    }
    if (seen->kind == PROP_HEADSTONE) {
        json_put_text(prop, "snake", player_name(tracer, seen->player));
        json_put_text(prop, "cause", death_cause_name(seen->cause));
    }
}

static void add_event(const Tracer *tracer, const Event *event) {
    cJSON *object = add_item(tracer, "events");
    json_put_text(object, "type", event_type_name(event->type));
    json_put_text(object, "snake", seat_name(tracer, event->seat));
    json_put_text(object, "rival", seat_name(tracer, event->other_seat));
    if (event->type == EVENT_DEATH) {
        json_put_text(object, "cause", death_cause_name(event->cause));
    }
    if (event->style != STYLE_NONE) {
        json_put_text(object, "style", catch_style_name(event->style));
    }
    if (event->type == EVENT_WAVE) {
        json_put_whole(object, "wave", event->amount);
    }
    if (event->entity != 0) {
        json_put_whole(object, "id", event->entity);
        json_put_text(object, "name", entity_name(tracer, event->entity));
    }
    json_put_position(object, event->position);
    json_put_whole(object, "amount", event->amount);
}

static void add_props_and_events(const Tracer *tracer, const View *view, Events events) {
    for (uint32_t i = 0; i < view->prop_count; i++) {
        add_prop(tracer, &view->props[i]);
    }
    for (uint32_t i = 0; i < events.count; i++) {
        add_event(tracer, &events.items[i]);
    }
}

cJSON *trace_world(World *world, Events events, const Names *names) {
    const View *view = world_view_all(world);
    Tracer tracer = {begin_tick(view->tick, world_hash(world), &view->round), names, world, NULL,
                     rules_revision(world_rules(world)) > edition_revision(EDITION_FIRST)};
    for (uint32_t seat = 0; seat < rules_seats(world_rules(world)); seat++) {
        Standing standing = world_standing(world, (Seat)seat);
        if (standing.player != 0) {
            SnakeInfo info = world_inspect_snake(world, (Seat)seat);
            add_true_snake(&tracer, &info, &standing);
        }
    }
    for (uint32_t i = 0; i < world_creature_count(world); i++) {
        CreatureInfo info = world_inspect_creature(world, i);
        add_true_creature(&tracer, &info);
    }
    add_props_and_events(&tracer, view, events);
    return tracer.tick;
}

static void add_seen_snake(const Tracer *tracer, const Standing *standing, const View *view) {
    const ViewSnake *seen = NULL;
    for (uint32_t i = 0; i < view->snake_count && standing->alive; i++) {
        seen = view->snakes[i].player == standing->player ? &view->snakes[i] : seen;
    }
    cJSON *snake =
        add_snake(tracer, standing, seen != NULL ? seen->head.position : standing->position);
    if (seen != NULL) {
        json_put_angle(snake, "angle", seen->head.angle);
        json_put_flag(snake, "shielded", seen->shielded);
    }
    json_put_decimal(snake, "length", standing->length);
    put_record(snake, standing);
}

cJSON *trace_stream(const ReplayFrame *frame, const View *view, const Names *names) {
    Tracer tracer = {begin_tick(frame->tick, frame->hash, &view->round), names, NULL, frame, false};
    for (uint32_t seat = 0; seat < frame->seat_count; seat++) {
        if (frame->standings[seat].player != 0) {
            add_seen_snake(&tracer, &frame->standings[seat], view);
        }
    }
    for (uint32_t i = 0; i < view->creature_count; i++) {
        add_creature(&tracer, &view->creatures[i]);
    }
    add_props_and_events(&tracer, view, frame->events);
    return tracer.tick;
}

static cJSON *lone_event(Tracer tracer, const Event *event, Tick tick) {
    tracer.tick = cJSON_CreateObject();
    json_put(tracer.tick, "events", cJSON_CreateArray());
    add_event(&tracer, event);
    cJSON *object = cJSON_DetachItemFromArray(tracer.tick->child, 0);
    cJSON_Delete(tracer.tick);
    json_put_whole(object, "tick", tick);
    return object;
}

cJSON *trace_event(const World *world, const Event *event, const Names *names) {
    return lone_event((Tracer){.names = names, .world = world}, event, world_tick(world));
}

static Tracer begin_sample(void) {
    return (Tracer){.tick = begin_tick(0, 0, &(ViewRound){.wave = 1}), .has_feats = true};
}

cJSON *trace_sample_event(EventType type) {
    Event event = {
        .type = type, .entity = 1, .style = type == EVENT_EAT ? STYLE_CHASE : STYLE_NONE};
    return lone_event((Tracer){0}, &event, 0);
}

cJSON *trace_sample(void) {
    Tracer tracer = begin_sample();
    add_true_snake(&tracer, &(SnakeInfo){0}, &(Standing){0});
    add_true_creature(&tracer, &(CreatureInfo){.kind = CREATURE_MOUSE});
    add_true_creature(&tracer, &(CreatureInfo){.kind = CREATURE_WEASEL});
    add_prop(&tracer, &(ViewProp){.kind = PROP_ROCK});
    add_prop(&tracer, &(ViewProp){.kind = PROP_HEADSTONE});
    return tracer.tick;
}

static bool report_write(bool written, Error *error) {
    return written || error_set(error, "cannot write the trace: %s", strerror(errno));
}

bool trace_print(cJSON *tick, Error *error) {
    bool written = report_write(json_print_line(tick), error);
    cJSON_Delete(tick);
    return written;
}

bool trace_flush(Error *error) {
    return report_write(fflush(stdout) == 0, error);
}
