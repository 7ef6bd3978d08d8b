/* Where a server is: HOST, HOST:PORT, or an invite, HOST:PORT/FINGERPRINT, which adds its key. */
#pragma once

#include "base/error.h"
#include "proto/secure.h"
#include "proto/wire.h"

enum { HOST_NAME_SIZE = 256, INVITE_TEXT_SIZE = 320, SITE_URL_SIZE = 512 };

typedef struct Invite {
    char host[HOST_NAME_SIZE];
    uint16_t port;
    char fingerprint[FINGERPRINT_TEXT_SIZE]; /* empty for a plain address */
} Invite;

bool invite_parse(const char *text, Invite *invite, Error *error);
const char *invite_format(const Invite *invite, char text[INVITE_TEXT_SIZE]);

/* HOST:PORT, without the key. */
const char *invite_format_address(const Invite *invite, char text[INVITE_TEXT_SIZE]);

/* Takes either letter case, and gives lower case. */
bool fingerprint_parse(const char *text, char fingerprint[FINGERPRINT_TEXT_SIZE]);

/* Easy to read out: it has no 0, O, 1 or I. */
extern const char PARTY_CODE_LETTERS[];

void party_code_draw(char code[PARTY_CODE_SIZE]);

/* Takes either letter case, and passes over blanks and hyphens. Gives upper case. */
bool party_code_parse(const char *text, char code[PARTY_CODE_SIZE], Error *error);

/* A hub, or a server's page. */
typedef struct WebSite {
    char url[SITE_URL_SIZE]; /* empty for none. It ends in a slash, so a route can be appended. */
    bool is_hub;             /* false too until the site has been asked */
} WebSite;

/* What it takes to call a site. */
typedef struct SiteParts {
    Invite server; /* its TCP port */
    bool is_secure, has_port;
    char path[SITE_URL_SIZE];
} SiteParts;

/* Takes only http and https. It leaves out the query and a last `play`, and gives the scheme and
   the host in lower case. */
bool site_url_parse(const char *text, char url[SITE_URL_SIZE], Error *error);

/* Takes what site_url_parse gave. */
SiteParts site_url_split(const char *url);

/* An address as a player gives it. */
typedef struct GivenAddress {
    Invite invite; /* with a site, the server to try if that does not answer */
    WebSite site;
    char party[PARTY_CODE_SIZE]; /* empty if there is none */
    bool opens_party;
    char room[ROOM_NAME_SIZE];
    bool spectate;
} GivenAddress;

/* Takes what invite_parse or site_url_parse does, and either with a query's `party`, `room` and
   `spectate`. A link that ends in / or /play needs no scheme. */
bool address_parse(const char *text, GivenAddress *address, Error *error);

/* The same where only a link will do, so that none needs a scheme. */
bool address_parse_link(const char *text, GivenAddress *address, Error *error);

enum { SERIES_PLAN_TEXT_SIZE = 64 };

/* A party's plan in a link, as its numbers with dots between them. A server bounds them. */
const char *series_plan_format(const SeriesPlan *plan, char text[SERIES_PLAN_TEXT_SIZE]);
bool series_plan_parse(const char *text, SeriesPlan *plan);

/* Reads --party, which is a code or "new", in place of a link's party. Both flags may be NULL. */
bool party_take_flag(const char *flag, const char *room_flag, char code[PARTY_CODE_SIZE],
                     bool *opens, Error *error);
