#include "client/app/draw/spine.h"

static const float TINY = 0.01F;

static Point piece_span(const SceneSnake *snake, uint32_t piece) {
    return point_minus(snake->points[piece + 1], snake->points[piece]);
}

Spine spine_start(const SceneSnake *snake) {
    Spine spine = {.snake = snake};
    for (uint32_t i = 0; i + 1 < snake->point_count; i++) {
        spine.piece = i;
        spine.piece_start += spine.piece_length;
        spine.piece_length = point_norm(piece_span(snake, i));
    }
    spine.length = fminf(spine.piece_start + spine.piece_length, snake->body_length);

    /* Straight pieces cut the corners of the path, so a whole body measures a little short. */
    bool is_whole = spine.length > snake->body_length * 0.98F - 12;
    spine.tail_at = is_whole ? spine.length : snake->body_length;
    return spine;
}

Point spine_seek(Spine *spine, float distance) {
    while (spine->piece > 0 && distance < spine->piece_start) {
        spine->piece--;
        spine->piece_length = point_norm(piece_span(spine->snake, spine->piece));
        spine->piece_start -= spine->piece_length;
    }
    return spine->snake->points[spine->piece];
}

static Point direction_or(Point span, Point fallback) {
    float size = point_norm(span);
    return size > TINY ? point_times(span, 1 / size) : fallback;
}

static Point tailward_at(const SceneSnake *snake, uint32_t index, Point fallback) {
    if (index == 0) {
        return point_polar(snake->heading, -1);
    }
    uint32_t after = index + 1 < snake->point_count ? index + 1 : index;
    return direction_or(point_minus(snake->points[after], snake->points[index - 1]), fallback);
}

SpinePlace spine_place(Spine *spine, float distance) {
    Point start = spine_seek(spine, distance);
    Point span = piece_span(spine->snake, spine->piece);
    Point straight = direction_or(span, (Point){1, 0});
    Point first = tailward_at(spine->snake, spine->piece, straight);
    Point second = tailward_at(spine->snake, spine->piece + 1, straight);
    float share = unit_clamp((distance - spine->piece_start) / fmaxf(spine->piece_length, TINY));

    /* A parabola that bows out by as much as the direction turns along the piece. */
    Point bow = point_times(point_minus(first, second), spine->piece_length / 2);
    Point at = point_plus(point_times(span, share), point_times(bow, share * (1 - share)));
    return (SpinePlace){point_plus(start, at),
                        direction_or(point_mix(first, second, share), straight)};
}
