/* A server for the player's friends, one at a time. It starts and stops in the background. */
#pragma once

#include "client/platform/storage.h"
#include "proto/io/address.h"

typedef struct Hosting Hosting;

typedef struct HostingDef {
    char name[SERVER_NAME_SIZE];
    char password[PASSWORD_SIZE];
    uint32_t mode, difficulty, seats;
    uint32_t bot_skill;
    uint32_t snakes; /* bots fill up to this many */
    uint16_t port;   /* 0 for any that is free */
    bool this_computer_only;
    StoredFile folder; /* for its key, its leaderboard and its replays; the name is a constant */
} HostingDef;

Hosting *hosting_create(void);

/* For the program's exit: it waits for the server to finish its replays. */
void hosting_destroy(Hosting *hosting);

/* If the last server is still stopping, the new one starts after it. */
void hosting_start(Hosting *hosting, const HostingDef *def);
void hosting_stop(Hosting *hosting);

/* Call it every frame. */
void hosting_update(Hosting *hosting, Microseconds now);

/* What to give to friends, or NULL unless a server has been started and is ready. */
const Invite *hosting_invite(const Hosting *hosting);

enum { HOSTED_LINK_SIZE = 128, QR_SIDE_MAX = 64 };

typedef struct HostedPage {
    char link[HOSTED_LINK_SIZE];
    uint32_t qr_side;              /* of the link's QR code, in modules */
    uint64_t qr_rows[QR_SIDE_MAX]; /* a set bit is dark, and the lowest is on the left */
} HostedPage;

/* Where a browser joins, or NULL unless the server is ready and serves a page. */
const HostedPage *hosting_page(const Hosting *hosting);

/* Why the server that was started has ended or never began, or NULL. */
const char *hosting_failure(const Hosting *hosting);
