#include "proto/link/invite.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/text.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
#define HOST_LETTERS DIGITS ".-_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define BLANKS " \t\r\n\v\f"

static char lower_case(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

bool fingerprint_parse(const char *text, char fingerprint[FINGERPRINT_TEXT_SIZE]) {
    size_t digits = FINGERPRINT_TEXT_SIZE - 1;
    if (strlen(text) != digits || strspn(text, HEX_DIGITS) != digits) {
        return false;
    }
    for (size_t i = 0; i <= digits; i++) {
        fingerprint[i] = lower_case(text[i]);
    }
    return true;
}

static bool parse_fingerprint(const char *text, Invite *invite, Error *error) {
    return fingerprint_parse(text, invite->fingerprint) ||
           error_set(error, "the key after the / should be %d hex digits",
                     FINGERPRINT_TEXT_SIZE - 1);
}

static bool parse_port(const char *text, Invite *invite, Error *error) {
    const char *digits = text + (text[0] == '+');
    unsigned long port = strspn(digits, DIGITS) == strlen(digits) ? strtoul(digits, NULL, 10) : 0;
    if (port < 1 || port > UINT16_MAX) {
        return error_set(error, "as the port, expected a whole number from 1 to %d, not \"%.60s\"",
                         UINT16_MAX, text);
    }
    invite->port = (uint16_t)port;
    return true;
}

static bool parse_host(const char *text, Invite *invite, Error *error) {
    bool valid = text[0] != '\0' && strspn(text, HOST_LETTERS) == strlen(text);
    return (valid && text_copy(invite->host, sizeof invite->host, text)) ||
           error_set(error, "expected HOST, HOST:PORT or an invite");
}

/* Ends the text at the mark and returns what followed, or NULL if there is no mark. */
static char *cut_at(char *text, char mark) {
    char *found = strchr(text, mark);
    if (found == NULL) {
        return NULL;
    }
    *found = '\0';
    return found + 1;
}

static bool parse_parts(char *word, Invite *invite, Error *error) {
    if (strstr(word, "://") != NULL) {
        return error_set(error, "expected HOST, HOST:PORT or an invite, without a scheme");
    }
    const char *fingerprint = cut_at(word, '/');
    const char *port = cut_at(word, ':');
    if (port != NULL && strchr(port, ':') != NULL) {
        return error_set(error, "only IPv4 is supported");
    }
    return parse_host(word, invite, error) && (port == NULL || parse_port(port, invite, error)) &&
           (fingerprint == NULL || parse_fingerprint(fingerprint, invite, error));
}

static bool copy_trimmed(char *word, size_t size, const char *text, Error *error) {
    bool whole = text_copy(word, size, text + strspn(text, BLANKS));
    for (size_t end = strlen(word); end > 0 && strchr(BLANKS, word[end - 1]) != NULL; end--) {
        word[end - 1] = '\0';
    }
    return whole || error_set(error, "it is too long");
}

bool invite_parse(const char *text, Invite *invite, Error *error) {
    *invite = (Invite){.port = DEFAULT_PORT};
    char word[INVITE_TEXT_SIZE];
    bool ok = copy_trimmed(word, sizeof word, text, error) && parse_parts(word, invite, error);
    return ok || error_prefix(error, "\"%.80s\" is not an address: ", text);
}

const char *invite_format(const Invite *invite, char text[INVITE_TEXT_SIZE]) {
    snprintf(text, INVITE_TEXT_SIZE, "%s:%u%s%s", invite->host, invite->port,
             invite->fingerprint[0] != '\0' ? "/" : "", invite->fingerprint);
    return text;
}

const char *invite_format_address(const Invite *invite, char text[INVITE_TEXT_SIZE]) {
    snprintf(text, INVITE_TEXT_SIZE, "%s:%u", invite->host, invite->port);
    return text;
}

const char PARTY_CODE_LETTERS[] = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ";

void party_code_draw(char code[PARTY_CODE_SIZE]) {
    for (size_t i = 0; i + 1 < PARTY_CODE_SIZE; i++) {
        code[i] = PARTY_CODE_LETTERS[randombytes_uniform(sizeof PARTY_CODE_LETTERS - 1)];
    }
    code[PARTY_CODE_SIZE - 1] = '\0';
}

bool party_code_parse(const char *text, char code[PARTY_CODE_SIZE], Error *error) {
    size_t length = 0;
    bool valid = true;
    for (const char *at = text; valid && *(at += strspn(at, BLANKS "-")) != '\0'; at++) {
        char letter = (char)(*at >= 'a' && *at <= 'z' ? *at - 'a' + 'A' : *at);
        valid = length + 1 < PARTY_CODE_SIZE && strchr(PARTY_CODE_LETTERS, letter) != NULL;
        code[length++] = letter;
    }
    valid = valid && length + 1 == PARTY_CODE_SIZE;
    code[valid ? length : 0] = '\0';
    return valid || error_set(error,
                              "\"%.40s\" is not a party's code, which has %d letters and digits, "
                              "and no 0, O, 1 or I",
                              text, PARTY_CODE_SIZE - 1);
}

static bool begins_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* Their case means nothing, and a phone's keyboard begins with a capital. */
static void lower_scheme_and_host(char *url) {
    unsigned slashes = 0;
    for (char *at = url; *at != '\0' && (slashes += *at == '/') < 3; at++) {
        *at = lower_case(*at);
    }
}

static bool split_url(const char *url, SiteParts *parts, Error *error) {
    bool is_secure = begins_with(url, "https://");
    if (!is_secure && !begins_with(url, "http://")) {
        return error_set(error, "a link begins with http:// or https://");
    }
    *parts = (SiteParts){.server.port = is_secure ? 443 : 80, .is_secure = is_secure};
    char authority[SITE_URL_SIZE];
    text_copy(authority, sizeof authority, strchr(url, '/') + 2);
    char *path = authority + strcspn(authority, "/");
    text_copy(parts->path, sizeof parts->path, path);
    *path = '\0';
    parts->has_port = strchr(authority, ':') != NULL;
    size_t host_length = strspn(authority, HOST_LETTERS);
    if (host_length == 0 || host_length != strcspn(authority, ":")) {
        return error_set(error, "a link's host is a name such as example.org, or an IPv4 address");
    }
    return parse_parts(authority, &parts->server, error);
}

/* The path goes into requests as it is, so it has nothing that could end a word or a line. */
static bool tidy_path(char *url, Error *error) {
    char *path = strchr(url, '/') + 2;
    path += strcspn(path, "/");
    size_t length = strlen(path);
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)path[i] <= ' ' || (unsigned char)path[i] > '~' || path[i] == '\\') {
            return error_set(error, "its path has a character that a link cannot have");
        }
    }
    if (ends_with(path, "/play")) {
        path[length - strlen("play")] = '\0';
    } else if (length == 0 || path[length - 1] != '/') {
        memcpy(path + length, "/", sizeof "/");
    }
    return true;
}

bool site_url_parse(const char *text, char url[SITE_URL_SIZE], Error *error) {
    char link[PARTY_LINK_SIZE];
    bool ok = copy_trimmed(link, sizeof link, text, error);
    link[strcspn(link, "?#")] = '\0';
    lower_scheme_and_host(link);

    /* One byte is kept for the last slash. */
    bool fits = strlen(link) < SITE_URL_SIZE - 1 ||
                (strlen(link) < SITE_URL_SIZE && link[strlen(link) - 1] == '/');
    ok = ok && (fits || error_set(error, "it is too long")) &&
         split_url(link, &(SiteParts){0}, error) && tidy_path(link, error);
    text_copy(url, SITE_URL_SIZE, ok ? link : "");
    return ok || error_prefix(error, "\"%.80s\" is not an address: ", text);
}

SiteParts site_url_split(const char *url) {
    SiteParts parts;
    bool was_parsed = split_url(url, &parts, &(Error){0});
    CHECK(was_parsed);
    return parts;
}

static bool parse_party(const char *text, char code[PARTY_CODE_SIZE], bool *opens, Error *error) {
    code[0] = '\0';
    *opens = text_equal_folded(text, "new");
    return *opens || party_code_parse(text, code, error);
}

/* In place, and as a browser does: a percent sign without two hex digits stands for itself. */
static bool unescape(char *text, Error *error) {
    char *out = text;
    for (const char *at = text; *at != '\0'; at++, out++) {
        if (*at == '%' && strspn(at + 1, HEX_DIGITS) >= 2) {
            *out = (char)strtoul((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        } else {
            *out = (char)(*at == '+' ? ' ' : *at);
        }
        if ((unsigned char)*out < ' ') {
            return error_set(error, "a link's values cannot hold control characters");
        }
    }
    *out = '\0';
    return true;
}

static bool take_value(const char *key, char *value, GivenAddress *address, Error *error) {
    if (strcmp(key, "party") == 0) {
        return unescape(value, error) &&
               parse_party(value, address->party, &address->opens_party, error);
    }
    if (strcmp(key, "room") == 0) {
        return unescape(value, error) &&
               (text_copy(address->room, sizeof address->room, value) ||
                error_set(error, "a room's name has at most %zu bytes", sizeof address->room - 1));
    }
    address->spectate |= strcmp(key, "spectate") == 0 && strcmp(value, "1") == 0;
    return true;
}

static bool parse_query(char *query, GivenAddress *address, Error *error) {
    for (char *key = query; key != NULL;) {
        char *next = cut_at(key, '&');
        char *value = cut_at(key, '=');
        if (value != NULL && value[0] != '\0' && !take_value(key, value, address, error)) {
            return false;
        }
        key = next;
    }
    return party_take_flag(NULL, address->room, address->party, &address->opens_party, error);
}

/* HTTPS ends at a proxy, whose port says nothing of the game's. */
static Invite guess_server(const char *url) {
    SiteParts parts = site_url_split(url);
    parts.server.port = parts.has_port && !parts.is_secure ? parts.server.port : DEFAULT_PORT;
    return parts.server;
}

/* People leave the scheme out when they pass a link on. A site is usually behind HTTPS, and one
   with a port usually is not. */
static const char *missing_scheme(const char *link) {
    return strstr(link, "://") != NULL        ? ""
           : link[strcspn(link, ":/")] == ':' ? "http://"
                                              : "https://";
}

/* Any other path might be a mistyped key, which must not pass for a link and so go unchecked. */
static bool looks_like_link(const char *text) {
    return strstr(text, "://") != NULL || ends_with(text, "/") || ends_with(text, "/play");
}

static bool parse_given(const char *text, bool is_link, GivenAddress *address, Error *error) {
    *address = (GivenAddress){0};
    char given[PARTY_LINK_SIZE];
    if (!copy_trimmed(given, sizeof given, text, error)) {
        return error_prefix(error, "\"%.80s\" is not an address: ", text);
    }
    char *query = cut_at(given, '?');
    if (query != NULL) {
        cut_at(query, '#');
    }
    if (!is_link && !looks_like_link(given)) {
        return invite_parse(given, &address->invite, error) && parse_query(query, address, error);
    }
    char link[sizeof "https://" + sizeof given];
    snprintf(link, sizeof link, "%s%s", missing_scheme(given), given);
    if (!site_url_parse(link, address->site.url, error)) {
        return false;
    }
    address->invite = guess_server(address->site.url);
    return parse_query(query, address, error);
}

bool address_parse(const char *text, GivenAddress *address, Error *error) {
    return parse_given(text, false, address, error);
}

bool address_parse_link(const char *text, GivenAddress *address, Error *error) {
    return parse_given(text, true, address, error);
}

const char *series_plan_format(const SeriesPlan *plan, char text[SERIES_PLAN_TEXT_SIZE]) {
    snprintf(text, SERIES_PLAN_TEXT_SIZE, "%u.%u.%u.%u.%u", plan->mode, plan->difficulty,
             plan->bots, plan->bot_skill, plan->rounds);
    return text;
}

bool series_plan_parse(const char *text, SeriesPlan *plan) {
    uint32_t *const numbers[] = {&plan->mode, &plan->difficulty, &plan->bots, &plan->bot_skill,
                                 &plan->rounds};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        size_t digits = strspn(text, DIGITS);
        if (digits < 1 || digits > 3 || text[digits] != (i + 1 < COUNT_OF(numbers) ? '.' : '\0')) {
            return false;
        }
        *numbers[i] = (uint32_t)strtoul(text, NULL, 10);
        text += digits + 1;
    }
    return true;
}

bool party_take_flag(const char *flag, const char *room_flag, char code[PARTY_CODE_SIZE],
                     bool *opens, Error *error) {
    if (flag != NULL && !parse_party(flag, code, opens, error)) {
        return false;
    }
    return room_flag == NULL || room_flag[0] == '\0' || (!*opens && code[0] == '\0') ||
           error_set(error, "a party is a room of its own, so give only one of the two");
}
