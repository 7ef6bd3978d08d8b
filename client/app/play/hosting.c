#include "client/app/play/hosting.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "client/app/play/child.h"
#include "proto/control/words.h"

enum { WORDS_MAX = 16, WORD_SIZE = PATH_SIZE + 64, REPLAY_MEGABYTES = 256 };

struct Hosting {
    Child *child;
    bool has_invite, stopped;
    Invite invite;
    Error last_complaint;
};

typedef struct Words {
    char text[WORDS_MAX][WORD_SIZE];
    char *list[WORDS_MAX + 1];
    uint32_t count;
} Words;

__attribute__((format(printf, 2, 3))) static void add(Words *words, const char *format, ...) {
    CHECK(words->count < WORDS_MAX);
    char *word = words->text[words->count];
    words->list[words->count++] = word;
    va_list values;
    va_start(values, format);
    vsnprintf(word, WORD_SIZE, format, values);
    va_end(values);
}

static void add_arguments(Words *words, const HostingDef *def) {
    const PlayerSettings *settings = def->settings;
    char *folder = SDL_GetBasePath();
    add(words, "%sratsnake-server", folder ? folder : "");
    SDL_free(folder);
    add(words, "--bind=%s", settings->host_this_computer_only ? "127.0.0.1" : "0.0.0.0");
    add(words, "--port=%u", settings->host_port);
    add(words, "--data-dir=%s", def->data_folder);
    add(words, "--set=admin.enabled=off");
    add(words, "--set=server.name=%s", def->name);
    add(words, "--set=server.record=on");
    add(words, "--set=server.record_megabytes=%d", REPLAY_MEGABYTES);
    add(words, "--set=rules.mode=%s", mode_name(settings->host_mode));
    add(words, "--set=rules.difficulty=%s", difficulty_name(settings->host_difficulty));
    add(words, "--set=rules.seats=%d", HOST_SEATS);
    add(words, "--set=rules.bots=%u", settings->host_snakes);
}

Hosting *hosting_start(const HostingDef *def, Error *error) {
    Words *arguments = memory_new(1, sizeof *arguments);
    add_arguments(arguments, def);
    /* Other users of the machine can read a command line, but not an environment. */
    char password[PASSWORD_SIZE + 32];
    snprintf(password, sizeof password, "RATSNAKE_SERVER_PASSWORD=%s", def->password);
    Child *child = child_start(&(ChildDef){arguments->list, "RATSNAKE_", password}, error);
    free(arguments);
    if (!child) {
        error_prefix(error, "Hosting needs ratsnake-server, installed beside the game. ");
        return NULL;
    }
    Hosting *hosting = memory_new(1, sizeof *hosting);
    hosting->child = child;
    error_set(&hosting->last_complaint, "The server has stopped.");
    return hosting;
}

void hosting_stop(Hosting *hosting) {
    child_stop(hosting->child);
    free(hosting);
}

static void read_invite(Hosting *hosting, const char *line) {
    static const char MARK[] = "invite ";
    const char *found = strstr(line, MARK);
    if (found && !hosting->has_invite) {
        hosting->has_invite = invite_parse(found + strlen(MARK), &hosting->invite, &(Error){0}) &&
                              hosting->invite.fingerprint[0] != '\0';
    }
}

void hosting_update(Hosting *hosting) {
    /* Asked first, so that the last words of a server that has ended are read too. */
    hosting->stopped = !child_is_running(hosting->child);
    const char *line;
    while ((line = child_read_line(hosting->child, CHILD_OUTPUT))) {
        read_invite(hosting, line);
    }
    while ((line = child_read_line(hosting->child, CHILD_ERRORS))) {
        words_clean_line(hosting->last_complaint.text, sizeof hosting->last_complaint.text, line);
    }
}

const Invite *hosting_invite(const Hosting *hosting) {
    return hosting->has_invite ? &hosting->invite : NULL;
}

const char *hosting_failure(const Hosting *hosting) {
    return hosting->stopped ? hosting->last_complaint.text : NULL;
}
