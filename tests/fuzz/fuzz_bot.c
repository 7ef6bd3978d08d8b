/* The first piece is a --bot argument. The others are what the bot prints, one for each read. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "tests/fuzz/fuzz.h"
#include "tools/bots/answers.h"
#include "tools/bots/command.h"

/* With a backslash before each letter, as a careful script would pass them. */
static char *quote_words(char **words, size_t length) {
    char *text = memory_new(1, 4 * length + 4);
    char *to = text;
    for (char **word = words; *word != NULL; word++) {
        to = stpcpy(to, " ''");
        for (const char *letter = *word; *letter != '\0'; letter++) {
            to = *letter == '\n' ? stpcpy(to, "'\n'") : stpcpy(to, (char[]){'\\', *letter, '\0'});
        }
    }
    return text;
}

static void split(const char *text) {
    Error error;
    free(command_split(text, "/home/somebody", &error));
    char **words = command_split(text, NULL, &error);
    if (words != NULL) {
        char *quoted = quote_words(words, strlen(text));
        char **again = command_split(quoted, NULL, &error);
        size_t i = 0;
        for (; words[i] != NULL; i++) {
            CHECK(again[i] != NULL && strcmp(words[i], again[i]) == 0);
        }
        CHECK(again[i] == NULL);
        free(again);
        free(quoted);
        free(words);
    }
    NamedBots bots = {0};
    if (named_bots_add(&bots, text, &error)) {
        CHECK(!named_bots_add(&bots, text, &error));
    }
    named_bots_free(&bots);
}

/* False once the reader has refused a line. */
static bool print(AnswerReader *reader, Bytes bytes) {
    while (bytes.size > 0) {
        size_t room = ANSWER_SIZE_MAX - reader->size;
        size_t size = bytes.size < room ? bytes.size : room;
        CHECK(size > 0);
        memcpy(reader->bytes + reader->size, bytes.data, size);
        reader->size += size;
        bytes = (Bytes){bytes.data + size, bytes.size - size};
        Angle target;
        Error refusal;
        AnswerStatus status;
        do {
            status = answer_take(reader, &target, &refusal);
        } while (status == ANSWER_TAKEN);
        if (status == ANSWER_REFUSED) {
            check_one_clean_line(refusal.text);
            return false;
        }
    }
    return true;
}

void fuzz_one(Bytes input) {
    AnswerReader *reader = memory_new(1, sizeof *reader);
    bool listening = true, is_first = true;
    for (Pieces pieces = {.rest = input}; pieces_next(&pieces); is_first = false) {
        if (is_first) {
            char *text = bytes_to_text(pieces.body);
            split(text);
            free(text);
        }
        /* The tag repeats a piece, so that a short input can fill the reader. */
        for (unsigned i = 0; i <= pieces.tag && listening && !is_first; i++) {
            listening = print(reader, pieces.body);
        }
    }
    free(reader);
}

void fuzz_write_seeds(void) {
    seed_add_piece(0, bytes_of_text("me=python3 ~/'my bot.py' \"a \\\"b\\\"\" c\\ d \\\n''"));
    seed_add_piece(0, bytes_of_text("{\"target\": 90}\n\r\n{\"tar"));
    seed_add_piece(0, bytes_of_text("get\": -1.5e300, \"note\": [\"\\u00e9\", null]}\r\n"));
    seed_finish();
    seed_add_piece(0, bytes_of_text("rival=trapper:80"));
    seed_add_piece(0, bytes_of_text("{\"target\": \"left\"} \x1b[2J\n"));
    seed_finish();
}
