/* Turns the bytes that a bot prints into targets, one for each line. It has no I/O. */
#pragma once

#include "base/angle.h"
#include "base/error.h"

enum { ANSWER_SIZE_MAX = 16384, ANSWER_QUOTE_SIZE = 68 };

/* All zero is a valid start. The owner appends to `bytes`, and raises `size`. */
typedef struct AnswerReader {
    char bytes[ANSWER_SIZE_MAX];
    size_t size;
} AnswerReader;

typedef enum AnswerStatus {
    ANSWER_INCOMPLETE, /* there is then room for more bytes */
    ANSWER_TAKEN,
    ANSWER_REFUSED,
} AnswerStatus;

/* Takes the first line that is not blank. A refusal reads on from the bot's name. */
AnswerStatus answer_take(AnswerReader *reader, Angle *target, Error *refusal);

/* The start of that line, safe to show on a terminal. It is empty if there are only blanks. */
const char *answer_quote(const AnswerReader *reader, char quote[ANSWER_QUOTE_SIZE]);
