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

/* Easy to read out: it has no 0, O, 1 or I. */
extern const char PARTY_CODE_LETTERS[];

void party_code_draw(char code[PARTY_CODE_SIZE]);

/* Takes either letter case, and passes over blanks and hyphens. Gives upper case. */
bool party_code_parse(const char *text, char code[PARTY_CODE_SIZE], Error *error);

/* Takes what invite_parse does, or a server's page as http://HOST:PORT/, and either of them with
   ?party=CODE. The code is empty if there is none. */
bool invite_parse_link(const char *text, Invite *invite, char code[PARTY_CODE_SIZE], Error *error);

/* Reads --party, which is a code or "new", in place of a link's code. Both flags may be NULL. */
bool party_take_flag(const char *flag, const char *room_flag, char code[PARTY_CODE_SIZE],
                     bool *opens, Error *error);
