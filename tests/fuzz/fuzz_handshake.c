/* Packets that nobody sealed, at a server and a client that each wait for the other's hello. */
#include "client/core/client_state.h"
#include "tests/fuzz/rig.h"

enum { TO_CLIENT = CHANNEL_COUNT };

static void ignore(void *context) {
    (void)context;
}

static void ignore_packet(void *context, Channel channel, const uint8_t *packet, size_t size) {
    (void)context, (void)channel, (void)packet, (void)size;
}

static void ignore_close(void *context, PeerId peer) {
    (void)context, (void)peer;
}

static void ignore_reply(void *context, PeerId peer, Channel channel, const uint8_t *packet,
                         size_t size) {
    (void)peer;
    ignore_packet(context, channel, packet, size);
}

static void seed_reply(void *context, PeerId peer, Channel channel, const uint8_t *packet,
                       size_t size) {
    (void)context, (void)peer;
    seed_add_piece(TO_CLIENT + channel, (Bytes){packet, size});
}

static Client *greeting_client(void) {
    Client *client = client_create(&(ClientDef){.link = {NULL, ignore, ignore_packet, ignore},
                                                .identity = key_pair_generate()});
    client_update(client, 0);
    client_link_opened(client, 0);
    return client;
}

static Server *waiting_server(ServerHooks hooks) {
    static ServerSettings settings;
    server_settings_default(&settings);
    Server *server = server_create(
        &(ServerDef){.settings = &settings, .hooks = hooks, .identity = key_pair_generate()});
    server_peer_connected(server, 0, peer_address_from_ipv4(1), 0);
    return server;
}

void fuzz_one(Bytes input) {
    Server *server = waiting_server((ServerHooks){.send = ignore_reply, .close = ignore_close});
    Client *client = greeting_client();
    for (Pieces pieces = {.rest = input}; pieces_next(&pieces);) {
        Channel channel = pieces.tag % CHANNEL_COUNT;
        if (pieces.tag & TO_CLIENT) {
            client_link_received(client, channel, pieces.body.data, pieces.body.size, 0);
        } else {
            server_peer_received(server, 0, channel, pieces.body.data, pieces.body.size, 0);
        }
    }

    /* Without the keys, nobody gets in. */
    CHECK(server_counters(server).joins == 0 && client_state(client) != CLIENT_PLAYING);
    client_destroy(client);
    server_destroy(server);
}

static void seed_exchange(Bytes hello) {
    Server *server = waiting_server((ServerHooks){.send = seed_reply, .close = ignore_close});
    seed_add_piece(CHANNEL_CONTROL, hello);
    seed_add_piece(CHANNEL_STATE, hello);
    server_peer_received(server, 0, CHANNEL_CONTROL, hello.data, hello.size, 0);
    server_shut_down(server, "That was all.");
    server_destroy(server);
    seed_finish();
}

void fuzz_write_seeds(void) {
    Client *client = greeting_client();
    seed_exchange((Bytes){client->connection.hello, client->connection.hello_size});
    seed_exchange((Bytes){client->connection.hello, client->connection.hello_size / 2});
    client_destroy(client);
}
