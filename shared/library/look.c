/* A world and its events, in the public header's terms. */
#include <math.h>
#include <string.h>

#include "library/handle.h"
#include "sim/inspect.h"

/* The public numbers are the simulation's own. Adding to one side alone fails here. */
#define SAME_END(last, count)                                                                      \
    _Static_assert((int)(last) + 1 == (int)(count), "add it to ratsnake.h")
SAME_END(RATSNAKE_CAUSE_MUSHROOM, DEATH_CAUSE_COUNT);
SAME_END(RATSNAKE_RUSH, CREATURE_STATE_COUNT);
SAME_END(RATSNAKE_STYLE_PEN, STYLE_COUNT);
SAME_END(RATSNAKE_BURROW, PROP_KIND_COUNT);
SAME_END(RATSNAKE_EVENT_NEST, EVENT_TYPE_COUNT);
#define SAME_KIND(kind, ...)                                                                       \
    _Static_assert((int)RATSNAKE_##kind == (int)CREATURE_##kind, "add it to ratsnake.h");
EACH_SPECIES(SAME_KIND)

/* The caller's struct may be an older, shorter one, or a newer one whose extra fields read 0. */
static bool hand_over(void *theirs, size_t their_size, const void *ours, size_t our_size) {
    if (theirs == NULL) {
        return false;
    }
    memset(theirs, 0, their_size);
    memcpy(theirs, ours, their_size < our_size ? their_size : our_size);
    return true;
}

static double decimal_of(Fixed value) {
    return (double)value / FIXED_ONE;
}

static RatsnakePoint point_of(Vec position) {
    return (RatsnakePoint){decimal_of(position.x), decimal_of(position.y)};
}

static int32_t seat_of(Seat seat) {
    return seat == SEAT_NONE ? RATSNAKE_NO_SEAT : seat;
}

static RatsnakePoint velocity_of(Vec move) {
    return (RatsnakePoint){decimal_of(move.x) * TICKS_PER_SECOND,
                           decimal_of(move.y) * TICKS_PER_SECOND};
}

void ratsnake_round(RatsnakeWorld *world, RatsnakeRound *round, size_t size) {
    if (world == NULL) {
        return;
    }
    const Rules *rules = world_rules(world->world);
    Arena arena = rules_arena(rules);
    ViewRound state = world_round(world->world);
    RatsnakeRound ours = {.tick = world_tick(world->world),
                          .seats = (int32_t)rules_seats(rules),
                          .arena_width = decimal_of(arena.width),
                          .arena_height = decimal_of(arena.height),
                          .arena_wraps = arena.wraps,
                          .over = state.phase == ROUND_OVER,
                          .wave = state.wave,
                          .lives = state.lives,
                          .elapsed_ticks = state.elapsed_ticks,
                          .limit_ticks = state.limit_ticks,
                          .quota = state.quota,
                          .quota_eaten = state.quota_eaten,
                          .combo = state.combo,
                          .night = state.night != 0};
    hand_over(round, size, &ours, sizeof ours);
}

/* All zero for a seat that is empty, or whose snake is out of sight. */
static SnakeInfo inspect(RatsnakeWorld *handle, int32_t seat) {
    if (handle == NULL || !is_seat(handle, seat)) {
        return (SnakeInfo){0};
    }
    SnakeInfo info = world_inspect_snake(handle->world, (Seat)seat);
    bool is_seen =
        knows_all_of(handle, seat) || view_find_snake(handle_view(handle), info.id) != NULL;
    return is_seen ? info : (SnakeInfo){0};
}

static Vec head_move(const World *world, const SnakeInfo *info) {
    if (!info->alive || world_round(world).phase == ROUND_OVER) {
        return (Vec){0};
    }
    return vec_from_angle(info->head.angle, motion_from_rules(world_rules(world)).step);
}

static void reveal_snake(RatsnakeSnake *snake, const SnakeInfo *info, Standing standing) {
    snake->target = degrees_of(info->target);
    snake->hunger = decimal_of(info->hunger);
    snake->tier = decimal_of(info->tier);
    snake->meals = standing.meals;
    snake->deaths = standing.deaths;
    snake->cause = (int32_t)standing.last_cause;
    snake->pens = standing.feats.pens;
    snake->best_pen = standing.feats.best_pen;
    snake->bounties = standing.feats.bounties;
}

bool ratsnake_snake(RatsnakeWorld *world, int32_t seat, RatsnakeSnake *snake, size_t size) {
    SnakeInfo info = inspect(world, seat);
    if (info.player == 0) {
        return false;
    }
    RatsnakeSnake ours = {.head = point_of(info.head.position),
                          .angle = degrees_of(info.head.angle),
                          .length = decimal_of(info.length),
                          .score = info.score,
                          .alive = info.alive,
                          .shielded = info.shielded,
                          .velocity = velocity_of(head_move(world->world, &info))};
    if (knows_all_of(world, seat)) {
        reveal_snake(&ours, &info, world_standing(world->world, (Seat)seat));
    }
    return hand_over(snake, size, &ours, sizeof ours);
}

static void reveal_creature(RatsnakeCreature *creature, CreatureInfo info) {
    if (info.kind == CREATURE_WEASEL) {
        creature->pack = info.pack;
        creature->quarry = seat_of(info.quarry);
        creature->spot = decimal_of(info.spot);
        return;
    }
    creature->run_multiplier = decimal_of(info.traits.run_multiplier);
    creature->awareness = decimal_of(info.traits.awareness);
    creature->awareness_drop = decimal_of(info.traits.awareness_drop);
    creature->walk_time = decimal_of(info.traits.walk_time);
    creature->pause_time = decimal_of(info.traits.pause_time);
    creature->tier = decimal_of(info.tier);
    creature->owner = seat_of(info.owner);
}

bool ratsnake_creature(RatsnakeWorld *world, size_t index, RatsnakeCreature *creature,
                       size_t size) {
    const View *view = handle_view(world);
    if (index >= view->creature_count) {
        return false;
    }
    const ViewCreature *seen = &view->creatures[index];
    RatsnakeCreature ours = {.position = point_of(seen->position),
                             .speed = decimal_of(seen->speed),
                             .run_speed = decimal_of(seen->run_speed),
                             .id = seen->id,
                             .kind = seen->kind,
                             .state = seen->state,
                             .velocity = velocity_of(seen->velocity),
                             .prize = (seen->marks & MARK_PRIZE) != 0,
                             .penned = (seen->marks & MARK_PENNED) != 0,
                             .owner = RATSNAKE_NO_SEAT,
                             .quarry = RATSNAKE_NO_SEAT};
    if (is_whole_world(world)) {
        reveal_creature(&ours, world_inspect_creature(world->world, (uint32_t)index));
    }
    return hand_over(creature, size, &ours, sizeof ours);
}

/* A join through the library numbers the player after the seat, but a loaded world need not. */
static int32_t seat_of_player(const World *world, PlayerId player) {
    uint32_t seats = player != 0 ? rules_seats(world_rules(world)) : 0;
    for (uint32_t i = 0; i < seats; i++) {
        Seat seat = (Seat)((player - 1 + (uint64_t)i) % seats);
        if (world_standing(world, seat).player == player) {
            return seat;
        }
    }
    return RATSNAKE_NO_SEAT;
}

bool ratsnake_prop(RatsnakeWorld *world, size_t index, RatsnakeProp *prop, size_t size) {
    const View *view = handle_view(world);
    if (index >= view->prop_count) {
        return false;
    }
    const ViewProp *seen = &view->props[index];
    RatsnakeProp ours = {.position = point_of(seen->position),
                         .radius = decimal_of(seen->radius),
                         .id = seen->id,
                         .kind = seen->kind,
                         .announced = seen->announced,
                         .seat = seat_of_player(world->world, seen->player),
                         .cause = seen->cause};
    return hand_over(prop, size, &ours, sizeof ours);
}

bool ratsnake_event(RatsnakeWorld *world, size_t index, RatsnakeEvent *event, size_t size) {
    const Event *happened = handle_event(world, index);
    if (happened == NULL) {
        return false;
    }
    RatsnakeEvent ours = {.position = point_of(happened->position),
                          .type = (int32_t)happened->type,
                          .seat = seat_of(happened->seat),
                          .rival = seat_of(happened->other_seat),
                          .cause = (int32_t)happened->cause,
                          .id = happened->entity,
                          .amount = happened->amount,
                          .style = (int32_t)happened->style};
    return hand_over(event, size, &ours, sizeof ours);
}

typedef struct Line {
    RatsnakePoint *points;
    size_t count, capacity;
} Line;

static void extend(Line *line, Vec point) {
    if (line->count < line->capacity) {
        line->points[line->count] = point_of(point);
    }
    line->count++;
}

size_t ratsnake_body(RatsnakeWorld *world, int32_t seat, RatsnakePoint *points, size_t capacity) {
    SnakeInfo info = inspect(world, seat);
    if (!info.alive || (points == NULL && capacity > 0)) {
        return 0;
    }
    const ViewSnake *snake = view_find_snake(world_view_all(world->world), info.id);
    Motion motion = motion_from_rules(world_rules(world->world));
    Line line = {points, 0, capacity};
    Vec at = snake->head.position;
    Fixed left = snake->length - snake->growth;
    Fixed piece = (Fixed)world_self(world->world, (Seat)seat).lay_phase * motion.step;
    extend(&line, at);
    for (uint32_t back = 0; back < snake->trail.count && left > 0; back++) {
        if (piece > 0) {
            Vec along = arena_delta(&motion.arena, at, trail_point(&snake->trail, back));
            at = arena_wrap(&motion.arena,
                            vec_add(at, vec_scale(along, min_i32(left, piece), piece)));
            extend(&line, at);
        }
        left -= piece;
        piece = motion.spacing;
    }
    return line.count;
}

/* Beyond any arena, and near enough that the way between two such points fits. NaN gives 0. */
static Fixed fixed_of(double value) {
    const double limit = 2 * ARENA_SIZE_MAX;
    if (value >= -limit && value <= limit) {
        return (Fixed)round_to_whole(value * FIXED_ONE);
    }
    return FIXED(2 * ARENA_SIZE_MAX) * ((value > 0) - (value < 0));
}

static Vec way_between(const RatsnakeWorld *handle, RatsnakePoint from, RatsnakePoint to) {
    Arena arena = rules_arena(world_rules(handle->world));
    return arena_delta(&arena, (Vec){fixed_of(from.x), fixed_of(from.y)},
                       (Vec){fixed_of(to.x), fixed_of(to.y)});
}

double ratsnake_direction(RatsnakeWorld *world, RatsnakePoint from, RatsnakePoint to) {
    return world != NULL ? degrees_of(vec_angle(way_between(world, from, to))) : NAN;
}

double ratsnake_distance(RatsnakeWorld *world, RatsnakePoint from, RatsnakePoint to) {
    return world != NULL ? decimal_of(vec_length(way_between(world, from, to))) : NAN;
}
