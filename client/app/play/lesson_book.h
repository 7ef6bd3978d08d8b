/* The lessons that are built into the game, in the order in which they are offered. */
#pragma once

#include "scenario/reader.h"

/* All zero is one that has not been read yet. */
typedef struct LessonBook {
    Scenario *lessons;
    uint32_t count;
} LessonBook;

/* Reads them the first time. */
const LessonBook *lesson_book_open(LessonBook *book);
void lesson_book_close(LessonBook *book);
