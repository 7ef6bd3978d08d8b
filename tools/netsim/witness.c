#include "tools/netsim/witness.h"

#include <stdlib.h>

#include "base/memory.h"
#include "tools/netsim/crash_watch.h"

enum {
    CONFIRM_TICKS = 6,
    UNKNOWN_TICKS = TICKS_PER_SECOND, /* 1,000 ms */
    SENT_TICKS_KEPT = 1024,
};

#define SAME_BITE_SECONDS 0.5

/* A chase that ends this near to a seam was drawn, or forecast, across it. */
#define SEAM_DISTANCE 60.0F

typedef struct WitnessedBite {
    EntityId prey;
    Instant time;
    double seconds;
    bool at_seam;
} WitnessedBite;

typedef struct Bites {
    WitnessedBite *items;
    uint32_t count, capacity;
} Bites;

/* The truth behind one snapshot. */
typedef struct Sent {
    bool used;
    Tick tick;
    uint64_t digest;
    EntityId *on_screen; /* heads first */
    uint32_t head_count, count, capacity;
} Sent;

struct Witness {
    Tally *tally;
    bool counting;
    Tick last_tick;

    World *world; /* only during the tick of `stepped_at` */
    Seat seat;
    Tick stepped_at;
    Sent sent[SENT_TICKS_KEPT];

    Bites shown, given;
    Bites pens_shown, pens_given; /* with no prey: only their times are compared */
    CrashWatch *crashes;
};

Witness *witness_create(Tally *tally) {
    Witness *witness = memory_new(1, sizeof(Witness));
    witness->tally = tally;
    witness->counting = true;
    witness->crashes = crash_watch_create(tally);
    return witness;
}

void witness_destroy(Witness *witness) {
    for (uint32_t i = 0; i < SENT_TICKS_KEPT; i++) {
        free(witness->sent[i].on_screen);
    }
    free(witness->shown.items);
    free(witness->given.items);
    free(witness->pens_shown.items);
    free(witness->pens_given.items);
    crash_watch_destroy(witness->crashes);
    free(witness);
}

void witness_stop_counting(Witness *witness, Tick last_tick) {
    witness->counting = false;
    witness->last_tick = last_tick;
}

static bool counts(const Witness *witness, Tick tick) {
    return witness->counting || tick_since(tick, witness->last_tick) <= 0;
}

/* Bites. */

static void add_bite(Bites *bites, WitnessedBite bite) {
    bites->items =
        memory_reserve(bites->items, &bites->capacity, bites->count + 1, sizeof(WitnessedBite));
    bites->items[bites->count++] = bite;
}

static bool was_just_shown(const Bites *shown, EntityId prey, double seconds) {
    for (uint32_t i = shown->count;
         i-- > 0 && seconds - shown->items[i].seconds < SAME_BITE_SECONDS;) {
        if (shown->items[i].prey == prey) {
            return true;
        }
    }
    return false;
}

static bool is_at_seam(const Scene *scene, Point head) {
    Point inside = scene_offset(scene, (Point){0, 0}, head);
    return scene->wraps && (fabsf(inside.x) > scene->arena_size.x / 2 - SEAM_DISTANCE ||
                            fabsf(inside.y) > scene->arena_size.y / 2 - SEAM_DISTANCE);
}

static void look_for_bites(Witness *witness, const Scene *scene) {
    Point head = scene->own->points[0];
    float reach = fixed_to_float(scene->rules->eat_distance);
    for (uint32_t i = 0; i < scene->creature_count; i++) {
        const SceneCreature *prey = &scene->creatures[i];
        if (point_norm(scene_offset(scene, head, prey->position)) <= reach &&
            !was_just_shown(&witness->shown, prey->id, scene->seconds)) {
            add_bite(&witness->shown, (WitnessedBite){prey->id, scene->time, scene->seconds,
                                                      is_at_seam(scene, head)});
        }
    }
}

static bool has_match(const Bites *bites, const WitnessedBite *bite) {
    for (uint32_t i = 0; i < bites->count; i++) {
        if (bites->items[i].prey == bite->prey &&
            fabsf(instant_since(bites->items[i].time, bite->time)) <= CONFIRM_TICKS) {
            return true;
        }
    }
    return false;
}

void witness_finish(Witness *witness) {
    crash_watch_finish(witness->crashes);
    Tally *tally = witness->tally;
    for (uint32_t i = 0; i < witness->shown.count; i++) {
        const WitnessedBite *bite = &witness->shown.items[i];
        if (counts(witness, bite->time.tick)) {
            bool confirmed = has_match(&witness->given, bite);
            tally->bites_shown++;
            tally->bites_confirmed += confirmed;
            tally->seam_bites_shown += bite->at_seam;
            tally->seam_bites_confirmed += bite->at_seam && confirmed;
        }
    }
    for (uint32_t i = 0; i < witness->given.count; i++) {
        const WitnessedBite *bite = &witness->given.items[i];
        if (counts(witness, bite->time.tick)) {
            tally->bites_total++;
            tally->bites_foreseen += has_match(&witness->shown, bite);
        }
    }
    for (uint32_t i = 0; i < witness->pens_shown.count; i++) {
        const WitnessedBite *pen = &witness->pens_shown.items[i];
        if (counts(witness, pen->time.tick)) {
            tally->pens_shown++;
            tally->pens_confirmed += has_match(&witness->pens_given, pen);
        }
    }
}

void witness_frame(Witness *witness, const Scene *scene) {
    for (uint32_t i = 0; i < scene->cue_count && witness->counting; i++) {
        const Cue *cue = &scene->cues[i];
        witness->tally->bites_taken_back += cue->type == CUE_BITE_TAKEN_BACK && cue->is_own;
        if (cue->type == CUE_PEN && cue->is_own) {
            add_bite(&witness->pens_shown, (WitnessedBite){.time = scene->time});
        }
    }
    if (scene->own != NULL) {
        look_for_bites(witness, scene);
        crash_watch_frame(witness->crashes, scene, counts(witness, scene->time.tick));
    }
}

void witness_step(Witness *witness, Tick tick, World *world, Seat seat, Events events) {
    witness->world = world;
    witness->seat = seat;
    witness->stepped_at = tick;
    crash_watch_step(witness->crashes, tick, world, seat, events, witness->counting);
    for (uint32_t i = 0; i < events.count; i++) {
        const Event *event = &events.items[i];
        if (event->seat == seat && event->type == EVENT_EAT) {
            add_bite(&witness->given,
                     (WitnessedBite){.prey = event->entity, .time = instant_at(tick)});
        } else if (event->seat == seat && event->type == EVENT_PEN) {
            add_bite(&witness->pens_given, (WitnessedBite){.time = instant_at(tick)});
            witness->tally->pens_total += witness->counting;
        }
    }
}

/* Views. */

static void add_if_on_screen(Sent *sent, const Arena *arena, Vec centre, EntityId id, Vec place) {
    Vec offset = arena_delta(arena, centre, place);
    if (abs_i32(offset.x) <= FIXED(VIEW_WIDTH / 2) && abs_i32(offset.y) <= FIXED(VIEW_HEIGHT / 2)) {
        sent->on_screen =
            memory_reserve(sent->on_screen, &sent->capacity, sent->count + 1, sizeof(EntityId));
        sent->on_screen[sent->count++] = id;
    }
}

static void list_on_screen(const Witness *witness, const Snapshot *snapshot, Sent *sent) {
    const View *truth = world_view_all(witness->world);
    Arena arena = rules_arena(world_rules(witness->world));
    ViewSelf self = world_self(witness->world, witness->seat);
    Vec centre = self.snake != 0 ? self.head.position : snapshot->centre;
    for (uint32_t i = 0; i < truth->snake_count; i++) {
        add_if_on_screen(sent, &arena, centre, truth->snakes[i].id, truth->snakes[i].head.position);
    }
    sent->head_count = sent->count;
    for (uint32_t i = 0; i < truth->creature_count; i++) {
        const ViewCreature *creature = &truth->creatures[i];
        add_if_on_screen(sent, &arena, centre, creature->id, creature->position);
    }
}

void witness_encoded(Witness *witness, const Snapshot *snapshot) {
    Tick tick = snapshot->view.tick;
    Sent *sent = &witness->sent[tick % SENT_TICKS_KEPT];
    sent->used = true;
    sent->tick = tick;
    sent->digest = snapshot_digest(snapshot);
    sent->head_count = sent->count = 0;
    if (witness->counting && witness->world != NULL && witness->stepped_at == tick) {
        list_on_screen(witness, snapshot, sent);
    }
}

static int32_t age_of_head(const View *view, EntityId id) {
    const ViewSnake *snake = view_find_snake(view, id);
    return snake != NULL ? tick_since(view->tick, snake->tick) : UNKNOWN_TICKS;
}

static int32_t age_of_creature(const View *view, EntityId id) {
    for (uint32_t i = 0; i < view->creature_count; i++) {
        if (view->creatures[i].id == id) {
            return tick_since(view->tick, view->creatures[i].tick);
        }
    }
    return UNKNOWN_TICKS;
}

void witness_decoded(Witness *witness, const Snapshot *snapshot) {
    const View *view = &snapshot->view;
    const Sent *sent = &witness->sent[view->tick % SENT_TICKS_KEPT];
    witness->tally->snapshots += witness->counting;
    if (!sent->used || sent->tick != view->tick || sent->digest != snapshot_digest(snapshot)) {
        witness->tally->views_mismatched++;
        return;
    }
    for (uint32_t i = 0; i < sent->count; i++) {
        int32_t age = i < sent->head_count ? age_of_head(view, sent->on_screen[i])
                                           : age_of_creature(view, sent->on_screen[i]);
        witness->tally->stale[clamp_i32(age, 0, STALE_TICKS_MAX)]++;
    }
}

void witness_correction(Witness *witness, float units) {
    if (witness->counting) {
        tally_add_correction(witness->tally, units);
    }
}
