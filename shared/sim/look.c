/* What may be read from a world by those who play in it. */
#include "sim/body.h"
#include "sim/creatures.h"
#include "sim/pens.h"
#include "sim/snakes.h"

enum { MARKS_PER_WORD = 64 };

/* The minimap shows every burrow. A view has those that can still be reached in time. */
#define BURROW_SIGHT FIXED(1200)

Tick world_tick(const World *world) {
    return world->tick;
}

const Rules *world_rules(const World *world) {
    return &world->rules;
}

ViewRound world_round(const World *world) {
    return world->round;
}

Events world_events(const World *world) {
    return (Events){world->events, world->event_count};
}

Standing world_standing(const World *world, Seat seat) {
    if (seat >= world->seat_count) {
        return (Standing){0};
    }
    const Snake *snake = &world->snakes[seat];
    return (Standing){.player = snake->player,
                      .alive = snake->alive,
                      .position = snake->head.position,
                      .length = snake->length,
                      .best_length = snake->best_length,
                      .score = snake->score,
                      .meals = snake->all_meals,
                      .deaths = snake->deaths,
                      .alive_ticks = snake->alive_ticks,
                      .last_cause = snake->last_cause,
                      .feats = snake->feats};
}

ViewSelf world_self(const World *world, Seat seat) {
    if (seat >= world->seat_count) {
        return (ViewSelf){0};
    }
    const Snake *snake = &world->snakes[seat];
    uint32_t catches = 0;
    for (CatchStyle style = STYLE_CHASE; style < STYLE_COUNT; style++) {
        catches += snake->feats.catches[style];
    }
    return (ViewSelf){.player = snake->player,
                      .snake = snake->alive ? snake->id : 0,
                      .head = snake->head,
                      .lay_phase = snake->body.lay_phase,
                      .hunger = snake_hunger(snake),
                      .score = snake->score,
                      .respawn_ticks = snake->respawn_ticks,
                      .catches = catches,
                      .last_style = snake->last_style};
}

static ViewSnake view_of_snake(const World *world, Seat seat) {
    const Snake *snake = &world->snakes[seat];
    return (ViewSnake){.id = snake->id,
                       .tick = world->tick,
                       .player = snake->player,
                       .head = snake->head,
                       .turn = snake->turn,
                       .length = snake->length,
                       .growth = snake->growth,
                       .meals = snake->meals,
                       .shielded = snake->shield_ticks > 0,
                       .trail = body_trail(world, seat)};
}

static void add_snake(const World *world, ViewStore *store, Seat seat) {
    const Snake *snake = &world->snakes[seat];
    store->snakes[store->view.snake_count++] = view_of_snake(world, seat);
    for (const Pen *pen = world->pens[seat]; pen < world->pens[seat] + snake->pen_count; pen++) {
        store->pens[store->view.pen_count++] =
            (ViewPen){snake->id, pen->number, pen->oldest, pen->newest, pen->size};
    }
}

static uint8_t marks_of(const World *world, const Creature *creature, Seat viewer) {
    uint8_t marks = (creature->prize ? MARK_PRIZE : 0) | (creature->freed ? MARK_SPENT : 0);
    for (uint32_t i = 0; i < PENS_PER_CREATURE; i++) {
        PenClaim claim = creature->claims[i];
        if (claim.number != 0) {
            marks |= viewer == SEAT_NONE || claim.seat == viewer ? MARK_SPENT : 0;
            marks |= pens_find(world, claim) != NULL ? MARK_PENNED : 0;
        }
    }
    return marks;
}

/* The list runs from the oldest id to the newest, also once ids have wrapped. */
static const Creature *find_creature(const World *world, EntityId id) {
    uint32_t low = 0;
    for (uint32_t high = world->creature_count - 1; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (world->next_id - world->creatures[middle].id > world->next_id - id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return &world->creatures[low];
}

static bool has_room_for_a_pen(const World *world, const Creature *creature) {
    uint32_t standing = 0;
    for (uint32_t i = 0; i < PENS_PER_CREATURE; i++) {
        standing += pens_find(world, creature->claims[i]) != NULL;
    }
    return standing < PENS_PER_CREATURE;
}

/* A player's game foresees pens by these marks, so they also tell of prey that is in too many. */
void world_mark_for(const World *world, Seat seat, ViewCreature *creatures, uint32_t count) {
    for (ViewCreature *seen = creatures; seen < creatures + count; seen++) {
        if ((seen->marks & MARK_SPENT) != 0) {
            const Creature *creature = find_creature(world, seen->id);
            seen->marks = marks_of(world, creature, seat);
            seen->marks |= has_room_for_a_pen(world, creature) ? 0 : MARK_SPENT;
        }
    }
}

static ViewCreature view_of_creature(const World *world, const Creature *creature, Seat viewer) {
    return (ViewCreature){.id = creature->id,
                          .tick = world->tick,
                          .position = creature->position,
                          .velocity = creature->velocity,
                          .speed = creature->traits.speed,
                          .run_speed = creature_run_speed(creature),
                          .kind = creature->kind,
                          .state = creature->state,
                          .marks = marks_of(world, creature, viewer)};
}

static View *begin_view(const World *world, ViewStore *store) {
    store->view = (View){.tick = world->tick,
                         .round = world->round,
                         .snakes = store->snakes,
                         .creatures = store->creatures,
                         .props = store->props,
                         .pens = store->pens};
    return &store->view;
}

const View *world_view_all(World *world) {
    ViewStore *store = &world->all;
    if (world->all_is_current) {
        return &store->view;
    }
    View *view = begin_view(world, store);
    for (Seat seat = 0; seat < world->seat_count; seat++) {
        if (world->snakes[seat].alive) {
            add_snake(world, store, seat);
        }
    }
    for (uint32_t i = 0; i < world->creature_count; i++) {
        store->creatures[i] = view_of_creature(world, &world->creatures[i], SEAT_NONE);
    }
    view->creature_count = world->creature_count;
    view->props = world->props;
    view->prop_count = world->prop_count;
    world->all_is_current = true;
    return view;
}

/* Things are marked in the grid's order and taken in the world's, which a reload does not change.
 */
static void mark(World *world, uint32_t index) {
    world->marks[index / MARKS_PER_WORD] |= (uint64_t)1 << index % MARKS_PER_WORD;
}

static bool is_marked(const World *world, uint32_t index) {
    return (world->marks[index / MARKS_PER_WORD] >> index % MARKS_PER_WORD & 1) != 0;
}

/* Clears the first mark from `*index` on, and moves the index to it. False if there is none. */
static bool take_mark(World *world, uint32_t *index, uint32_t count) {
    for (uint32_t word = *index / MARKS_PER_WORD; word * MARKS_PER_WORD < count; word++) {
        uint64_t marks = world->marks[word];
        if (marks != 0) {
            *index = word * MARKS_PER_WORD + (uint32_t)__builtin_ctzll(marks);
            world->marks[word] = marks & (marks - 1);
            return true;
        }
    }
    return false;
}

static const Vec HALF_SCREEN = {FIXED(VIEW_WIDTH / 2), FIXED(VIEW_HEIGHT / 2)};

static void mark_on_screen(World *world, const Grid *grid, Vec centre) {
    for (GridWalk walk = grid_walk_box(grid, centre, HALF_SCREEN); grid_next(&walk);) {
        mark(world, walk.item);
    }
}

static void see_snakes(World *world, Vec centre) {
    for (PieceWalk walk = body_walk(world, centre, HALF_SCREEN, SEAT_NONE); body_next_run(&walk);) {
        if (!is_marked(world, walk.seat) && body_next_piece_of_run(&walk)) {
            mark(world, walk.seat);
        }
    }
    for (uint32_t seat = 0; take_mark(world, &seat, world->seat_count);) {
        add_snake(world, &world->screen, (Seat)seat);
    }
}

static void see_creatures(World *world, Vec centre, Seat viewer) {
    world_file_creatures(world);
    mark_on_screen(world, &world->sightings, centre);
    ViewStore *store = &world->screen;
    for (uint32_t i = 0; take_mark(world, &i, world->creature_count);) {
        store->creatures[store->view.creature_count++] =
            view_of_creature(world, &world->creatures[i], viewer);
    }
}

static void mark_burrows(World *world, Vec centre) {
    for (GridWalk walk = grid_walk(&world->scenery, centre, BURROW_SIGHT); grid_next(&walk);) {
        if (world->props[walk.item].kind == PROP_BURROW) {
            mark(world, walk.item);
        }
    }
}

static void see_props(World *world, Vec centre) {
    mark_on_screen(world, &world->solids, centre);
    mark_on_screen(world, &world->scenery, centre);
    if (world->props_of_kind[PROP_BURROW] > 0) {
        mark_burrows(world, centre);
    }
    ViewStore *store = &world->screen;
    for (uint32_t i = 0; take_mark(world, &i, world->prop_count);) {
        store->props[store->view.prop_count++] = world->props[i];
    }
}

const View *world_view_from(World *world, Seat seat) {
    View *view = begin_view(world, &world->screen);
    view->self = world_self(world, seat);
    see_snakes(world, view->self.head.position);
    see_creatures(world, view->self.head.position, seat);
    see_props(world, view->self.head.position);
    return view;
}
