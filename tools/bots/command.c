#include "tools/bots/command.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/memory.h"
#include "base/text.h"
#include "config/value.h"
#include "scenario/reader.h"

typedef struct Splitter {
    const char *from;
    char *to;
} Splitter;

static bool is_blank(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\n';
}

static bool is_line_break(const char *text) {
    return text[0] == '\\' && text[1] == '\n';
}

static void skip_blanks(Splitter *splitter) {
    while (is_blank(*splitter->from) || is_line_break(splitter->from)) {
        splitter->from += is_blank(*splitter->from) ? 1 : 2;
    }
}

/* Within double quotes, a backslash before any other letter stands for itself. */
static bool is_escape(const char *text, char quote) {
    return text[0] == '\\' && text[1] != '\0' &&
           (quote == '\0' || (quote == '"' && strchr("$`\"\\\n", text[1]) != NULL));
}

static bool copy_word(Splitter *splitter, Error *error) {
    char quote = '\0';
    while (*splitter->from != '\0' && (quote != '\0' || !is_blank(*splitter->from))) {
        bool escaped = is_escape(splitter->from, quote);
        splitter->from += escaped;
        char letter = *splitter->from++;
        if (!escaped && letter == quote) {
            quote = '\0';
        } else if (!escaped && quote == '\0' && (letter == '"' || letter == '\'')) {
            quote = letter;
        } else if (!escaped || letter != '\n') {
            *splitter->to++ = letter;
        }
    }
    *splitter->to++ = '\0';
    return quote == '\0' || error_set(error, "the command has a %c that is never closed", quote);
}

char **command_split(const char *text, const char *home, Error *error) {
    size_t length = strlen(text);
    size_t words_max = length / 2 + 1;
    size_t list_size = (words_max + 1) * sizeof(char *);
    size_t homes_size = home != NULL ? words_max * strlen(home) : 0;
    char **words = memory_new(1, list_size + length + 1 + homes_size);
    Splitter splitter = {text, (char *)words + list_size};
    skip_blanks(&splitter);
    for (char **word = words; *splitter.from != '\0'; skip_blanks(&splitter)) {
        *word++ = splitter.to;
        if (home != NULL && strncmp(splitter.from, "~/", 2) == 0) {
            splitter.to = stpcpy(splitter.to, home);
            splitter.from++;
        }
        if (!copy_word(&splitter, error)) {
            free(words);
            return NULL;
        }
    }
    return words;
}

/* Gives what follows a built-in bot's name, which is nothing or a colon, or else NULL. */
static const char *after_kind(const char *word, BotKind *kind) {
    size_t length = strcspn(word, ":");
    for (*kind = 0; *kind < BOT_KIND_COUNT; (*kind)++) {
        const char *name = bot_kind_name(*kind);
        if (strlen(name) == length && strncmp(word, name, length) == 0) {
            return word + length;
        }
    }
    return NULL;
}

bool bot_command_parse(const char *text, BotCommand *command, Error *error) {
    char **words = command_split(text, getenv("HOME"), error);
    if (words == NULL) {
        return false;
    }
    if (words[0] == NULL) {
        free(words);
        return error_set(error, "the command is empty");
    }
    BotKind kind;
    const char *rest = words[1] == NULL ? after_kind(words[0], &kind) : NULL;
    if (rest == NULL) {
        *command = (BotCommand){.words = words};
        return true;
    }
    uint64_t skill = BOT_SKILL_MAX;
    bool parsed = *rest == '\0' || value_parse_whole(rest + 1, 0, BOT_SKILL_MAX, &skill, error) ||
                  error_prefix(error, "the skill of %s: ", bot_kind_name(kind));
    free(words);
    *command = (BotCommand){.kind = kind, .skill = (int32_t)skill};
    return parsed;
}

/* The bytes at the start of the text that could be the name of a scenario's snake. */
static size_t name_length(const char *text) {
    size_t length = 0;
    for (uint32_t count = 0; count < NAME_CHARACTERS_MAX; count++) {
        utf8proc_int32_t character;
        utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)text + length, -1, &character);
        if (size <= 0 || !scenario_allows_in_name(character) ||
            length + (size_t)size >= NAME_SIZE) {
            break;
        }
        length += (size_t)size;
    }
    return length;
}

bool named_bots_add(void *bots, const char *text, Error *error) {
    NamedBots *list = bots;
    size_t length = name_length(text);
    if (length == 0 || text[length] != '=') {
        return error_set(error,
                         "expected NAME=COMMAND, as in me=\"python3 bot.py\"; a name is up to %d "
                         "letters, digits, _ and -",
                         NAME_CHARACTERS_MAX);
    }
    NamedBot bot = {0};
    memcpy(bot.name, text, length);
    for (uint32_t i = 0; i < list->count; i++) {
        if (text_equal_folded(list->items[i].name, bot.name)) {
            return error_set(error, "two bots are called %s", bot.name);
        }
    }
    if (!bot_command_parse(text + length + 1, &bot.command, error)) {
        return error_prefix(error, "%s: ", bot.name);
    }
    list->items = memory_reserve(list->items, &list->capacity, list->count + 1, sizeof bot);
    list->items[list->count++] = bot;
    return true;
}

void named_bots_free(NamedBots *bots) {
    for (uint32_t i = 0; i < bots->count; i++) {
        free(bots->items[i].command.words);
    }
    free(bots->items);
}
