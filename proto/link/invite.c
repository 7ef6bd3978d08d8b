#include "proto/link/invite.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define DIGITS "0123456789"
#define BLANKS " \t\r\n\v\f"

bool fingerprint_parse(const char *text, char fingerprint[FINGERPRINT_TEXT_SIZE]) {
    size_t digits = FINGERPRINT_TEXT_SIZE - 1;
    if (strlen(text) != digits || strspn(text, DIGITS "abcdefABCDEF") != digits) {
        return false;
    }
    for (size_t i = 0; i <= digits; i++) {
        fingerprint[i] = (char)(text[i] >= 'A' && text[i] <= 'F' ? text[i] - 'A' + 'a' : text[i]);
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
    static const char allowed[] = DIGITS ".-_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    bool valid = text[0] != '\0' && strspn(text, allowed) == strlen(text);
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

bool invite_parse(const char *text, Invite *invite, Error *error) {
    *invite = (Invite){.port = DEFAULT_PORT};
    char word[INVITE_TEXT_SIZE];
    bool whole = text_copy(word, sizeof word, text + strspn(text, BLANKS));
    for (size_t end = strlen(word); end > 0 && strchr(BLANKS, word[end - 1]) != NULL; end--) {
        word[end - 1] = '\0';
    }
    bool ok = whole ? parse_parts(word, invite, error) : error_set(error, "it is too long");
    return ok || error_prefix(error, "\"%.80s\" is not an address: ", text);
}

const char *invite_format(const Invite *invite, char text[INVITE_TEXT_SIZE]) {
    snprintf(text, INVITE_TEXT_SIZE, "%s:%u%s%s", invite->host, invite->port,
             invite->fingerprint[0] != '\0' ? "/" : "", invite->fingerprint);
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

static bool find_party(char *query, char code[PARTY_CODE_SIZE], Error *error) {
    static const char KEY[] = "party=";
    code[0] = '\0';
    for (char *pair = query; pair != NULL;) {
        char *next = cut_at(pair, '&');
        if (strncmp(pair, KEY, strlen(KEY)) == 0) {
            return party_code_parse(pair + strlen(KEY), code, error);
        }
        pair = next;
    }
    return true;
}

bool invite_parse_link(const char *text, Invite *invite, char code[PARTY_CODE_SIZE], Error *error) {
    char link[PARTY_LINK_SIZE];
    if (!text_copy(link, sizeof link, text + strspn(text, BLANKS))) {
        return error_set(error, "\"%.80s\" is not an address: it is too long", text);
    }
    char *query = cut_at(link, '?');
    char *place = link;
    bool is_secure = strncmp(link, "https://", 8) == 0;
    if (is_secure || strncmp(link, "http://", 7) == 0) {
        place = strchr(link, '/') + 2;
        /* HTTPS ends at a proxy, whose port says nothing of the game's. */
        place[strcspn(place, is_secure ? ":/" : "/")] = '\0';
    }
    return invite_parse(place, invite, error) && find_party(query, code, error);
}

bool party_take_flag(const char *flag, const char *room_flag, char code[PARTY_CODE_SIZE],
                     bool *opens, Error *error) {
    *opens = flag != NULL && text_equal_folded(flag, "new");
    if (*opens) {
        code[0] = '\0';
    } else if (flag != NULL && !party_code_parse(flag, code, error)) {
        return false;
    }
    return room_flag == NULL || room_flag[0] == '\0' || (!*opens && code[0] == '\0') ||
           error_set(error, "a party is a room of its own, so give only one of the two");
}
