#include <string.h>

#include "base/check.h"
#include "config/value.h"
#include "server/host/log.h"
#include "server/host/settings/config.h"

#define FIELD(field) OPTION_FIELD(HostConfig, field)

static const char *const START_NAMES[] = {"now", "ready", "operator", "leader", NULL};
static const char *const SIGTERM_NAMES[] = {"stop", "drain", NULL};

/* The rows that both programs have. */
/* clang-format off */
#define ADMIN_OPTIONS(port) \
    {"admin", "enabled", OPTION_BOOL, FIELD(admin_enabled), "on", \
     .help = "Serve health, metrics and the admin routes over HTTP"}, \
    {"admin", "bind", OPTION_TEXT, FIELD(admin_bind), "127.0.0.1", \
     .help = "The IPv4 address to serve them on"}, \
    {"admin", "port", OPTION_WHOLE, FIELD(admin_port), port, .max = UINT16_MAX, \
     .help = "The TCP port; 0 picks a free one"}, \
    {"admin", "token", OPTION_TEXT, FIELD(admin_token), .secret = true, \
     .help = "The bearer token; if empty, one is made in the data directory"}, \
    {"admin", "token_file", OPTION_TEXT, FIELD(admin_token_file), \
     .help = "A file that holds the token"}

#define RETENTION_OPTIONS(section) \
    {section, "result_days", OPTION_WHOLE, FIELD(result_days), "90", .max = 36500, \
     .help = "Older rounds are deleted, but not from the leaderboard; 0 for never"}, \
    {section, "seen_days", OPTION_WHOLE, FIELD(seen_days), "30", .max = 3650, \
     .help = "How long a visitor's name and address are kept for ctl seen; 0 keeps none"}
#define PROXY_OPTIONS \
    {"web", "public_url", OPTION_TEXT, FIELD(public_url), \
     .help = "The page's address behind a proxy, such as https://example.org/snakes/"}, \
    {"web", "trusted_proxies", OPTION_TEXT, FIELD(trusted_proxies), \
     .help = "Addresses or ranges whose X-Forwarded-For is believed, set apart by commas"}

#define LOG_OPTIONS \
    {"log", "format", OPTION_CHOICE, FIELD(log_format), "text", .choices = LOG_FORMAT_NAMES, \
     .help = "text, or json for one object a line"}, \
    {"log", "level", OPTION_CHOICE, FIELD(log_level), "info", .choices = LOG_LEVEL_NAMES, \
     .help = "The least that is logged: info, warning or error"}
/* clang-format on */

/* A row with no initial value keeps the server core's default. */
static const Option SERVER_OPTIONS[] = {
    {"server", "name", OPTION_TEXT, FIELD(game.name), .help = "The name that players see"},
    {"server", "motd", OPTION_TEXT, FIELD(game.motd), .help = "A line that greets each newcomer"},
    {"server", "bind", OPTION_TEXT, FIELD(bind), "0.0.0.0",
     .help = "The IPv4 address to listen on"},
    {"server", "port", OPTION_WHOLE, FIELD(port), "7287", .max = UINT16_MAX,
     .help = "The UDP port, and the TCP port of the page; 0 picks a free one"},
    {"server", "public_address", OPTION_TEXT, FIELD(public_address),
     .help = "HOST or HOST:PORT where players reach the server, if that is not its own address"},
    {"server", "max_players", OPTION_WHOLE, FIELD(game.max_players), .min = 1,
     .max = SERVER_PLAYERS_MAX, .help = "The most people at once, spectators included"},
    {"server", "max_per_address", OPTION_WHOLE, FIELD(game.max_per_address),
     .max = SERVER_PLAYERS_MAX,
     .help = "The most people from one address; 0 lifts every per-address limit"},
    {"server", "reserved_seats", OPTION_WHOLE, FIELD(game.reserved_seats),
     .max = SERVER_PLAYERS_MAX,
     .help = "How many of max_players are kept for members and moderators"},
    {"server", "max_parties", OPTION_WHOLE, FIELD(game.max_parties), .max = SERVER_PLAYERS_MAX,
     .help = "The most private rooms that players may have open; 0 for none"},
    {"server", "whitelist", OPTION_BOOL, FIELD(game.whitelist),
     .help = "Admit only members and moderators; see ctl role"},
    {"server", "password", OPTION_TEXT, FIELD(game.password), .secret = true,
     .help = "Needed to join, if it is set"},
    {"server", "password_file", OPTION_TEXT, FIELD(password_file),
     .help = "A file that holds the password"},
    {"server", "data_dir", OPTION_TEXT, FIELD(data_dir),
     .help = "Where the key, the database and replays are kept"},
    {"server", "key_file", OPTION_TEXT, FIELD(key_file),
     .help = "The server's secret key, if it is not server.key in the data directory"},
    {"server", "record", OPTION_BOOL, FIELD(game.terms.record),
     .help = "Write each round to replays/ in the data directory"},
    {"server", "record_megabytes", OPTION_WHOLE, FIELD(record_megabytes), "1024", .min = 1,
     .max = 1 << 24, .help = "Past this much, the oldest replays are deleted"},
    RETENTION_OPTIONS("server"),
    {"server", "rotation", OPTION_TEXT, FIELD(rotation),
     .help = "The modes that quick play votes between after each round, set apart by commas"},
    {"server", "start", OPTION_CHOICE, FIELD(game.terms.start), .choices = START_NAMES,
     .help = "What a round of quick play waits for: now, ready, operator or leader"},
    {"server", "chat", OPTION_BOOL, FIELD(game.terms.chat), .help = "Let players chat"},
    {"server", "query", OPTION_BOOL, FIELD(query), "on",
     .help = "Answer A2S status queries and LAN searches"},
    {"server", "idle_seconds", OPTION_WHOLE, FIELD(game.idle_seconds), .max = DAY_SECONDS,
     .help = "A player who does not steer for this long spectates; 0 for never"},
    {"server", "results_seconds", OPTION_WHOLE, FIELD(game.results_seconds), .max = 600,
     .help = "The pause between rounds"},
    {"server", "drain_seconds", OPTION_WHOLE, FIELD(game.drain_seconds), .max = DAY_SECONDS,
     .help = "The longest that a drain waits for rounds to end"},
    {"server", "on_sigterm", OPTION_CHOICE, FIELD(on_sigterm), "stop", .choices = SIGTERM_NAMES,
     .help = "stop, or drain; a second SIGTERM always stops"},
    {"server", "claim_seconds", OPTION_WHOLE, FIELD(claim_seconds), "60", .min = 1,
     .max = DAY_SECONDS,
     .help = "Under Agones, how long a place that an allocation has promised is held"},

    ADMIN_OPTIONS("7288"),

    {"web", "enabled", OPTION_BOOL, FIELD(web_enabled), "on",
     .help = "Serve the game to browsers, if the page was built in"},
    {"web", "bind", OPTION_TEXT, FIELD(web_bind),
     .help = "The IPv4 or IPv6 address to serve it on; that of [server] unless it is set"},
    {"web", "port", OPTION_WHOLE, FIELD(web_port), .max = UINT16_MAX,
     .help = "The TCP port; the number of [server] unless it is set; 0 picks a free one"},
    PROXY_OPTIONS,

    {"hub", "url", OPTION_TEXT, FIELD(hub_url),
     .help = "The hub to report to, such as https://example.org/"},
    {"hub", "token", OPTION_TEXT, FIELD(hub_token), .secret = true,
     .help = "The hub's token, which makes this server a member; without one it is a guest"},
    {"hub", "token_file", OPTION_TEXT, FIELD(hub_token_file),
     .help = "A file that holds the token"},
    {"hub", "region", OPTION_TEXT, FIELD(region), .help = "Where this server is, such as eu"},

    LOG_OPTIONS,
};

static const Option HUB_OPTIONS[] = {
    {"hub", "name", OPTION_TEXT, FIELD(game.name), "Ratsnake hub",
     .help = "The community's name, which players see"},
    {"hub", "data_dir", OPTION_TEXT, FIELD(data_dir),
     .help = "Where the token and the database are kept"},
    {"hub", "token", OPTION_TEXT, FIELD(hub_token), .secret = true,
     .help = "What member servers have to know; if empty, one is made in the data directory"},
    {"hub", "token_file", OPTION_TEXT, FIELD(hub_token_file),
     .help = "A file that holds the token"},
    {"hub", "open", OPTION_BOOL, FIELD(hub_is_open),
     .help = "List other people's servers too, as guests"},
    {"hub", "max_per_address", OPTION_WHOLE, FIELD(game.max_per_address), .max = SERVER_PLAYERS_MAX,
     .help = "The most seats promised to one address; 0 lifts every per-address limit on players"},
    RETENTION_OPTIONS("hub"),
    {"hub", "agones_fleet", OPTION_TEXT, FIELD(agones_fleet),
     .help = "The Agones fleet to allocate from when places run short"},
    {"hub", "agones_account", OPTION_TEXT, FIELD(agones_account),
     "/var/run/secrets/kubernetes.io/serviceaccount",
     .help = "The folder of the service account that allocates: token, ca.crt and namespace"},

    {"web", "enabled", OPTION_BOOL, FIELD(web_enabled), "on",
     .help = "Serve the game to browsers, if the page was built in"},
    {"web", "bind", OPTION_TEXT, FIELD(web_bind), "0.0.0.0",
     .help = "The IPv4 or IPv6 address to listen on"},
    {"web", "port", OPTION_WHOLE, FIELD(port), "7289", .max = UINT16_MAX,
     .help = "The TCP port; 0 picks a free one"},
    PROXY_OPTIONS,
    ADMIN_OPTIONS("7290"),
    LOG_OPTIONS,
};

static const Option ROOM_OPTIONS[] = {
    {"room", "start", OPTION_CHOICE, OPTION_FIELD(RoomTerms, start), .choices = START_NAMES},
    {"room", "ranked", OPTION_BOOL, OPTION_FIELD(RoomTerms, ranked)},
    {"room", "spectators", OPTION_BOOL, OPTION_FIELD(RoomTerms, spectators)},
    {"room", "chat", OPTION_BOOL, OPTION_FIELD(RoomTerms, chat)},
    {"room", "record", OPTION_BOOL, OPTION_FIELD(RoomTerms, record)},
};

static const char *const FIXED_KEYS[][2] = {
    {"server", "bind"},
    {"server", "port"},
    {"server", "public_address"},
    {"server", "data_dir"},
    {"server", "key_file"},
    {"server", "record_megabytes"},
    {"admin", "enabled"},
    {"admin", "bind"},
    {"admin", "port"},
    {"web", "enabled"},
    {"web", "bind"},
    {"web", "port"},
    {"hub", "url"},
    {"hub", "data_dir"},
    {"hub", "agones_fleet"},
    {"hub", "agones_account"},
};

OptionTable config_options(Program program) {
    return program == PROGRAM_HUB ? (OptionTable){HUB_OPTIONS, COUNT_OF(HUB_OPTIONS)}
                                  : (OptionTable){SERVER_OPTIONS, COUNT_OF(SERVER_OPTIONS)};
}

OptionTable config_room_options(void) {
    return (OptionTable){ROOM_OPTIONS, COUNT_OF(ROOM_OPTIONS)};
}

bool rotation_parse(const char *text, Rotation *rotation, Error *error) {
    static const char SEPARATORS[] = ", \t";
    bool is_listed[MODE_COUNT] = {false};
    *rotation = (Rotation){0};
    for (int length; *(text += strspn(text, SEPARATORS)) != '\0'; text += length) {
        char word[ROTATION_TEXT_SIZE];
        uint32_t mode;
        length = (int)strcspn(text, SEPARATORS);
        snprintf(word, sizeof word, "%.*s", length, text);
        if (!value_parse_choice(word, MODE_NAMES, &mode, error)) {
            return false;
        }
        if (is_listed[mode]) {
            return error_set(error, "%s is there twice", mode_name(mode));
        }
        is_listed[mode] = true;
        rotation->modes[rotation->count++] = mode;
    }
    return true;
}

const char *rotation_format(const Rotation *rotation, char text[ROTATION_TEXT_SIZE]) {
    text[0] = '\0';
    for (uint32_t i = 0; i < rotation->count; i++) {
        size_t length = strlen(text);
        snprintf(text + length, ROTATION_TEXT_SIZE - length, "%s%s", i > 0 ? ", " : "",
                 mode_name(rotation->modes[i]));
    }
    return text;
}

void config_keep_fixed(HostConfig *fresh, const HostConfig *running,
                       void (*kept)(const Option *option)) {
    /* What merely follows [server] is no second change to tell of. */
    if (!fresh->web_port_chosen && !running->web_port_chosen) {
        fresh->web_port = running->web_port;
    }
    if (strcmp(fresh->web_bind, fresh->bind) == 0 &&
        strcmp(running->web_bind, running->bind) == 0) {
        memcpy(fresh->web_bind, running->web_bind, sizeof fresh->web_bind);
    }
    for (size_t i = 0; i < COUNT_OF(FIXED_KEYS); i++) {
        const Option *option =
            options_find(config_options(fresh->program), FIXED_KEYS[i][0], FIXED_KEYS[i][1]);
        if (option == NULL) {
            continue;
        }
        char old_text[OPTION_TEXT_SIZE];
        char new_text[OPTION_TEXT_SIZE];
        const char *old = option_format(option, running, old_text);
        if (strcmp(old, option_format(option, fresh, new_text)) != 0) {
            Error error;
            CHECK(option_set(option, fresh, old, &error));
            kept(option);
        }
    }
}

static NetAddress address_of(const char *checked_ip, uint32_t port) {
    NetAddress address = {.port = (uint16_t)port};
    CHECK(net_ip_parse(checked_ip, &address.ip));
    return address;
}

NetAddress config_game_address(const HostConfig *config) {
    return address_of(config->bind, config->port);
}

NetAddress config_admin_address(const HostConfig *config) {
    return address_of(config->admin_bind, config->admin_port);
}

PeerAddress config_web_address(const HostConfig *config) {
    PeerAddress address = {0};
    if (strcmp(config->web_bind, "0.0.0.0") != 0) {
        peer_address_parse(config->web_bind, &address);
    }
    return address;
}

AddressRanges config_trusted_proxies(const HostConfig *config) {
    AddressRanges proxies;
    CHECK(address_ranges_parse(config->trusted_proxies, &proxies, &(Error){0}));
    return proxies;
}

int64_t config_rounds_since(const HostConfig *config, int64_t now) {
    return config->result_days > 0 ? now - (int64_t)config->result_days * DAY_SECONDS : 0;
}

int64_t config_visits_since(const HostConfig *config, int64_t now) {
    return config->seen_days > 0 ? now - (int64_t)config->seen_days * DAY_SECONDS : INT64_MAX;
}
