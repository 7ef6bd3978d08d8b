#include "tests/server/venue.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "tests/unit.h"

static void receive_hello(Guest *guest, const uint8_t *packet, size_t size) {
    Rs__ServerHello *hello = guest->server_hello = rs__server_hello__unpack(NULL, size, packet);
    assert_non_null(hello);
    if (hello->refusal != NULL) {
        return;
    }
    Handshake handshake = {SIDE_CLIENT, &guest->identity, &guest->session_key, {{0}},
                           {{0}},       guest->hello,     guest->hello_size,   packet,
                           size};
    memcpy(handshake.peer_identity.bytes, hello->identity_key.data, KEY_SIZE);
    memcpy(handshake.peer_session.bytes, hello->session_key.data, KEY_SIZE);
    guest->sealed = secure_start(&guest->secure, &handshake);
}

static void receive_control(Guest *guest, const uint8_t *bytes, size_t size) {
    Rs__ServerMessage *message = rs__server_message__unpack(NULL, size, bytes);
    assert_non_null(message);
    guest->messages = memory_reserve(guest->messages, &guest->message_capacity,
                                     guest->message_count + 1, sizeof(Rs__ServerMessage *));
    guest->messages[guest->message_count++] = message;
    if (message->body_case == RS__SERVER_MESSAGE__BODY_ROUND_START) {
        snapshot_decoder_reset(guest->decoder, message->round_start->round);
    }
}

static void on_send(void *context, PeerId peer, Channel channel, const uint8_t *packet,
                    size_t size) {
    Guest *guest = &((Venue *)context)->guests[peer];
    assert_false(guest->closed);
    if (!guest->sealed) {
        receive_hello(guest, packet, size);
        return;
    }
    assert_true(channel == CHANNEL_CONTROL || size <= PACKET_MAX);
    uint8_t bytes[SERVER_CONTROL_MAX];
    assert_true(secure_open(&guest->secure, channel, packet, size, bytes, &size) == OPENING_OK);
    if (channel == CHANNEL_CONTROL) {
        receive_control(guest, bytes, size);
    } else {
        assert_int_equal(snapshot_decode(guest->decoder, bytes, size), SNAPSHOT_OK);
        guest->snapshots++;
        guest->snapshot_size = size;
    }
}

static void on_close(void *context, PeerId peer) {
    ((Venue *)context)->guests[peer].closed = true;
}

static void on_stepped(void *context, const char *room, Tick tick, World *world, Events events) {
    (void)room;
    (void)tick;
    (void)events;
    Venue *venue = context;
    venue->world = world;
    venue->work += venue->step_cost != NULL ? venue->step_cost(world) : 0;
}

static Microseconds work_clock(void *context) {
    return ((Venue *)context)->work;
}

static void on_notice(void *context, const Notice *notice) {
    ((Venue *)context)->notices[notice->type]++;
}

static void write_chunk(void *context, const ReplayChunk *chunk) {
    Venue *venue = context;
    size_t size;
    uint8_t *bytes = replay_chunk_pack(chunk, &size);
    venue->replay = memory_reserve(venue->replay, &venue->replay_capacity,
                                   venue->replay_size + (uint32_t)size, 1);
    memcpy(venue->replay + venue->replay_size, bytes, size);
    venue->replay_size += (uint32_t)size;
    free(bytes);
}

static void close_replay(void *context) {
    (void)context;
}

static bool open_replay(void *context, const char *room, ReplaySink *sink) {
    (void)room;
    ((Venue *)context)->replays++;
    *sink = (ReplaySink){context, write_chunk, close_replay};
    return true;
}

static void on_round_ended(void *context, const RoundResult *result) {
    Venue *venue = context;
    venue->rounds_ended++;
    venue->winner = result->player_count > 0 ? result->players[0] : (PlayerResult){0};
    venue->last_placed =
        result->player_count > 0 ? result->players[result->player_count - 1] : (PlayerResult){0};
    venue->leaver = result->leaver_count > 0 ? result->leavers[0] : (PlayerResult){0};
    venue->leaver_count = result->leaver_count;
    venue->unranked = result->unranked;
}

/* The first who had that identity speaks for all who have. */
static Guest *guest_of(Venue *venue, const Identity *identity) {
    Guest *guest = venue->guests;
    while (memcmp(&guest->identity.public_key, identity, sizeof *identity) != 0) {
        assert_true(++guest < venue->guests + venue->guest_count);
    }
    return guest;
}

static Rights find_rights(void *venue, const PublicKey *identity, PeerAddress address) {
    (void)address;
    return guest_of(venue, identity)->rights;
}

static bool take_sanction(void *context, const Sanction *sanction) {
    Guest *target = guest_of(context, sanction->identity);
    ((Venue *)context)->sanctions++;
    target->banned |= sanction->act == RS__MODERATE__ACT__BAN;
    target->rights.muted = sanction->act == RS__MODERATE__ACT__MUTE;
    target->rights.muted_seconds = sanction->seconds;
    return true;
}

static const char *find_ban(void *context, const PublicKey *identity, PeerAddress address) {
    if (guest_of(context, identity)->banned) {
        return "";
    }
    uint32_t banned = ((Venue *)context)->banned_address;
    return banned != 0 && peer_address_equal(address, peer_address_from_ipv4(banned))
               ? "rude\nwords"
               : NULL;
}

static uint32_t leaderboard(void *context, uint32_t edition, Mode mode, LeaderboardEntry *entries) {
    const Venue *venue = context;
    entries[0] =
        (LeaderboardEntry){venue->guests[0].identity.public_key, "Ada", 900, mode, edition, 1};
    return 1;
}

static bool spend_ticket(void *venue, const char *ticket, const char *party) {
    (void)party;
    ((Venue *)venue)->tickets_spent += strcmp(ticket, "good") == 0;
    return strcmp(ticket, "good") == 0;
}

static const char *hub_link(void *venue) {
    (void)venue;
    return "https://hub.example/";
}

static void set_rules(Rules *rules, const char *settings) {
    char text[256];
    text_copy(text, sizeof text, settings);
    for (char *key = strtok(text, "= "); key != NULL; key = strtok(NULL, "= ")) {
        Error error;
        assert_true(rules_parse(rules, key, strtok(NULL, "= "), &error));
    }
}

static Venue *create(const char *rules, bool single_round, Microseconds (*step_cost)(World *)) {
    Venue *venue = memory_new(1, sizeof(Venue));
    server_settings_default(&venue->settings);
    venue->settings.rules.bots = 0;
    set_rules(&venue->settings.rules, rules);
    venue->tick = UINT32_MAX - 100;
    ServerHooks hooks = {.context = venue,
                         .send = on_send,
                         .close = on_close,
                         .round_ended = on_round_ended,
                         .find_ban = find_ban,
                         .find_rights = find_rights,
                         .sanction = take_sanction,
                         .leaderboard = leaderboard,
                         .spend_ticket = spend_ticket,
                         .hub_link = hub_link,
                         .open_replay = open_replay,
                         .notice = on_notice,
                         .stepped = on_stepped,
                         .work_clock = step_cost != NULL ? work_clock : NULL};
    venue->step_cost = step_cost;
    venue->server = server_create(
        &(ServerDef){&venue->settings, hooks, key_pair_generate(), 11, venue->tick, single_round});
    return venue;
}

Venue *venue_create(const char *rules) {
    return create(rules, false, NULL);
}

Venue *venue_create_solo(const char *rules) {
    return create(rules, true, NULL);
}

Venue *venue_create_timed(const char *rules, Microseconds (*step_cost)(World *world)) {
    return create(rules, false, step_cost);
}

void venue_destroy(Venue *venue) {
    server_destroy(venue->server);
    for (uint32_t i = 0; i < venue->guest_count; i++) {
        Guest *guest = &venue->guests[i];
        for (uint32_t m = 0; m < guest->message_count; m++) {
            rs__server_message__free_unpacked(guest->messages[m], NULL);
        }
        free(guest->messages);
        rs__server_hello__free_unpacked(guest->server_hello, NULL);
        snapshot_decoder_destroy(guest->decoder);
    }
    free(venue->replay);
    free(venue);
}

void venue_reconfigure(Venue *venue) {
    server_reconfigure(venue->server, &venue->settings);
}

RoomSettings *venue_add_room(Venue *venue, const char *name, const char *password) {
    RoomSettings *room = &venue->settings.rooms[venue->settings.room_count++];
    text_copy(room->name, sizeof room->name, name);
    text_copy(room->password, sizeof room->password, password);
    room->rules = venue->settings.rules;
    room->terms = venue->settings.terms;
    venue_reconfigure(venue);
    return room;
}

static void send_usual_input(Guest *guest) {
    const Snapshot *newest = snapshot_decoder_at(guest->decoder, 0);
    guest->target = angle_add(guest->target, guest->turn);
    guest_send_input(guest, &(InputPacket){newest != NULL,
                                           newest != NULL ? newest->view.tick : 0,
                                           guest->venue->tick + 1,
                                           guest->steers,
                                           {guest->target}});
}

void venue_run(Venue *venue, uint32_t ticks) {
    for (uint32_t t = 0; t < ticks; t++) {
        for (uint32_t i = 0; i < venue->guest_count; i++) {
            Guest *guest = &venue->guests[i];
            if (guest->sealed && !guest->closed && !guest->silent) {
                send_usual_input(guest);
            }
        }
        venue->now += SECONDS(1) / TICKS_PER_SECOND + 1;
        venue->tick++;
        server_tick(venue->server, venue->now);
    }
}
