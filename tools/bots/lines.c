#include "tools/bots/lines.h"

#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"

static const char *const LISTS[] = {"snakes", "mice", "weasels", "obstacles", "props"};

/* No legal rules give more, and a server's word is not taken for it. */
enum { STRIDE_MAX = INT32_MAX / TICKS_PER_SECOND };

typedef struct ViewWriter {
    const BotRound *round;
    const View *view;
    Motion motion;
    cJSON *line;
} ViewWriter;

static cJSON *begin_line(const char *type) {
    cJSON *line = cJSON_CreateObject();
    json_put_text(line, "type", type);
    return line;
}

static void put_name(cJSON *object, const char *key, const BotRound *round, PlayerId player) {
    json_put_text(object, key, round->name_of(round->context, player));
}

cJSON *bot_line_start(const BotRound *round) {
    cJSON *line = begin_line("start");
    put_name(line, "name", round, round->own);
    cJSON *arena = json_put_object(line, "arena");
    json_put_decimal(arena, "width", round->arena.width);
    json_put_decimal(arena, "height", round->arena.height);
    json_put_flag(arena, "wraps", round->arena.wraps);
    json_put_decimal(line, "pace", rules_pace(round->rules));
    json_put_rules(line, round->rules);
    return line;
}

static bool is_on_screen(const ViewWriter *writer, Vec position, Fixed radius) {
    Vec offset = arena_delta(&writer->round->arena, writer->view->self.head.position, position);
    return abs_i32(offset.x) - radius <= FIXED(VIEW_WIDTH / 2) &&
           abs_i32(offset.y) - radius <= FIXED(VIEW_HEIGHT / 2);
}

static cJSON *add_to(const ViewWriter *writer, const char *list) {
    return json_push_object(cJSON_GetObjectItemCaseSensitive(writer->line, list));
}

static void put_place(const ViewWriter *writer, cJSON *object, Vec position) {
    json_put_position(object, arena_wrap(&writer->round->arena, position));
}

/* How many points of the trail it takes to come within one piece of the tail's tip. */
static uint32_t body_points(const ViewWriter *writer, const ViewSnake *snake) {
    Fixed length = max_i32(snake->length - snake->growth, 0);
    return min_u32((uint32_t)(length / writer->motion.spacing) + 1, snake->trail.count);
}

static char *print_point(char *to, const char *before, const Arena *arena, Vec point) {
    char text[FIXED_TEXT_MAX];
    point = arena_wrap(arena, point);
    to = stpcpy(stpcpy(stpcpy(to, before), "{\"x\":"), fixed_format(point.x, text));
    return stpcpy(stpcpy(stpcpy(to, ",\"y\":"), fixed_format(point.y, text)), "}");
}

/* Bodies are most of a view, so each is one raw item and not three for every point. */
static void put_body(const ViewWriter *writer, cJSON *snake, Vec head, const Trail *trail,
                     uint32_t points) {
    const Arena *arena = &writer->round->arena;
    char *text = memory_new(points + 1, sizeof "[{\"x\":,\"y\":}]" + 2 * FIXED_TEXT_MAX);
    char *end = print_point(text, "[", arena, head);
    for (uint32_t back = 0; back < points; back++) {
        end = print_point(end, ",", arena, trail_point(trail, back));
    }
    *end = ']';
    json_put(snake, "body", cJSON_CreateRaw(text));
    free(text);
}

static void add_snake(const ViewWriter *writer, const ViewSnake *snake, Pose head,
                      uint32_t points) {
    cJSON *object = add_to(writer, "snakes");
    put_name(object, "name", writer->round, snake->player);
    put_place(writer, object, head.position);
    json_put_angle(object, "angle", head.angle);
    json_put_decimal(object, "length", snake->length);
    json_put_flag(object, "shielded", snake->shielded);
    put_body(writer, object, head.position, &snake->trail, points);
}

/* As in a snapshot, the body goes as far as the last of it that shows. */
static void add_rival(const ViewWriter *writer, const ViewSnake *snake) {
    Fixed radius = writer->round->rules->body_radius;
    uint32_t points = body_points(writer, snake);
    while (points > 0 && !is_on_screen(writer, trail_point(&snake->trail, points - 1), radius)) {
        points--;
    }
    if (points > 0 || is_on_screen(writer, snake->head.position, radius)) {
        add_snake(writer, snake, snake->head, points);
    }
}

static Fixed per_second(Fixed stride) {
    return clamp_i32(stride, -STRIDE_MAX, STRIDE_MAX) * TICKS_PER_SECOND;
}

static void add_creature(const ViewWriter *writer, const ViewCreature *creature) {
    cJSON *object = add_to(writer, trace_list_of_creature(creature->kind));
    json_put_whole(object, "id", creature->id);
    json_put_text(object, "kind", creature_kind_name(creature->kind));
    put_place(writer, object, creature->position);
    json_put_decimal(object, "vx", per_second(creature->velocity.x));
    json_put_decimal(object, "vy", per_second(creature->velocity.y));
    json_put_text(object, "state", creature_state_name(creature->state));
    json_put_decimal(object, "speed", creature->speed);
    if (creature->kind != CREATURE_WEASEL) {
        json_put_decimal(object, "run_speed", creature->run_speed);
        json_put_flag(object, "prize", (creature->marks & MARK_PRIZE) != 0);
        json_put_flag(object, "penned", (creature->marks & MARK_PENNED) != 0);
    }
}

static void add_prop(const ViewWriter *writer, const ViewProp *prop) {
    cJSON *object = add_to(writer, trace_list_of_prop(prop->kind));
    json_put_whole(object, "id", prop->id);
    json_put_text(object, "kind", prop_kind_name(prop->kind));
    put_place(writer, object, prop->position);
    json_put_decimal(object, "radius", prop->radius);
    if (prop_is_obstacle(prop->kind)) {
        json_put_flag(object, "solid", !prop->announced);
    }
}

static void put_you(const ViewWriter *writer, const ViewSnake *own) {
    const ViewSelf *self = &writer->view->self;
    cJSON *you = json_put_object(writer->line, "you");
    put_name(you, "name", writer->round, own->player);
    put_place(writer, you, self->head.position);
    json_put_angle(you, "angle", self->head.angle);
    json_put_decimal(you, "length", own->length);
    json_put_hunger(you, self->hunger);
    json_put_whole(you, "score", self->score);
    json_put_flag(you, "shielded", own->shielded);
}

/* A kind of a newer server is left out, as the game does not draw it. */
static void add_the_rest(const ViewWriter *writer) {
    const View *view = writer->view;
    for (uint32_t i = 0; i < view->snake_count; i++) {
        if (view->snakes[i].id != view->self.snake) {
            add_rival(writer, &view->snakes[i]);
        }
    }
    for (uint32_t i = 0; i < view->creature_count; i++) {
        const ViewCreature *creature = &view->creatures[i];
        if (creature->kind < CREATURE_KIND_COUNT && is_on_screen(writer, creature->position, 0)) {
            add_creature(writer, creature);
        }
    }
    for (uint32_t i = 0; i < view->prop_count; i++) {
        const ViewProp *prop = &view->props[i];
        if (prop->kind < PROP_KIND_COUNT && is_on_screen(writer, prop->position, prop->radius)) {
            add_prop(writer, prop);
        }
    }
}

cJSON *bot_line_view(const BotRound *round, const View *view) {
    const ViewSnake *own = view_find_snake(view, view->self.snake);
    CHECK(own != NULL);
    const ViewWriter writer = {round, view, motion_from_rules(round->rules), begin_line("view")};
    json_put_whole(writer.line, "tick", view->tick);
    put_you(&writer, own);
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        json_put(writer.line, LISTS[i], cJSON_CreateArray());
    }
    add_snake(&writer, own, view->self.head, body_points(&writer, own));
    add_the_rest(&writer);
    json_put_round(writer.line, &view->round);
    return writer.line;
}

cJSON *bot_line_death(const BotRound *round, Tick tick, DeathCause cause, PlayerId rival) {
    cJSON *line = begin_line("death");
    json_put_whole(line, "tick", tick);
    json_put_text(line, "cause", death_cause_name(cause));
    if (rival != 0) {
        put_name(line, "rival", round, rival);
    }
    return line;
}

cJSON *bot_line_end(Tick tick, uint32_t rank, uint32_t score) {
    cJSON *line = begin_line("end");
    json_put_whole(line, "tick", tick);
    json_put_whole(line, "rank", rank);
    json_put_whole(line, "score", score);
    return line;
}
