/* What follows from the rules: the arena, the seats, the pace and the finale. It is apart from
   rules.c because motion.c needs it, and rules_check needs motion.c. */
#include "sim/rules.h"

#include "base/tick.h"

/* A wrapping arena this much larger than the view shows nothing twice, nor halved. */
enum { WRAPPING_MARGIN_PERCENT = 125 };

static Fixed side_of_area(uint64_t area, int32_t along, int32_t across, int32_t least) {
    uint32_t side = square_root(area * (uint64_t)along / (uint64_t)across);
    return FIXED(clamp_i32((int32_t)side / 10 * 10, least, ARENA_SIZE_MAX));
}

Arena rules_arena(const Rules *rules) {
    bool wraps = rules_wrap(rules);
    int32_t percent = wraps ? WRAPPING_MARGIN_PERCENT : 100;
    uint64_t area = (uint64_t)rules_seats(rules) * (uint64_t)rules->area_per_seat;
    Fixed width = side_of_area(area, VIEW_WIDTH, VIEW_HEIGHT, VIEW_WIDTH * percent / 100);
    Fixed height = side_of_area(area, VIEW_HEIGHT, VIEW_WIDTH, VIEW_HEIGHT * percent / 100);
    return (Arena){.width = rules->arena_width != 0 ? rules->arena_width : width,
                   .height = rules->arena_height != 0 ? rules->arena_height : height,
                   .wraps = wraps};
}

uint32_t rules_seats(const Rules *rules) {
    return min_u32((uint32_t)rules->seats, rules_mode(rules)->seats_max);
}

Fixed rules_pace(const Rules *rules) {
    const Fixed paces[DIFFICULTY_COUNT] = {rules->pace_easy, rules->pace_normal, rules->pace_hard,
                                           rules->pace_frenzy};
    return paces[rules->difficulty];
}

bool rules_is_finale(const Rules *rules, uint32_t elapsed_ticks, uint32_t limit_ticks) {
    int64_t ticks = (int64_t)rules->finale_seconds * TICKS_PER_SECOND / FIXED_ONE;
    return elapsed_ticks < limit_ticks && limit_ticks - elapsed_ticks <= ticks;
}
