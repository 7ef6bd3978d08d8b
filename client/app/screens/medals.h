/* How the screens show a lesson's medals and figures. */
#pragma once

#include "client/app/screens/page.h"

const char *medal_label(Medal medal);

/* It has one, two or three stars, so that colour is not all that tells them apart. */
void medal_sketch(Sketch *sketch, Medal medal, Point center, float size, bool won);

/* Such as "25 s" or "6 mice". */
Phrase medal_mark_phrase(const LessonDef *lesson, Medal medal);

/* Such as "12.4 s". Empty if the record has nothing to show. */
Phrase medal_record_phrase(const LessonDef *lesson, LessonRecord record);

/* A row of all three with their marks. Those up to `won` shine. */
void medal_sketch_marks(Sketch *sketch, Rect row, const LessonDef *lesson, Medal won);
