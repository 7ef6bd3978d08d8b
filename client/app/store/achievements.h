/* The player's medals and records, in progress.ini, and the skins that they earn.

   Every figure is a best, which only ever gets better. So two of these can be merged in any order,
   and that is how two windows share the file and how a failed write is made good later. */
#pragma once

#include "client/app/store/store.h"
#include "proto/skin_numbers.h"
#include "scenario/lesson.h"

enum { LESSON_RECORDS_MAX = 128 };

typedef struct LessonRecord {
    char name[LESSON_NAME_SIZE];
    uint32_t medal;
    uint32_t amount; /* the most */
    uint32_t ticks;  /* the fewest in which a race's target was reached, or 0 */
} LessonRecord;

/* The most in one round. */
typedef enum Feat { FEAT_PEN, FEAT_BOUNTIES, FEAT_STEALS, FEAT_WAVE, FEAT_COUNT } Feat;

typedef struct Achievements {
    LessonRecord lessons[LESSON_RECORDS_MAX]; /* those of a later release too */
    uint32_t lesson_count;
    uint32_t feats[FEAT_COUNT];
    uint32_t daily_day;   /* of the latest daily run, in days since 1970 */
    uint32_t daily_score; /* the best of that day */
    uint32_t daily_best;  /* and of all days */
} Achievements;

/* Each of these three returns true if anything has become better. */
bool achievements_add_lesson(Achievements *achievements, const LessonRecord *record);
bool achievements_add_feat(Achievements *achievements, Feat feat, uint32_t amount);
bool achievements_add_daily(Achievements *achievements, uint32_t day, uint32_t score);

/* All zero for a lesson that has not been played. */
LessonRecord achievements_lesson(const Achievements *achievements, const char *name);

/* How many lessons have that medal or a better one. */
uint32_t achievements_medals(const Achievements *achievements, Medal least);

/* Adds what the file holds now. */
void achievements_load(Notices *notices, Achievements *achievements);

/* Does that first, and then writes. */
bool achievements_save(Notices *notices, Achievements *achievements);

/* What earns one of the skins that are not free. */
typedef struct Reward {
    const char *name, *task;
    uint32_t reached, needed;
} Reward;

/* For a skin of which skin_is_earned holds. */
Reward reward_of(const Achievements *achievements, uint32_t skin);

/* True for every free skin too. */
bool reward_is_unlocked(const Achievements *achievements, uint32_t skin);

/* Bit n is set if skin EARNED_SKIN_FIRST + n is unlocked. */
uint32_t rewards_unlocked(const Achievements *achievements);
