#include "scenario/lesson.h"

const char *const MEDAL_NAMES[MEDAL_COUNT + 1] = {"none", "bronze", "silver", "gold"};
const char *const GOAL_NAMES[GOAL_COUNT + 1] = {"catches",  "coils",  "corners",
                                                "steals",   "penned", "biggest_pen",
                                                "bounties", "points", "seconds"};

static bool check_marks(const LessonDef *lesson, Error *error) {
    const uint32_t *marks = lesson->marks;
    for (Medal medal = MEDAL_BRONZE; medal < MEDAL_COUNT; medal++) {
        if (marks[medal] == 0) {
            return error_set(error, "a lesson needs %s", MEDAL_NAMES[medal]);
        }
        bool is_harder =
            lesson->target > 0 ? marks[medal] < marks[medal - 1] : marks[medal] > marks[medal - 1];
        if (medal > MEDAL_BRONZE && !is_harder) {
            return error_set(error, "%s must be %s than %s", MEDAL_NAMES[medal],
                             lesson->target > 0 ? "fewer seconds" : "more", MEDAL_NAMES[medal - 1]);
        }
        bool is_time = lesson->target > 0 || lesson->goal == GOAL_SECONDS;
        if (is_time && marks[medal] * TICKS_PER_SECOND > lesson->limit_ticks) {
            return error_set(error, "%s is longer than round_seconds", MEDAL_NAMES[medal]);
        }
    }
    return true;
}

bool lesson_complete(LessonDef *lesson, const MatchScript *match, Error *error) {
    lesson->limit_ticks = (uint32_t)match->world.rules.round_seconds * TICKS_PER_SECOND;
    lesson->prey_runs_out =
        match->world.spawns_off && lesson->goal != GOAL_BOUNTIES && lesson->goal != GOAL_SECONDS;
    if (lesson->title[0] == '\0' || lesson->text[0] == '\0' || lesson->unit[0] == '\0') {
        return error_set(error, "a lesson needs a title, a text and a unit");
    }
    const ScriptedSnake *player = match->snake_count > 0 ? &match->snakes[LESSON_SEAT] : NULL;
    if (player == NULL || !player->placed || player->join != 0 || player->leave != 0) {
        return error_set(error, "a lesson's first snake is the player's: give it a position, and "
                                "no join or leave");
    }
    return check_marks(lesson, error);
}

static uint32_t measure(const Attempt *attempt, LessonGoal goal, const Standing *standing) {
    const uint32_t *catches = standing->feats.catches;
    const uint32_t amounts[GOAL_COUNT] = {
        [GOAL_CATCHES] = standing->meals,
        [GOAL_COILS] = catches[STYLE_COIL] + catches[STYLE_PEN],
        [GOAL_CORNERS] = catches[STYLE_CORNER],
        [GOAL_STEALS] = catches[STYLE_STEAL],
        [GOAL_PENNED] = catches[STYLE_PEN],
        [GOAL_BIGGEST_PEN] = standing->feats.best_pen,
        [GOAL_BOUNTIES] = standing->feats.bounties,
        [GOAL_POINTS] = standing->score,
        [GOAL_SECONDS] = attempt->ticks / TICKS_PER_SECOND,
    };
    return amounts[goal];
}

/* Nobody should have to wait for the clock when what is left can change nothing. */
static bool is_out_of_prey(const Attempt *attempt, const LessonDef *lesson, const View *view) {
    for (uint32_t i = 0; i < view->prop_count; i++) {
        if (view->props[i].kind == PROP_BURROW) {
            return false;
        }
    }
    if (lesson->goal != GOAL_BIGGEST_PEN) {
        return view->creature_count <
               max_u32(lesson->target, attempt->amount + 1) - attempt->amount;
    }
    uint32_t unspent = 0;
    for (uint32_t i = 0; i < view->creature_count; i++) {
        unspent += (view->creatures[i].marks & MARK_SPENT) == 0;
    }
    return unspent <= attempt->amount;
}

void attempt_follow(Attempt *attempt, const LessonDef *lesson, World *world) {
    if (attempt->end != ATTEMPT_UNDER_WAY) {
        return;
    }
    Standing standing = world_standing(world, LESSON_SEAT);
    attempt->ticks++;
    attempt->amount = measure(attempt, (LessonGoal)lesson->goal, &standing);
    if (lesson->target > 0 && attempt->amount >= lesson->target) {
        attempt->end = ATTEMPT_REACHED_TARGET;
    } else if (standing.deaths > 0) {
        attempt->end = ATTEMPT_DIED;
        attempt->cause = standing.last_cause;
    } else if (attempt->ticks >= lesson->limit_ticks || world_round(world).phase == ROUND_OVER) {
        attempt->end = ATTEMPT_OUT_OF_TIME;
    } else if (lesson->prey_runs_out && is_out_of_prey(attempt, lesson, world_view_all(world))) {
        attempt->end = ATTEMPT_OUT_OF_PREY;
    }
}

static bool earns(const Attempt *attempt, const LessonDef *lesson, Medal medal) {
    if (lesson->target == 0) {
        return attempt->amount >= lesson->marks[medal];
    }
    return attempt->end == ATTEMPT_REACHED_TARGET &&
           attempt->ticks <= lesson->marks[medal] * TICKS_PER_SECOND;
}

Medal attempt_medal(const Attempt *attempt, const LessonDef *lesson) {
    Medal medal = MEDAL_GOLD;
    while (medal > MEDAL_NONE && !earns(attempt, lesson, medal)) {
        medal--;
    }
    return medal;
}
