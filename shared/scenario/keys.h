/* The keys of a scenario's sections, but for [rules] and [expect], and how their values read. */
#pragma once

#include "scenario/reader.h"

typedef enum SectionType {
    SECTION_MATCH,
    SECTION_SNAKE,
    SECTION_CREATURE,
    SECTION_PROP,
    SECTION_LESSON,
    SECTION_RULES,
    SECTION_EXPECT,
    SECTION_SEATS,
} SectionType;

typedef struct ScenarioKey {
    SectionType section;
    const char *name;
    bool (*parse)(const char *text, void *field, Error *error);
    size_t offset; /* in a Scenario, a ScriptedSnake, a ScriptedThing or a LessonDef */
} ScenarioKey;

enum { SCENARIO_KEY_COUNT = 33 };

extern const ScenarioKey SCENARIO_KEYS[SCENARIO_KEY_COUNT];

/* The words of [seats], by CommandType. COMMAND_STEER has none. */
enum { SEAT_VERB_COUNT = COMMAND_AWAIT + 1 };
extern const char *const SEAT_VERBS[SEAT_VERB_COUNT];

/* A line of [seats], such as `120 = ada join 3`. Fills in all but the change's `line`. */
bool seat_change_parse(const char *tick, const char *text, const MatchScript *def,
                       SeatChange *change, Error *error);

/* Its place in the table. For an unknown key it is negative, and the error gives the nearest. */
int scenario_key_find(SectionType section, const char *name, Error *error);
