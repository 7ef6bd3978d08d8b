#include "tests/fuzz/rig.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "client/core/client_state.h"

typedef enum MailKind { OPENING, TO_SERVER, TO_CLIENT, CLIENT_CLOSED, SERVER_CLOSED } MailKind;

/* No hook may call back into a core, so everything waits in a queue. */
struct RigMail {
    MailKind kind;
    PeerId peer;
    Channel channel;
    uint8_t *bytes;
    size_t size;
};

static void post(Rig *rig, RigMail mail, const uint8_t *bytes) {
    if (bytes != NULL) {
        mail.bytes = memcpy(memory_new(mail.size, 1), bytes, mail.size);
    }
    rig->mail = memory_reserve(rig->mail, &rig->mail_capacity, rig->mail_count + 1, sizeof mail);
    rig->mail[rig->mail_count++] = mail;
}

static void server_sends(void *rig, PeerId peer, Channel channel, const uint8_t *packet,
                         size_t size) {
    CHECK(size <= (channel == CHANNEL_STATE ? PACKET_MAX : SERVER_CONTROL_MAX));
    post(rig, (RigMail){TO_CLIENT, peer, channel, .size = size}, packet);
}

static void server_closes(void *rig, PeerId peer) {
    post(rig, (RigMail){.kind = SERVER_CLOSED, .peer = peer}, NULL);
}

static void check_notice(void *rig, const Notice *notice) {
    (void)rig;
    const char *texts[] = {notice->room, notice->name, notice->text};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        check_one_clean_line(texts[i]);
    }
}

static uint32_t list_leaders(void *rig, uint32_t edition, Mode mode, LeaderboardEntry *entries) {
    (void)rig;
    CHECK(mode < MODE_COUNT);
    entries[0] = (LeaderboardEntry){.name = "Ada", .best_score = 900, .rounds = edition};
    return 1;
}

static void drop_chunk(void *context, const ReplayChunk *chunk) {
    (void)context, (void)chunk;
}

static void drop_replay(void *context) {
    (void)context;
}

static bool open_replay(void *rig, const char *room, ReplaySink *sink) {
    (void)rig, (void)room;
    *sink = (ReplaySink){NULL, drop_chunk, drop_replay};
    return true;
}

static void client_opens(void *context) {
    const RigPeer *peer = context;
    post(peer->rig, (RigMail){.kind = OPENING, .peer = peer->id}, NULL);
}

static void client_sends(void *context, Channel channel, const uint8_t *packet, size_t size) {
    const RigPeer *peer = context;
    post(peer->rig, (RigMail){TO_SERVER, peer->id, channel, .size = size}, packet);
}

static void client_closes(void *context) {
    const RigPeer *peer = context;
    post(peer->rig, (RigMail){.kind = CLIENT_CLOSED, .peer = peer->id}, NULL);
}

static void overhear(const Rig *rig, const RigMail *mail) {
    Secure copy = rig->peers[0].client->connection.secure;
    uint8_t message[SERVER_CONTROL_MAX];
    size_t size;
    if (secure_open(&copy, mail->channel, mail->bytes, mail->size, message, &size) == OPENING_OK) {
        rig->overhear(mail->channel, (Bytes){message, size});
    }
}

static void deliver(Rig *rig, RigMail mail) {
    Client *client = rig->peers[mail.peer].client;
    switch (mail.kind) {
    case OPENING:
        server_peer_connected(rig->server, mail.peer, peer_address_from_ipv4(1 + mail.peer / 2),
                              rig->now);
        client_link_opened(client, rig->now);
        break;
    case TO_SERVER:
        server_peer_received(rig->server, mail.peer, mail.channel, mail.bytes, mail.size, rig->now);
        break;
    case TO_CLIENT:
        if (rig->overhear != NULL && mail.peer == 0) {
            overhear(rig, &mail);
        }
        client_link_received(client, mail.channel, mail.bytes, mail.size, rig->now);
        break;
    case CLIENT_CLOSED:
        server_peer_lost(rig->server, mail.peer, rig->now);
        break;
    case SERVER_CLOSED:
        client_link_lost(client, NULL, rig->now);
        break;
    }
    free(mail.bytes);
}

static void deliver_all(Rig *rig) {
    for (uint32_t i = 0; i < rig->mail_count; i++) {
        deliver(rig, rig->mail[i]);
    }
    rig->mail_count = 0;
}

static void choose_settings(ServerSettings *settings, unsigned variant) {
    bool tight = variant % RIG_VARIANTS >= RIG_VARIANTS / 2;
    server_settings_default(settings);
    settings->max_players = tight ? 3 : RIG_CLIENTS;
    settings->max_per_address = tight;
    settings->idle_seconds = tight;
    settings->terms.record = tight;
    settings->results_seconds = 1;
    settings->rules.mode = (int32_t)(variant % MODE_COUNT);
    settings->rules.seats = tight ? 1 : 3;
    settings->rules.bots = tight ? 0 : 2;
    settings->rules.round_seconds = 2;
    settings->rules.hunger_seconds = FIXED_MILLI(1200);
    settings->rules.respawn_seconds = FIXED_MILLI(200);
    settings->rules.max_length = FIXED(600);

    RoomSettings *room = &settings->rooms[settings->room_count++];
    text_copy(room->name, sizeof room->name, RIG_ROOM);
    text_copy(room->password, sizeof room->password, RIG_PASSWORD);
    room->rules = settings->rules;
    room->terms = settings->terms;
    room->terms.start = variant % 2 == 0 ? START_NOW : START_READY;
    settings->terms.rotation = (Rotation){{MODE_HUNT, MODE_WAVES}, variant % 3};
    settings->max_parties = tight ? 1 : 3;
}

/* The first peer moderates, and some others are muted. */
static Rights find_rights(void *context, const PublicKey *identity, PeerAddress address) {
    (void)context, (void)address;
    static KeyPair first;
    if (first.public_key.bytes[0] == 0) {
        first = key_pair_from_secret((uint8_t[KEY_SIZE]){0});
    }
    bool moderates = memcmp(identity, &first.public_key, KEY_SIZE) == 0;
    return (Rights){moderates ? ROLE_MODERATOR : ROLE_NONE, !moderates && identity->bytes[0] % 2,
                    90};
}

static bool take_sanction(void *context, const Sanction *sanction) {
    (void)context;
    return sanction->seconds != 1;
}

Rig *rig_create(unsigned variant) {
    static ServerSettings settings;
    choose_settings(&settings, variant);
    Rig *rig = memory_new(1, sizeof *rig);
    ServerDef def = {.settings = &settings,
                     .hooks = {rig, server_sends, server_closes, check_notice,
                               .find_rights = find_rights, .sanction = take_sanction,
                               .leaderboard = list_leaders, .open_replay = open_replay},
                     .identity = key_pair_generate(),
                     .seed = variant,
                     .first_tick = UINT32_MAX - 10};
    rig->server = server_create(&def);
    return rig;
}

void rig_destroy(Rig *rig) {
    server_shut_down(rig->server, "That was all.");
    deliver_all(rig);
    server_destroy(rig->server);
    for (PeerId peer = 0; peer < RIG_CLIENTS; peer++) {
        client_destroy(rig->peers[peer].client);
    }
    free(rig->mail);
    free(rig);
}

Client *rig_add_client(Rig *rig, PeerId peer, ClientDef def) {
    server_peer_lost(rig->server, peer, rig->now);
    deliver_all(rig);
    client_destroy(rig->peers[peer].client);
    def.link = (ClientLink){&rig->peers[peer], client_opens, client_sends, client_closes};
    def.identity = key_pair_from_secret((uint8_t[KEY_SIZE]){[1] = (uint8_t)(peer % 3)});
    rig->peers[peer] = (RigPeer){rig, peer, client_create(&def)};
    client_update(rig->peers[peer].client, rig->now);
    deliver_all(rig);
    return rig->peers[peer].client;
}

void rig_send_sealed(Rig *rig, PeerId peer, Channel channel, Bytes message) {
    Client *client = rig->peers[peer].client;
    if (client != NULL && message.size + SEAL_OVERHEAD <= CLIENT_PACKET_MAX) {
        connection_send(&client->connection, channel, message.data, message.size);
        deliver_all(rig);
    }
}

void rig_cut(Rig *rig, PeerId peer) {
    if (rig->peers[peer].client != NULL) {
        client_closes(&rig->peers[peer]);
        server_closes(rig, peer);
        deliver_all(rig);
    }
}

void rig_run(Rig *rig, uint32_t ticks) {
    for (uint32_t tick = 0; tick < ticks; tick++) {
        rig->now += RIG_TICK;
        for (PeerId peer = 0; peer < RIG_CLIENTS; peer++) {
            if (rig->peers[peer].client != NULL) {
                client_update(rig->peers[peer].client, rig->now);
            }
        }
        deliver_all(rig);
        server_tick(rig->server, rig->now);
        deliver_all(rig);
    }
}
