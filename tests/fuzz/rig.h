/* The real server core and real client cores, joined in memory by a perfect link. */
#pragma once

#include "client/core/client.h"
#include "server/core/server.h"
#include "tests/fuzz/fuzz.h"

enum { RIG_CLIENTS = 4, RIG_VARIANTS = 8 };

#define RIG_TICK (SECONDS(1) / TICKS_PER_SECOND + 1)
#define RIG_ROOM "den"
#define RIG_PASSWORD "cheese"

typedef struct Rig Rig;

typedef struct RigPeer {
    Rig *rig;
    PeerId id;
    Client *client; /* NULL until rig_add_client */
} RigPeer;

typedef struct RigMail RigMail;

struct Rig {
    Server *server;
    RigPeer peers[RIG_CLIENTS];
    Microseconds now;
    RigMail *mail;
    uint32_t mail_count, mail_capacity;

    /* If set, it sees each sealed message that the first client gets, opened. */
    void (*overhear)(Channel channel, Bytes message);
};

/* The variant picks the mode and the limits. Lives and rounds are short, so an input outlasts them.
 */
Rig *rig_create(unsigned variant);
void rig_destroy(Rig *rig);

/* Takes the place of that peer's last client, and gets as far as the def lets it without a tick. */
Client *rig_add_client(Rig *rig, PeerId peer, ClientDef def);

/* Seals any bytes in the client's session, as if it had written them. */
void rig_send_sealed(Rig *rig, PeerId peer, Channel channel, Bytes message);

/* Both ends learn that the link has failed. */
void rig_cut(Rig *rig, PeerId peer);

void rig_run(Rig *rig, uint32_t ticks);
