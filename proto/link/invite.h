/* Where a server is: HOST, HOST:PORT, or an invite, HOST:PORT/FINGERPRINT, which adds its key. */
#pragma once

#include "base/error.h"
#include "proto/secure.h"

enum { HOST_NAME_SIZE = 256, INVITE_TEXT_SIZE = 320 };

typedef struct Invite {
    char host[HOST_NAME_SIZE];
    uint16_t port;
    char fingerprint[FINGERPRINT_TEXT_SIZE]; /* empty for a plain address */
} Invite;

bool invite_parse(const char *text, Invite *invite, Error *error);
const char *invite_format(const Invite *invite, char text[INVITE_TEXT_SIZE]);

/* Takes either letter case, and gives lower case. */
bool fingerprint_parse(const char *text, char fingerprint[FINGERPRINT_TEXT_SIZE]);
