#include "proto/link/invite.h"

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
