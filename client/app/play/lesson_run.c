#include "client/app/play/lesson_run.h"

#include "base/text.h"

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
