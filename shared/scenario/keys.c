#include "scenario/keys.h"

#include <float.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "config/value.h"

enum { WORD_SIZE = 64, WAVE_MAX = 1000 };

static const char SEPARATORS[] = " \t,";

/* Moves `*text` past its next word. False if there is none. */
static bool take_word(const char **text, char word[WORD_SIZE]) {
    *text += strspn(*text, SEPARATORS);
    size_t length = strcspn(*text, SEPARATORS);
    if (!text_copy(word, length < WORD_SIZE ? length + 1 : WORD_SIZE, *text) &&
        length >= WORD_SIZE) {
        text_copy(word + WORD_SIZE - sizeof "...", sizeof "...", "..."); /* and no number */
    }
    *text += length;
    return length > 0;
}

static bool parse_u32(const char *text, uint32_t min, uint32_t max, void *field, Error *error) {
    uint64_t value;
    if (!value_parse_whole(text, min, max, &value, error)) {
        return false;
    }
    *(uint32_t *)field = (uint32_t)value;
    return true;
}

static bool parse_seed(const char *text, void *field, Error *error) {
    return value_parse_whole(text, 0, UINT64_MAX, field, error);
}

static bool parse_tick(const char *text, void *field, Error *error) {
    return parse_u32(text, 0, TICKS_MAX, field, error);
}

static bool parse_leave(const char *text, void *field, Error *error) {
    return parse_u32(text, 1, TICKS_MAX, field, error);
}

static bool parse_wave(const char *text, void *field, Error *error) {
    return parse_u32(text, 1, WAVE_MAX, field, error);
}

static bool parse_skill(const char *text, void *field, Error *error) {
    return parse_u32(text, 0, BOT_SKILL_MAX, field, error);
}

static bool parse_spawns(const char *text, void *spawns_off, Error *error) {
    bool on = true;
    bool parsed = value_parse_bool(text, &on, error);
    *(bool *)spawns_off = !on;
    return parsed;
}

static bool parse_decimal(const char *text, void *field, Error *error) {
    return fixed_parse(text, field) ||
           error_set(error, "expected a number from -500000 to 500000, not \"%.60s\"", text);
}

/* For these the simulation takes 0 to mean its default, which is not what the file would mean. */
static bool parse_positive(const char *text, void *field, Error *error) {
    return parse_decimal(text, field, error) &&
           (*(Fixed *)field > 0 || error_set(error, "expected a number above 0, not %.60s", text));
}

/* Past `most` a distance or a wait is as good as endless, which is what a huge one means. */
static bool parse_up_to(const char *text, Fixed most, Fixed *field, Error *error) {
    double huge;
    if (value_parse_decimal(text, (double)most / FIXED_ONE, DBL_MAX, &huge, error)) {
        *field = most;
        return true;
    }
    return parse_decimal(text, field, error);
}

static bool parse_awareness(const char *text, void *field, Error *error) {
    return parse_up_to(text, NOTICE_LIMIT, field, error);
}

static bool parse_endless(const char *text, void *field, Error *error) {
    return parse_up_to(text, TRAIT_LIMIT, field, error);
}

static bool parse_position(const char *text, void *field, Error *error) {
    Vec *position = field;
    const char *rest = text;
    char word[WORD_SIZE];
    return (take_word(&rest, word) && fixed_parse(word, &position->x) && take_word(&rest, word) &&
            fixed_parse(word, &position->y) && !take_word(&rest, word)) ||
           error_set(error, "expected two numbers such as `200 -50`, not \"%.60s\"", text);
}

static bool parse_angle(const char *text, void *field, Error *error) {
    Fixed degrees;
    if (!fixed_parse(text, &degrees) || abs_i32(degrees) > FIXED(180)) {
        return error_set(error, "expected degrees from -180 to 180, not \"%.60s\"", text);
    }
    *(Angle *)field = angle_from_degrees(degrees);
    return true;
}

static bool parse_turn(char *word, Turn *turn, Error *error) {
    char *colon = strchr(word, ':');
    if (colon == NULL) {
        return error_set(error, "expected TICK:ANGLE such as 120:90, not \"%s\"", word);
    }
    *colon = '\0';
    return parse_tick(word, &turn->tick, error) && parse_angle(colon + 1, &turn->target, error);
}

/* A further line takes over from its first tick, so it can both go on with a long script and
   change the end of one. */
static bool parse_steer(const char *text, void *whole_snake, Error *error) {
    ScriptedSnake *snake = whole_snake;
    uint32_t capacity = snake->turn_count;
    char word[WORD_SIZE];
    for (bool is_first = true; take_word(&text, word); is_first = false) {
        Turn turn = {0};
        if (!parse_turn(word, &turn, error)) {
            return false;
        }
        while (snake->turn_count > 0 && turn.tick <= snake->turns[snake->turn_count - 1].tick) {
            if (!is_first) {
                return error_set(error, "ticks must rise, but %u follows %u", turn.tick,
                                 snake->turns[snake->turn_count - 1].tick);
            }
            snake->turn_count--;
        }
        snake->turns = memory_reserve(snake->turns, &capacity, snake->turn_count + 1, sizeof turn);
        snake->turns[snake->turn_count++] = turn;
    }
    return true;
}

static bool parse_bot(const char *text, void *whole_snake, Error *error) {
    const char *names[BOT_KIND_COUNT + 1] = {0};
    for (int kind = 0; kind < BOT_KIND_COUNT; kind++) {
        names[kind] = bot_kind_name((BotKind)kind);
    }
    ScriptedSnake *snake = whole_snake;
    uint32_t kind = 0;
    snake->is_bot = value_parse_choice(text, names, &kind, error);
    snake->bot = (BotKind)kind;
    return snake->is_bot ||
           error_set(error, "%s; a program is named only on the command line", error->text);
}

static bool parse_words(const char *text, char *field, size_t size, Error *error) {
    return text_copy(field, size, text) || error_set(error, "expected at most %zu bytes", size - 1);
}

static bool parse_world(const char *text, void *field, Error *error) {
    return text[0] != '\0' ? parse_words(text, field, WORLD_NAME_SIZE, error)
                           : error_set(error, "expected the name of a file");
}

static bool parse_player(const char *text, void *field, Error *error) {
    return parse_u32(text, 1, UINT32_MAX, field, error);
}

static bool parse_label(const char *text, void *field, Error *error) {
    return parse_words(text, field, LESSON_NAME_SIZE, error);
}

static bool parse_sentences(const char *text, void *field, Error *error) {
    return parse_words(text, field, LESSON_TEXT_SIZE, error);
}

static bool parse_goal(const char *text, void *field, Error *error) {
    return value_parse_choice(text, GOAL_NAMES, field, error);
}

static bool parse_amount(const char *text, void *field, Error *error) {
    return parse_u32(text, 1, LESSON_AMOUNT_MAX, field, error);
}

#define TRAIT(name, parse)                                                                         \
    { SECTION_CREATURE, #name, parse, offsetof(ScriptedThing, creature.traits.name) }

const ScenarioKey SCENARIO_KEYS[] = {
    {SECTION_MATCH, "seed", parse_seed, offsetof(Scenario, match.world.seed)},
    {SECTION_MATCH, "ticks", parse_tick, offsetof(Scenario, ticks)},
    {SECTION_MATCH, "spawns", parse_spawns, offsetof(Scenario, match.world.spawns_off)},
    {SECTION_MATCH, "wave", parse_wave, offsetof(Scenario, match.wave)},
    {SECTION_MATCH, "world", parse_world, offsetof(Scenario, world_name)},

    {SECTION_SNAKE, "position", parse_position, offsetof(ScriptedSnake, def.head.position)},
    {SECTION_SNAKE, "angle", parse_angle, offsetof(ScriptedSnake, def.head.angle)},
    {SECTION_SNAKE, "length", parse_positive, offsetof(ScriptedSnake, def.length)},
    {SECTION_SNAKE, "hunger", parse_positive, offsetof(ScriptedSnake, def.hunger)},
    {SECTION_SNAKE, "steer", parse_steer, 0},
    {SECTION_SNAKE, "bot", parse_bot, 0},
    {SECTION_SNAKE, "skill", parse_skill, offsetof(ScriptedSnake, skill)},
    {SECTION_SNAKE, "join", parse_tick, offsetof(ScriptedSnake, join)},
    {SECTION_SNAKE, "leave", parse_leave, offsetof(ScriptedSnake, leave)},
    {SECTION_SNAKE, "player", parse_player, offsetof(ScriptedSnake, player)},

    {SECTION_CREATURE, "position", parse_position, offsetof(ScriptedThing, creature.position)},
    TRAIT(speed, parse_decimal),
    TRAIT(run_multiplier, parse_decimal),
    TRAIT(awareness, parse_awareness),
    TRAIT(awareness_drop, parse_endless),
    TRAIT(walk_time, parse_endless),
    TRAIT(pause_time, parse_endless),

    {SECTION_PROP, "position", parse_position, offsetof(ScriptedThing, prop.position)},
    {SECTION_PROP, "radius", parse_positive, offsetof(ScriptedThing, prop.radius)},

    {SECTION_LESSON, "title", parse_label, offsetof(LessonDef, title)},
    {SECTION_LESSON, "text", parse_sentences, offsetof(LessonDef, text)},
    {SECTION_LESSON, "tip", parse_sentences, offsetof(LessonDef, tip)},
    {SECTION_LESSON, "goal", parse_goal, offsetof(LessonDef, goal)},
    {SECTION_LESSON, "unit", parse_label, offsetof(LessonDef, unit)},
    {SECTION_LESSON, "target", parse_amount, offsetof(LessonDef, target)},
    {SECTION_LESSON, "bronze", parse_amount, offsetof(LessonDef, marks[MEDAL_BRONZE])},
    {SECTION_LESSON, "silver", parse_amount, offsetof(LessonDef, marks[MEDAL_SILVER])},
    {SECTION_LESSON, "gold", parse_amount, offsetof(LessonDef, marks[MEDAL_GOLD])},
};

const char *const SEAT_VERBS[SEAT_VERB_COUNT] = {[COMMAND_JOIN] = "join",
                                                 [COMMAND_LEAVE] = "leave",
                                                 [COMMAND_CREDIT] = "credit",
                                                 [COMMAND_FORFEIT] = "forfeit",
                                                 [COMMAND_AWAIT] = "await"};

static bool parse_seat_verb(const char *text, SeatChange *change, Error *error) {
    char word[WORD_SIZE];
    take_word(&text, word);
    for (int type = 0; type < SEAT_VERB_COUNT; type++) {
        if (SEAT_VERBS[type] == NULL || !text_equal_folded(word, SEAT_VERBS[type])) {
            continue;
        }
        change->type = (CommandType)type;
        bool has_number = type == COMMAND_JOIN || type == COMMAND_CREDIT;
        if (take_word(&text, word) != has_number) {
            break;
        }
        return !has_number ||
               (parse_u32(word, 0, UINT32_MAX, &change->number, error) &&
                (!take_word(&text, word) || error_set(error, "expected one change a line")));
    }
    return error_set(error, "after the name, expected join SEAT, leave, credit POINTS, forfeit or "
                            "await");
}

bool seat_change_parse(const char *tick, const char *text, const MatchScript *def,
                       SeatChange *change, Error *error) {
    char name[WORD_SIZE];
    if (!parse_tick(tick, &change->tick, error) || !take_word(&text, name)) {
        return error_set(error, "expected a line such as `120 = ada join 3`");
    }
    for (change->snake = 0; change->snake < def->snake_count; change->snake++) {
        if (text_equal_folded(name, def->snakes[change->snake].name)) {
            return parse_seat_verb(text, change, error);
        }
    }
    return error_set(error, "there is no [snake.%s] above this line", name);
}

int scenario_key_find(SectionType section, const char *name, Error *error) {
    Nearest nearest = {.typed = name};
    for (int i = 0; i < SCENARIO_KEY_COUNT; i++) {
        if (SCENARIO_KEYS[i].section != section) {
            continue;
        }
        if (text_equal_folded(name, SCENARIO_KEYS[i].name)) {
            return i;
        }
        nearest_consider(&nearest, SCENARIO_KEYS[i].name);
    }
    error_set(error, "unknown key \"%.60s\"; did you mean %s?", name, nearest.best);
    return -1;
}
