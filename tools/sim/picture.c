#include "tools/sim/picture.h"

#include <math.h>
#include <stdlib.h>

#include "tools/sim/markup.h"

/* In pixels. The arena is scaled to fit the field, and words keep their size. */
enum {
    FIELD_WIDTH = 1200,
    FIELD_HEIGHT = 900,
    MARGIN = 20,
    HEADER_HEIGHT = 70,
    PANEL_WIDTH = 330,
    LINE_HEIGHT = 20,
    PANEL_ROWS = 24,
    LEGEND_ROWS = CREATURE_KIND_COUNT + PROP_KIND_COUNT + 3, /* with the headings and a gap */
    LABEL_GAP = 9,
    LABEL_ROOM = 150, /* a label nearer than this to the right edge goes on the left */
    EVENT_RING = 12,
};

static const char INK[] = "#20262b";
static const char ALARM[] = "#c01818";

typedef struct Drawing {
    FILE *file;
    const PictureDef *def;
    double scale;         /* pixels to a unit */
    double width, height; /* of the field */
} Drawing;

typedef struct Pixel {
    double x, y;
} Pixel;

static double pixels(const Drawing *drawing, Fixed length) {
    return drawing->scale * length / FIXED_ONE;
}

/* From the field's top left corner. */
static Pixel pixel_of(const Drawing *drawing, Vec point) {
    return (Pixel){drawing->width / 2 + pixels(drawing, point.x),
                   drawing->height / 2 - pixels(drawing, point.y)};
}

typedef struct Colour {
    char text[sizeof "#rrggbb"];
} Colour;

/* Steps of the golden angle keep the hues of neighbouring ids far apart. */
static Colour colour_of(PlayerId player) {
    double hue = fmod(player * 137.508 + 80, 360) * acos(-1) / 180;
    double third = 2 * acos(-1) / 3;
    Colour colour;
    snprintf(colour.text, sizeof colour.text, "#%02x%02x%02x", (uint8_t)(110 + 95 * cos(hue)),
             (uint8_t)(95 + 60 * cos(hue - third)), (uint8_t)(115 + 100 * cos(hue + third)));
    return colour;
}

static void put_text(const Drawing *drawing, Pixel at, const char *colour, const char *attributes,
                     const char *text) {
    fprintf(drawing->file, "<text x=\"%.1f\" y=\"%.1f\" fill=\"%s\"%s>", at.x, at.y, colour,
            attributes);
    xml_put_text(drawing->file, text);
    fputs("</text>\n", drawing->file);
}

/* Beside a point: above it for a `rise` of 1, and below it for -1. */
static void put_label(const Drawing *drawing, Vec point, int rise, const char *colour,
                      const char *text) {
    if (text == NULL) {
        return;
    }
    Pixel at = pixel_of(drawing, point);
    bool on_left = at.x > drawing->width - LABEL_ROOM;
    at.x += on_left ? -LABEL_GAP : LABEL_GAP;
    at.y = fmin(fmax(at.y + LABEL_GAP / 2.0 - rise * 1.6 * LABEL_GAP, 1.5 * LABEL_GAP),
                drawing->height - LABEL_GAP / 2.0);
    put_text(drawing, at, colour, on_left ? " text-anchor=\"end\"" : "", text);
}

/* A viewer shows the tip when the pointer rests on the circle. */
static void put_circle(const Drawing *drawing, Vec centre, double radius, const char *fill,
                       const char *attributes, const char *tip) {
    Pixel at = pixel_of(drawing, centre);
    fprintf(drawing->file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\" fill=\"%s\"%s><title>", at.x,
            at.y, radius, fill, attributes);
    xml_put_text(drawing->file, tip);
    fputs("</title></circle>\n", drawing->file);
}

static const char *player_name(const Drawing *drawing, PlayerId player) {
    const char *name = name_of_player(drawing->def->names, player);
    return name != NULL ? name : "";
}

/* The field. */

static const char *prop_colour(PropKind kind) {
    static const char *const COLOURS[PROP_KIND_COUNT] = {
        [PROP_ROCK] = "#8d9296",     [PROP_BUSH] = "#5c9150",  [PROP_HEADSTONE] = "#c9c9c0",
        [PROP_MUSHROOM] = "#d4705f", [PROP_GRASS] = "#d3e6b8", [PROP_JELLY] = "#d98ad9",
        [PROP_BURROW] = "#c4a073"};
    return kind < PROP_KIND_COUNT && COLOURS[kind] != NULL ? COLOURS[kind] : INK;
}

static const char *creature_colour(CreatureKind kind) {
    static const char *const COLOURS[CREATURE_KIND_COUNT] = {[CREATURE_MOUSE] = "#6b5a4e",
                                                             [CREATURE_VOLE] = "#c48a2c",
                                                             [CREATURE_TOAD] = "#5fa812",
                                                             [CREATURE_WEASEL] = "#e0400e"};
    return kind < CREATURE_KIND_COUNT && COLOURS[kind] != NULL ? COLOURS[kind] : INK;
}

static void draw_prop(const Drawing *drawing, const ViewProp *prop) {
    char tip[2 * NAME_SIZE];
    if (prop->kind == PROP_HEADSTONE) {
        snprintf(tip, sizeof tip, "headstone of %s: %s", player_name(drawing, prop->player),
                 death_cause_name(prop->cause));
    } else {
        snprintf(tip, sizeof tip, "%s %u", prop_kind_name(prop->kind), prop->id);
    }
    put_circle(drawing, prop->position, fmax(pixels(drawing, prop->radius), 1),
               prop_colour(prop->kind), prop->announced ? " fill-opacity=\"0.3\"" : "", tip);
}

static void draw_creature(const Drawing *drawing, const ViewCreature *creature) {
    char tip[NAME_SIZE];
    snprintf(tip, sizeof tip, "%s %u: %s", creature_kind_name(creature->kind), creature->id,
             creature_state_name(creature->state));
    put_circle(drawing, creature->position,
               fmax(pixels(drawing, drawing->def->rules->mouse_radius), 2),
               creature_colour(creature->kind),
               creature->marks & MARK_PENNED ? " stroke=\"#f0b400\" stroke-width=\"2\"" : "", tip);
}

static void put_path_step(const Drawing *drawing, char verb, Vec point) {
    Pixel at = pixel_of(drawing, point);
    fprintf(drawing->file, "%c%.1f %.1f", verb, at.x, at.y);
}

/* A piece that crosses a seam is drawn on both sides of it. */
static void draw_body(const Drawing *drawing, const ViewSnake *snake) {
    const Arena *arena = &drawing->def->arena;
    Vec from = snake->head.position;
    Fixed left = snake->length - snake->growth;
    fputs("<path d=\"", drawing->file);
    put_path_step(drawing, 'M', from);
    for (uint32_t back = 0; back < snake->trail.count && left > 0; back++) {
        Vec piece = arena_delta(arena, from, trail_point(&snake->trail, back));
        Fixed length = vec_length(piece);
        piece = length > left ? vec_with_length(piece, left) : piece;
        left -= length;
        Vec end = vec_add(from, piece);
        put_path_step(drawing, 'L', end);
        from = arena_wrap(arena, end);
        if (!vec_equal(from, end)) {
            put_path_step(drawing, 'M', vec_sub(from, piece));
            put_path_step(drawing, 'L', from);
        }
    }
    fprintf(drawing->file, "\" fill=\"none\" stroke=\"%s\" stroke-width=\"%.1f\"%s/>\n",
            colour_of(snake->player).text,
            fmax(2 * pixels(drawing, drawing->def->rules->body_radius), 1.5),
            snake->shielded ? " stroke-opacity=\"0.4\"" : "");
}

static void draw_snake(const Drawing *drawing, const ViewSnake *snake) {
    draw_body(drawing, snake);
    put_circle(drawing, snake->head.position,
               fmax(pixels(drawing, drawing->def->rules->body_radius), 2.5),
               colour_of(snake->player).text, " stroke=\"#000\" stroke-width=\"1.5\"",
               player_name(drawing, snake->player));
}

static void draw_things(const Drawing *drawing) {
    const View *view = drawing->def->view;
    fputs("<g clip-path=\"url(#arena)\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n",
          drawing->file);
    for (uint32_t i = 0; i < view->prop_count; i++) {
        draw_prop(drawing, &view->props[i]);
    }
    for (uint32_t i = 0; i < view->snake_count; i++) {
        draw_snake(drawing, &view->snakes[i]);
    }
    for (uint32_t i = 0; i < view->creature_count; i++) {
        draw_creature(drawing, &view->creatures[i]);
    }
    fputs("</g>\n", drawing->file);
}

static const char *name_in_seat(const Drawing *drawing, Seat seat) {
    Placings placings = drawing->def->placings;
    for (uint32_t i = 0; i < placings.count; i++) {
        if (placings.items[i].seat == seat) {
            return placings.items[i].player.name;
        }
    }
    return "";
}

/* Startles are left out, since there are many and they decide nothing. */
static void draw_event(const Drawing *drawing, const Event *event) {
    char text[3 * NAME_SIZE];
    if (event->type == EVENT_STARTLE || event->type == EVENT_ROUND_OVER ||
        event->type == EVENT_WAVE) {
        return;
    }
    if (event->type == EVENT_DEATH) {
        snprintf(text, sizeof text, "death of %s: %s %s", name_in_seat(drawing, event->seat),
                 death_cause_name(event->cause), name_in_seat(drawing, event->other_seat));
    } else if (event->amount > 0) {
        snprintf(text, sizeof text, "%s %u", event_type_name(event->type), event->amount);
    } else {
        snprintf(text, sizeof text, "%s", event_type_name(event->type));
    }
    put_circle(drawing, event->position, EVENT_RING, "none",
               " stroke=\"#c01818\" stroke-width=\"1.5\"", text);
    put_label(drawing, event->position, event->type == EVENT_BOUNTY ? -2 : -1, ALARM, text);
}

static void draw_labels(const Drawing *drawing) {
    const PictureDef *def = drawing->def;
    const View *view = def->view;
    fputs("<g stroke=\"#fff\" stroke-width=\"3\" paint-order=\"stroke\">\n", drawing->file);
    for (uint32_t i = 0; i < view->prop_count; i++) {
        put_label(drawing, view->props[i].position, 1, INK,
                  name_of_entity(def->names, view->props[i].id));
    }
    for (uint32_t i = 0; i < view->creature_count; i++) {
        put_label(drawing, view->creatures[i].position, 1, INK,
                  name_of_entity(def->names, view->creatures[i].id));
    }
    for (uint32_t i = 0; i < view->snake_count; i++) {
        put_label(drawing, view->snakes[i].head.position, 1, INK,
                  player_name(drawing, view->snakes[i].player));
    }
    for (uint32_t i = 0; i < def->events.count; i++) {
        draw_event(drawing, &def->events.items[i]);
    }
    fputs("</g>\n", drawing->file);
}

static void draw_field(const Drawing *drawing) {
    double width = drawing->width;
    double height = drawing->height;
    fprintf(drawing->file,
            "<clipPath id=\"arena\"><rect width=\"%.1f\" height=\"%.1f\"/></clipPath>\n"
            "<rect width=\"%.1f\" height=\"%.1f\" fill=\"#f3f5ea\" stroke=\"%s\"%s/>\n"
            "<path d=\"M%.1f 0v%.1fM0 %.1fh%.1f\" stroke=\"#dfe3d2\"/>\n",
            width, height, width, height, INK,
            drawing->def->arena.wraps ? " stroke-dasharray=\"4\"" : " stroke-width=\"2\"",
            width / 2, height, height / 2, width);
    draw_things(drawing);
    draw_labels(drawing);
}

/* The words around it. */

static void draw_header(const Drawing *drawing) {
    const PictureDef *def = drawing->def;
    const ViewRound *round = &def->view->round;
    char text[REPLAY_TITLE_SIZE + 256];
    char wave[NAME_SIZE] = "";
    if (round->wave > 0) {
        snprintf(wave, sizeof wave, ", wave %u", round->wave);
    }
    snprintf(text, sizeof text, "%.*s: tick %u (%s%s%s; %d by %d units)", REPLAY_TITLE_SIZE,
             def->title, def->tick, mode_name((Mode)def->rules->mode), wave,
             round->phase == ROUND_OVER ? ", over" : "", fixed_round(def->arena.width),
             fixed_round(def->arena.height));
    put_text(drawing, (Pixel){0, -2 * LINE_HEIGHT}, INK, " font-size=\"18\"", text);
    if (def->caption != NULL) {
        put_text(drawing, (Pixel){0, -0.75 * LINE_HEIGHT}, ALARM, "", def->caption);
    }
}

/* One line of the panel, which `at` then moves past. `colour` may be NULL. */
static void put_row(const Drawing *drawing, Pixel *at, const char *colour, const char *text,
                    const char *figure) {
    if (colour != NULL) {
        fprintf(drawing->file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"5\" fill=\"%s\"/>\n", at->x,
                at->y - 5, colour);
    }
    put_text(drawing, (Pixel){at->x + LABEL_GAP, at->y}, INK, "", text);
    put_text(drawing, (Pixel){at->x + PANEL_WIDTH - MARGIN, at->y}, INK, " text-anchor=\"end\"",
             figure);
    at->y += LINE_HEIGHT;
}

static void draw_standings(const Drawing *drawing, Pixel *at) {
    Placings placings = drawing->def->placings;
    char text[2 * NAME_SIZE];
    put_row(drawing, at, NULL, "Snakes", "score");
    for (uint32_t i = 0; i < min_u32(placings.count, PANEL_ROWS); i++) {
        const Placing *placing = &placings.items[i];
        snprintf(text, sizeof text, "%s%u", placing->standing.alive ? "" : "dead, ",
                 placing->standing.score);
        put_row(drawing, at, colour_of(placing->player.id).text, placing->player.name, text);
    }
    if (placings.count > PANEL_ROWS) {
        snprintf(text, sizeof text, "and %u more", placings.count - PANEL_ROWS);
        put_row(drawing, at, NULL, text, "");
    }
}

static void put_kind(const Drawing *drawing, Pixel *at, const char *colour, const char *name,
                     uint32_t count) {
    char figure[NAME_SIZE];
    snprintf(figure, sizeof figure, "%u", count);
    if (count > 0) {
        put_row(drawing, at, colour, name, figure);
    }
}

static void draw_legend(const Drawing *drawing, Pixel *at) {
    const View *view = drawing->def->view;
    put_row(drawing, at, NULL, "In the arena", "count");
    for (CreatureKind kind = 0; kind < CREATURE_KIND_COUNT; kind++) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < view->creature_count; i++) {
            count += view->creatures[i].kind == kind;
        }
        put_kind(drawing, at, creature_colour(kind), creature_kind_name(kind), count);
    }
    for (PropKind kind = 0; kind < PROP_KIND_COUNT; kind++) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < view->prop_count; i++) {
            count += view->props[i].kind == kind;
        }
        put_kind(drawing, at, prop_colour(kind), prop_kind_name(kind), count);
    }
}

void picture_draw(FILE *file, const PictureDef *def) {
    double scale = fmin((double)FIELD_WIDTH * FIXED_ONE / def->arena.width,
                        (double)FIELD_HEIGHT * FIXED_ONE / def->arena.height);
    Drawing drawing = {.file = file, .def = def, .scale = scale};
    drawing.width = pixels(&drawing, def->arena.width);
    drawing.height = pixels(&drawing, def->arena.height);
    int width = (int)fmax(drawing.width, FIELD_HEIGHT) + PANEL_WIDTH + 3 * MARGIN;
    int rows = (int)min_u32(def->placings.count, PANEL_ROWS + 1) + LEGEND_ROWS;
    int height = HEADER_HEIGHT + (int)fmax(drawing.height, rows * LINE_HEIGHT) + MARGIN;
    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" font-size=\"14\">\n"
            "<rect width=\"%d\" height=\"%d\" fill=\"#fff\"/>\n"
            "<g transform=\"translate(%d %d)\">\n",
            width, height, width, height, width, height, MARGIN, HEADER_HEIGHT);
    draw_header(&drawing);
    draw_field(&drawing);
    Pixel at = {drawing.width + 1.5 * MARGIN, 0.75 * LINE_HEIGHT};
    draw_standings(&drawing, &at);
    at.y += LINE_HEIGHT;
    draw_legend(&drawing, &at);
    fputs("</g>\n</svg>\n", file);
}

void picture_draw_world(FILE *file, const char *title, const char *caption, World *world,
                        Events events, const Names *names) {
    PictureDef def = {.title = title,
                      .caption = caption,
                      .rules = world_rules(world),
                      .arena = rules_arena(world_rules(world)),
                      .tick = world_tick(world),
                      .view = world_view_all(world),
                      .events = events,
                      .placings = placings_of_world(world, names),
                      .names = names};
    picture_draw(file, &def);
    free(def.placings.items);
}
