/* The server is the ratsnake-server beside this program, as a child process. It is ready once it
   answers a status query, and its key is in its folder by then. */
#include "client/platform/hosting.h"

#include <SDL.h>
#include <arpa/inet.h>
#include <errno.h>
#include <qrencode.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "client/link/query.h"
#include "os/file.h"
#include "os/process.h"
#include "proto/control/words.h"
#include "sim/kinds.h"

#define ASK_INTERVAL MILLISECONDS(100)

enum { WORDS_MAX = 16, WORD_SIZE = PATH_SIZE + 64, REPLAY_MEGABYTES = 256 };

typedef enum HostingState {
    HOSTING_OFF,
    HOSTING_QUEUED, /* behind a server that is stopping */
    HOSTING_STARTING,
    HOSTING_READY,
    HOSTING_FAILED,
} HostingState;

struct Hosting {
    HostingState state;
    HostingDef def;
    char folder[PATH_SIZE];
    ChildProcess *server; /* until it has ended, whatever the state */
    Query *query;         /* while it starts */
    Microseconds asked_at;
    Invite invite;
    HostedPage page; /* its link is empty until the server has named one */
    Error failure;
};

typedef struct CommandLine {
    char text[WORDS_MAX][WORD_SIZE];
    char *list[WORDS_MAX + 1];
    uint32_t count;
} CommandLine;

__attribute__((format(printf, 2, 3))) static void add(CommandLine *words, const char *format, ...) {
    CHECK(words->count < WORDS_MAX);
    char *word = words->text[words->count];
    words->list[words->count++] = word;
    va_list values;
    va_start(values, format);
    vsnprintf(word, WORD_SIZE, format, values);
    va_end(values);
}

static NetAddress bound_address(const HostingDef *def) {
    return (NetAddress){htonl(def->this_computer_only ? INADDR_LOOPBACK : INADDR_ANY), def->port};
}

static void add_arguments(CommandLine *words, const Hosting *hosting) {
    const HostingDef *def = &hosting->def;
    char *folder = SDL_GetBasePath();
    add(words, "%sratsnake-server", folder ? folder : "");
    SDL_free(folder);
    char ip[ADDRESS_TEXT_SIZE];
    add(words, "--bind=%s", net_ip_format(bound_address(def).ip, ip));
    add(words, "--port=%u", def->port);
    add(words, "--data-dir=%s", hosting->folder);
    add(words, "--set=admin.enabled=off");
    add(words, "--set=server.query=on");
    add(words, "--set=server.name=%s", def->name);
    add(words, "--set=server.start=leader");
    add(words, "--set=server.record=on");
    add(words, "--set=server.record_megabytes=%d", REPLAY_MEGABYTES);
    add(words, "--set=rules.mode=%s", mode_name(def->mode));
    add(words, "--set=rules.difficulty=%s", difficulty_name(def->difficulty));
    add(words, "--set=rules.seats=%u", def->seats);
    add(words, "--set=rules.bots=%u", def->snakes);
    add(words, "--set=rules.bot_skill=%s", BOT_SKILL_NAMES[def->bot_skill]);
}

/* Binds the port for a moment. That turns 0 into a number to ask, and keeps another server that
   has the port from being taken for this one. */
static bool choose_port(HostingDef *def, Error *error) {
    NetAddress wanted = bound_address(def);
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(wanted.port), .sin_addr = {wanted.ip}};
    socklen_t size = sizeof address;
    int probe = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    bool is_free = probe >= 0 && bind(probe, (struct sockaddr *)&address, size) == 0 &&
                   getsockname(probe, (struct sockaddr *)&address, &size) == 0;
    if (!is_free) {
        const char *reason = errno == EADDRINUSE ? "the port is already in use" : strerror(errno);
        char text[ADDRESS_TEXT_SIZE];
        error_set(error, "cannot listen on UDP %s: %s", net_address_format(wanted, text), reason);
    }
    close(probe);
    def->port = ntohs(address.sin_port);
    return is_free;
}

static bool start_server(Hosting *hosting, Error *error) {
    if (!storage_place(hosting->def.folder, hosting->folder, error) ||
        !choose_port(&hosting->def, error)) {
        return false;
    }
    CommandLine *arguments = memory_new(1, sizeof *arguments);
    add_arguments(arguments, hosting);
    /* Other users of the machine can read a command line, but not an environment. */
    char password[PASSWORD_SIZE + 32];
    snprintf(password, sizeof password, "RATSNAKE_SERVER_PASSWORD=%s", hosting->def.password);
    hosting->server =
        process_start(&(ChildProcessDef){arguments->list, "RATSNAKE_", password}, error);
    free(arguments);
    if (!hosting->server) {
        return error_prefix(error, "Hosting needs ratsnake-server, installed beside the game. ");
    }
    hosting->page = (HostedPage){0};
    error_set(&hosting->failure, "The server has stopped.");
    return true;
}

static void enter_state(Hosting *hosting, HostingState state) {
    query_destroy(hosting->query);
    hosting->query = state == HOSTING_STARTING ? query_create() : NULL;
    hosting->state = state;
}

static bool make_invite(Hosting *hosting, Error *error) {
    char path[PATH_SIZE];
    uint8_t secret[KEY_SIZE];
    if (!path_join(path, hosting->folder, "server.key", error) ||
        !file_load_or_create_secret(path, secret, sizeof secret, error)) {
        return false;
    }
    KeyPair key = key_pair_from_secret(secret);
    key_fingerprint(&key.public_key, hosting->invite.fingerprint);
    net_ip_format(hosting->def.this_computer_only ? htonl(INADDR_LOOPBACK) : net_local_address(),
                  hosting->invite.host);
    hosting->invite.port = hosting->def.port;
    return true;
}

static void await_answer(Hosting *hosting, Microseconds now) {
    if (query_next(hosting->query, &(QueryAnswer){0})) {
        enter_state(hosting,
                    make_invite(hosting, &hosting->failure) ? HOSTING_READY : HOSTING_FAILED);
    } else if (now - hosting->asked_at >= ASK_INTERVAL) {
        hosting->asked_at = now;
        query_ask(hosting->query, (NetAddress){htonl(INADDR_LOOPBACK), hosting->def.port});
    }
}

/* A line of the log is a time, a level and a message. Players' words come later in a line. */
static const char *link_in(const char *line) {
    static const char SAYS[] = " info play at ";
    const char *after_time = line + strcspn(line, " ");
    return strncmp(after_time, SAYS, strlen(SAYS)) == 0 ? after_time + strlen(SAYS) : NULL;
}

static HostedPage page_at(const char *link) {
    HostedPage page = {0};
    QRcode *code = QRcode_encodeString8bit(link, 0, QR_ECLEVEL_M);
    if (code && code->width <= QR_SIDE_MAX && text_copy(page.link, sizeof page.link, link)) {
        page.qr_side = (uint32_t)code->width;
    }
    for (uint32_t i = 0; i < page.qr_side * page.qr_side; i++) {
        page.qr_rows[i / page.qr_side] |= (uint64_t)(code->data[i] & 1) << i % page.qr_side;
    }
    QRcode_free(code);
    return page;
}

/* A server that cannot go on says why on standard error, as its last words. */
static void watch_server(Hosting *hosting) {
    /* Asked first, so that the last words of a server that has ended are read too. */
    bool running = process_is_running(hosting->server);
    const char *line;
    while ((line = process_read_output_line(hosting->server))) {
        if (hosting->page.qr_side == 0 && link_in(line)) {
            hosting->page = page_at(link_in(line));
        }
    }
    while ((line = process_read_error_line(hosting->server))) {
        words_clean_line(hosting->failure.text, sizeof hosting->failure.text, line);
    }
    if (running) {
        return;
    }
    process_destroy(hosting->server);
    hosting->server = NULL;
    if (hosting->state == HOSTING_STARTING || hosting->state == HOSTING_READY) {
        enter_state(hosting, HOSTING_FAILED);
    }
}

void hosting_update(Hosting *hosting, Microseconds now) {
    if (hosting->server) {
        watch_server(hosting);
    }
    if (hosting->state == HOSTING_QUEUED && !hosting->server) {
        bool started = start_server(hosting, &hosting->failure);
        enter_state(hosting, started ? HOSTING_STARTING : HOSTING_FAILED);
    } else if (hosting->state == HOSTING_STARTING) {
        await_answer(hosting, now);
    }
}

Hosting *hosting_create(void) {
    return memory_new(1, sizeof(Hosting));
}

void hosting_destroy(Hosting *hosting) {
    process_destroy(hosting->server);
    query_destroy(hosting->query);
    free(hosting);
}

void hosting_start(Hosting *hosting, const HostingDef *def) {
    hosting_stop(hosting);
    hosting->def = *def;
    enter_state(hosting, HOSTING_QUEUED);
}

void hosting_stop(Hosting *hosting) {
    if (hosting->server) {
        process_ask_to_stop(hosting->server);
    }
    enter_state(hosting, HOSTING_OFF);
}

const Invite *hosting_invite(const Hosting *hosting) {
    return hosting->state == HOSTING_READY ? &hosting->invite : NULL;
}

const HostedPage *hosting_page(const Hosting *hosting) {
    return hosting->state == HOSTING_READY && hosting->page.qr_side > 0 ? &hosting->page : NULL;
}

const char *hosting_failure(const Hosting *hosting) {
    return hosting->state == HOSTING_FAILED ? hosting->failure.text : NULL;
}
