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
} SectionType;

typedef struct ScenarioKey {
    SectionType section;
    const char *name;
    bool (*parse)(const char *text, void *field, Error *error);
    size_t offset; /* in a Scenario, a ScriptedSnake, a ScriptedThing or a LessonDef */
} ScenarioKey;

enum { SCENARIO_KEY_COUNT = 31 };

extern const ScenarioKey SCENARIO_KEYS[SCENARIO_KEY_COUNT];

/* Its place in the table. For an unknown key it is negative, and the error gives the nearest. */
int scenario_key_find(SectionType section, const char *name, Error *error);
