#include "client/app/play/lessons.h"

#include <stdlib.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "client/app/draw/assets.h"

const LessonBook *lesson_book_open(LessonBook *book) {
    if (book->lessons) {
        return book;
    }
    while (LESSON_FILES[book->count].bytes) {
        book->count++;
    }
    book->lessons = memory_new(book->count, sizeof *book->lessons);
    for (uint32_t i = 0; i < book->count; i++) {
        const Asset *file = &LESSON_FILES[i];
        bool read = scenario_parse("lesson", (const char *)file->bytes, (size_t)file->size,
                                   &book->lessons[i], &(Error){0});
        CHECK(read && book->lessons[i].lesson.name[0] != '\0');
    }
    return book;
}

void lesson_book_close(LessonBook *book) {
    for (uint32_t i = 0; i < book->count; i++) {
        scenario_free(&book->lessons[i]);
    }
    free(book->lessons);
    *book = (LessonBook){0};
}

LessonRecord lesson_run_record(const LessonRun *run) {
    const Attempt *attempt = &run->attempt;
    LessonRecord record = {.medal = attempt_medal(attempt, run->def),
                           .amount = attempt->amount,
                           .ticks = attempt->end == ATTEMPT_REACHED_TARGET ? attempt->ticks : 0};
    text_copy(record.name, sizeof record.name, run->def->name);
    return record;
}

void lesson_run_follow(LessonRun *run, const Uplink *link, Profile *profile, Notices *notices) {
    if (lesson_run_has_ended(run)) {
        return;
    }
    run->attempt = memory_uplink_attempt(link);
    if (lesson_run_has_ended(run)) {
        Achievements achievements = profile->achievements;
        LessonRecord record = lesson_run_record(run);
        if (achievements_add_lesson(&achievements, &record)) {
            profile_achieve(notices, profile, &achievements);
        }
    }
}

const Scene *lesson_run_present(LessonRun *run, const Scene *scene) {
    if (!scene) {
        return NULL;
    }
    run->scene = *scene;
    run->scene.round.limit_ticks = run->def->limit_ticks;
    run->scene.round.wave = 0;
    run->scene.results = (SceneResults){0};
    return &run->scene;
}
