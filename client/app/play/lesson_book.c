#include "client/app/play/lesson_book.h"

#include <stdlib.h>

#include "base/check.h"
#include "base/memory.h"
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
