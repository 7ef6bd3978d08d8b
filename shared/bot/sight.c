#include "bot/sight.h"

#include "bot/aim.h"

Sight sight_make(const Rules *rules, const View *view) {
    Motion motion = motion_from_rules(rules);
    return (Sight){
        .rules = rules,
        .view = view,
        .body = view_find_snake(view, view->self.snake),
        .motion = motion,
        .head = view->self.head,
        .turn_radius = aim_turn_radius(&motion),
    };
}

Fixed sight_wall_clearance(const Sight *sight, Vec offset) {
    const Arena *arena = &sight->motion.arena;
    if (arena->wraps) {
        return INT32_MAX / 2;
    }
    Vec place = vec_add(sight->head.position, offset);
    return min_i32(arena->width / 2 - abs_i32(place.x), arena->height / 2 - abs_i32(place.y));
}

uint32_t sight_body_points(const Sight *sight, const ViewSnake *snake) {
    uint32_t covered = (uint32_t)(max_i32(laid_length(snake), 0) / sight->motion.spacing);
    return min_u32(covered + 1, snake->trail.count);
}
