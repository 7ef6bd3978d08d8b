#include "tests/app/den.h"

#include <arpa/inet.h>

#include "client/link/enet_uplink.h"

Server *server;
Listener *listener;
ServerSettings settings;
Invite invite;
Uplink *friend;
uint32_t leaderboards_asked;
Identity moderator;
uint8_t server_key;
const char *hub_url;
char last_ticket[TICKET_SIZE_MAX];
static Microseconds friend_ran_at;

static void on_connected(void *context, uint32_t peer, NetAddress address, Microseconds now) {
    (void)context, (void)now;
    server_peer_connected(server, peer, peer_address_from_ipv4(address.ip), rig_now);
}

static void on_received(void *context, uint32_t peer, Channel channel, const uint8_t *packet,
                        size_t size, Microseconds now) {
    (void)context, (void)now;
    server_peer_received(server, peer, channel, packet, size, rig_now);
}

static void on_lost(void *context, uint32_t peer, Microseconds now) {
    (void)context, (void)now;
    server_peer_lost(server, peer, rig_now);
}

static void answer(void *context, A2sKind question, A2sPacket *packet) {
    (void)context, (void)question;
    a2s_write_info(packet, &(ServerInfo){.name = "The\nDen", .players = 3, .max_players = 16});
}

static void send_to_peer(void *context, PeerId peer, Channel channel, const uint8_t *packet,
                         size_t size) {
    listener_send(context, peer, channel, packet, size);
}

static void close_peer(void *context, PeerId peer) {
    listener_close(context, peer);
}

static uint32_t leaderboard(void *context, uint32_t edition, Mode mode, LeaderboardEntry *entries) {
    (void)context;
    leaderboards_asked++;
    entries[0] = (LeaderboardEntry){
        .name = "Bo", .best_score = 450 * edition, .best_wave = mode == MODE_WAVES ? 7 : 0};
    return 1;
}

static Rights find_rights(void *context, const PublicKey *identity, PeerAddress address) {
    (void)context, (void)address;
    return (Rights){.role = memcmp(identity, &moderator, KEY_SIZE) ? ROLE_NONE : ROLE_MODERATOR};
}

static bool take_sanction(void *context, const Sanction *sanction) {
    (void)context, (void)sanction;
    return true;
}

static const char *hub_link(void *context) {
    (void)context;
    return hub_url;
}

static bool spend_ticket(void *context, const char *ticket, const char *party) {
    (void)context, (void)party;
    return text_copy(last_ticket, sizeof last_ticket, ticket);
}

void restart_server(void) {
    server_destroy(server);
    server = server_create(
        &(ServerDef){.settings = &settings,
                     .hooks = {listener, send_to_peer, close_peer, .find_rights = find_rights,
                               .sanction = take_sanction, .leaderboard = leaderboard,
                               .hub_link = hub_link, .spend_ticket = spend_ticket},
                     .identity = key_pair_from_secret((uint8_t[KEY_SIZE]){1, 2, 3, server_key}),
                     .seed = 1});
}

void run_server(void) {
    listener_service(listener);
    server_tick(server, rig_now);
    listener_flush(listener);
    if (friend) {
        uplink_advance(friend, rig_now - friend_ran_at);
    }
    friend_ran_at = rig_now;
}

void start_server(void) {
    rig_before_frame = run_server;
    leaderboards_asked = 0;
    server_settings_default(&settings);
    settings.max_per_address = 0;
    settings.rules.bots = 3;
    settings.room_count = 1;
    settings.rooms[0] = (RoomSettings){"den", "secret", settings.terms, .rules = settings.rules};
    settings.rooms[0].rules.seats = 1;
    settings.rooms[0].rules.bots = 0;

    ListenerHooks hooks = {NULL, on_connected, on_received, on_lost, answer};
    listener = listener_create((NetAddress){htonl(INADDR_LOOPBACK), 0},
                               (ListenerLimits){.slots = 16, .queries = true}, hooks, &(Error){0});
    assert_non_null(listener);
    invite = (Invite){.host = "127.0.0.1", .port = listener_address(listener).port};
    server = NULL;
    server_key = 0;
    hub_url = "";
    last_ticket[0] = '\0';
    moderator = (Identity){0};
    restart_server();
}

void bring_friend(const char *room, const char *password) {
    ClientDef def = {
        .identity = key_pair_generate(), .name = "Bo", .room = room, .password = password};
    friend = enet_uplink_create(&(WebSite){0}, &invite, def);
    rig_until(client_state(friend->client) == CLIENT_PLAYING);
}

void bring_friend_to_party(const char *code) {
    ClientDef def = {
        .identity = key_pair_generate(), .name = "Bo", .party = code, .opens_party = !code};
    friend = enet_uplink_create(&(WebSite){0}, &invite, def);
    rig_until(client_lobby(friend->client));
}

int den_tear_down(void **state) {
    uplink_destroy(friend);
    friend = NULL;
    int result = rig_tear_down(state);
    rig_before_frame = NULL;
    server_destroy(server);
    listener_destroy(listener);
    return result;
}
