#include "client/app/store/achievements.h"

#include <string.h>

#include "base/check.h"
#include "base/text.h"

#define COUNT(section, key, Struct, field)                                                         \
    { section, key, OPTION_WHOLE, OPTION_FIELD(Struct, field), .max = UINT32_MAX }

static const StoredFile FILE_OF_PROGRESS = {FOLDER_DATA, "progress.ini"};

static const Option OPTIONS[] = {
    COUNT("round", "pen", Achievements, feats[FEAT_PEN]),
    COUNT("round", "bounties", Achievements, feats[FEAT_BOUNTIES]),
    COUNT("round", "steals", Achievements, feats[FEAT_STEALS]),
    COUNT("round", "wave", Achievements, feats[FEAT_WAVE]),
    COUNT("daily", "day", Achievements, daily_day),
    COUNT("daily", "score", Achievements, daily_score),
    COUNT("daily", "best", Achievements, daily_best),
};

static const Option LESSON_OPTIONS[] = {
    {"lesson", "name", OPTION_TEXT, OPTION_FIELD(LessonRecord, name)},
    {"lesson", "medal", OPTION_CHOICE, OPTION_FIELD(LessonRecord, medal), .choices = MEDAL_NAMES},
    COUNT("lesson", "amount", LessonRecord, amount),
    COUNT("lesson", "ticks", LessonRecord, ticks),
};

static const OptionTable TABLE = {OPTIONS, COUNT_OF(OPTIONS)};
static const OptionTable LESSON_TABLE = {LESSON_OPTIONS, COUNT_OF(LESSON_OPTIONS)};

static bool raise_to(uint32_t *best, uint32_t value) {
    bool rises = value > *best;
    *best = rises ? value : *best;
    return rises;
}

/* The count, if there is none of that name. */
static uint32_t find_lesson(const Achievements *achievements, const char *name) {
    uint32_t index = 0;
    while (index < achievements->lesson_count &&
           !text_equal_folded(achievements->lessons[index].name, name)) {
        index++;
    }
    return index;
}

bool achievements_add_lesson(Achievements *achievements, const LessonRecord *record) {
    uint32_t index = find_lesson(achievements, record->name);
    if (index == LESSON_RECORDS_MAX || record->name[0] == '\0') {
        return false;
    }
    LessonRecord *best = &achievements->lessons[index];
    if (index == achievements->lesson_count) {
        achievements->lesson_count++;
        text_copy(best->name, sizeof best->name, record->name);
    }
    bool improved = record->ticks > 0 && (best->ticks == 0 || record->ticks < best->ticks);
    best->ticks = improved ? record->ticks : best->ticks;
    improved |= raise_to(&best->medal, record->medal);
    improved |= raise_to(&best->amount, record->amount);
    return improved;
}

bool achievements_add_feat(Achievements *achievements, Feat feat, uint32_t amount) {
    return raise_to(&achievements->feats[feat], amount);
}

bool achievements_add_daily(Achievements *achievements, uint32_t day, uint32_t score) {
    bool improved = raise_to(&achievements->daily_day, day);
    achievements->daily_score = improved ? 0 : achievements->daily_score;
    improved |= day == achievements->daily_day && raise_to(&achievements->daily_score, score);
    improved |= raise_to(&achievements->daily_best, score);
    return improved;
}

LessonRecord achievements_lesson(const Achievements *achievements, const char *name) {
    uint32_t index = find_lesson(achievements, name);
    return index < achievements->lesson_count ? achievements->lessons[index] : (LessonRecord){0};
}

uint32_t achievements_medals(const Achievements *achievements, Medal least) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < achievements->lesson_count; i++) {
        count += achievements->lessons[i].medal >= least;
    }
    return count;
}

static void merge(Achievements *into, const Achievements *other) {
    for (uint32_t i = 0; i < other->lesson_count; i++) {
        achievements_add_lesson(into, &other->lessons[i]);
    }
    for (Feat feat = 0; feat < FEAT_COUNT; feat++) {
        achievements_add_feat(into, feat, other->feats[feat]);
    }
    achievements_add_daily(into, other->daily_day, other->daily_score);
    raise_to(&into->daily_best, other->daily_best);
}

static bool read_entry(void *context, const IniEntry *entry, Error *error) {
    Achievements *stored = context;
    if (strcmp(entry->section, "lesson") != 0) {
        return !entry->key ||
               options_set(TABLE, stored, entry->section, entry->key, entry->value, error);
    }
    /* The count goes one past the limit, so that the keys of a lesson too many go nowhere. */
    stored->lesson_count += !entry->key && stored->lesson_count <= LESSON_RECORDS_MAX;
    if (stored->lesson_count > LESSON_RECORDS_MAX) {
        return error_set(error, "there are more than %d lessons", LESSON_RECORDS_MAX);
    }
    return !entry->key || options_set(LESSON_TABLE, &stored->lessons[stored->lesson_count - 1],
                                      entry->section, entry->key, entry->value, error);
}

static void write_all(const void *context, FILE *text) {
    const Achievements *achievements = context;
    options_write(TABLE, achievements, false, text);
    for (uint32_t i = 0; i < achievements->lesson_count; i++) {
        fputc('\n', text);
        options_write(LESSON_TABLE, &achievements->lessons[i], false, text);
    }
}

/* False if the file has been set aside. */
static bool merge_stored(Notices *notices, Achievements *achievements) {
    Achievements stored = {0};
    bool whole = store_read_ini(notices, FILE_OF_PROGRESS, read_entry, &stored);
    stored.lesson_count = min_u32(stored.lesson_count, LESSON_RECORDS_MAX);
    merge(achievements, &stored);
    if (whole && find_lesson(&stored, "") < stored.lesson_count) {
        Error why = {"a [lesson] has no name"};
        store_name_file(FILE_OF_PROGRESS, &why);
        store_set_aside(notices, FILE_OF_PROGRESS, &why);
        return false;
    }
    return whole;
}

void achievements_load(Notices *notices, Achievements *achievements) {
    if (!merge_stored(notices, achievements)) {
        store_write_ini(notices, FILE_OF_PROGRESS, write_all, achievements);
    }
}

bool achievements_save(Notices *notices, Achievements *achievements) {
    merge_stored(notices, achievements);
    return store_write_ini(notices, FILE_OF_PROGRESS, write_all, achievements);
}

Reward reward_of(const Achievements *achievements, uint32_t skin) {
    const uint32_t *feats = achievements->feats;
    uint32_t medals = achievements_medals(achievements, MEDAL_BRONZE);
    uint32_t golds = achievements_medals(achievements, MEDAL_GOLD);
    const Reward rewards[EARNED_SKIN_COUNT] = {
        {"Coral", "Win a medal in three lessons", medals, 3},
        {"Silver", "Win silver or gold in six lessons",
         achievements_medals(achievements, MEDAL_SILVER), 6},
        {"Gilded", "Win gold in ten lessons", golds, 10},
        {"Shepherd", "Pen five at once in a match", feats[FEAT_PEN], 5},
        {"Ember", "Take three bounties in one round", feats[FEAT_BOUNTIES], 3},
        {"Magpie", "Steal five mice in one round", feats[FEAT_STEALS], 5},
        {"Starlight", "Reach wave six in Waves", feats[FEAT_WAVE], 6},
        {"Rainbow", "Score 1000 in a daily run", achievements->daily_best, 1000},
    };
    CHECK(skin_is_earned(skin));
    return rewards[skin - EARNED_SKIN_FIRST];
}

bool reward_is_unlocked(const Achievements *achievements, uint32_t skin) {
    if (!skin_is_earned(skin)) {
        return skin_exists(skin);
    }
    Reward reward = reward_of(achievements, skin);
    return reward.reached >= reward.needed;
}

uint32_t rewards_unlocked(const Achievements *achievements) {
    uint32_t unlocked = 0;
    for (uint32_t i = 0; i < EARNED_SKIN_COUNT; i++) {
        unlocked |= (uint32_t)reward_is_unlocked(achievements, EARNED_SKIN_FIRST + i) << i;
    }
    return unlocked;
}
