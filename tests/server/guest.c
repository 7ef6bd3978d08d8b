#include "tests/server/venue.h"
#include "tests/unit.h"

Guest *guest_connect(Venue *venue, uint32_t address) {
    assert_true(venue->guest_count < GUESTS_MAX);
    Guest *guest = &venue->guests[venue->guest_count];
    *guest = (Guest){.venue = venue, .peer = venue->guest_count++, .address = address};
    guest->identity = key_pair_generate();
    guest->session_key = key_pair_generate();
    guest->decoder = snapshot_decoder_create();
    server_peer_connected(venue->server, guest->peer, peer_address_from_ipv4(address), venue->now);
    return guest;
}

void guest_greet(Guest *guest, uint32_t version_min, uint32_t version_max) {
    Rs__ClientHello hello = RS__CLIENT_HELLO__INIT;
    hello.version_min = version_min;
    hello.version_max = version_max;
    hello.capabilities = guest->is_old ? 0 : CAPABILITIES;
    hello.identity_key = (ProtobufCBinaryData){KEY_SIZE, guest->identity.public_key.bytes};
    hello.session_key = (ProtobufCBinaryData){KEY_SIZE, guest->session_key.public_key.bytes};
    guest->hello_size = control_pack(&hello.base, guest->hello, sizeof guest->hello);
    server_peer_received(guest->venue->server, guest->peer, CHANNEL_CONTROL, guest->hello,
                         guest->hello_size, guest->venue->now);
}

Guest *guest_join(Venue *venue, Knock knock) {
    Guest *guest = guest_connect(venue, knock.address);
    Rs__Join join = RS__JOIN__INIT;
    if (knock.resumes != NULL) {
        guest->identity = knock.with_own_key ? guest->identity : knock.resumes->identity;
        join.resume_token = LAST(knock.resumes, WELCOME)->welcome->resume_token;
        join.resume_token.len = knock.without_token ? 0 : join.resume_token.len;
    }
    if (knock.same_identity_as != NULL) {
        guest->identity = knock.same_identity_as->identity;
    }
    guest->is_old = knock.is_old;
    guest->rights.role = knock.role;
    guest_greet(guest, PROTOCOL_VERSION, PROTOCOL_VERSION);
    uint8_t proof[PROOF_SIZE];
    if (knock.password != NULL) {
        secure_prove_password(&guest->secure, knock.password, proof);
        join.password_proof = (ProtobufCBinaryData){PROOF_SIZE, proof};
    }
    join.name = (char *)knock.name;
    join.room = (char *)knock.room;
    join.party = (char *)knock.party;
    join.opens_party = knock.opens_party;
    join.ticket = (char *)knock.ticket;
    join.skin = knock.skin;
    join.spectate = knock.spectate;
    join.is_bot = knock.is_bot;
    GUEST_SEND(guest, JOIN, join, &join);
    return guest;
}

void guest_drop(Guest *guest) {
    guest->closed = true;
    server_peer_lost(guest->venue->server, guest->peer, guest->venue->now);
}

void guest_send_sealed(Guest *guest, Channel channel, const uint8_t *bytes, size_t size) {
    uint8_t packet[2 * CLIENT_PACKET_MAX];
    size = secure_seal(&guest->secure, channel, bytes, size, packet);
    server_peer_received(guest->venue->server, guest->peer, channel, packet, size,
                         guest->venue->now);
}

void guest_send(Guest *guest, const Rs__ClientMessage *message) {
    uint8_t bytes[CLIENT_PACKET_MAX];
    guest_send_sealed(guest, CHANNEL_CONTROL, bytes,
                      control_pack(&message->base, bytes, sizeof bytes));
}

void guest_send_input(Guest *guest, const InputPacket *input) {
    uint8_t bytes[INPUT_PACKET_MAX];
    guest_send_sealed(guest, CHANNEL_STATE, bytes, input_encode(input, bytes));
}

void guest_say(Guest *guest, const char *text) {
    Rs__Say say = RS__SAY__INIT;
    say.text = (char *)text;
    GUEST_SEND(guest, SAY, say, &say);
}

void guest_leave(Guest *guest) {
    Rs__Empty empty = RS__EMPTY__INIT;
    GUEST_SEND(guest, LEAVE, leave, &empty);
}

void guest_set_role(Guest *guest, bool spectate) {
    Rs__SetRole role = RS__SET_ROLE__INIT;
    role.spectate = spectate;
    GUEST_SEND(guest, SET_ROLE, set_role, &role);
}

void guest_set_ready(Guest *guest, bool ready) {
    Rs__Ready message = RS__READY__INIT;
    message.ready = ready;
    GUEST_SEND(guest, READY, ready, &message);
}

void guest_vote(Guest *guest, Mode mode) {
    Rs__Vote vote = RS__VOTE__INIT;
    vote.mode = mode;
    GUEST_SEND(guest, VOTE, vote, &vote);
}

void guest_emote(Guest *guest, uint32_t kind) {
    Rs__Emote emote = RS__EMOTE__INIT;
    emote.kind = kind;
    GUEST_SEND(guest, EMOTE, emote, &emote);
}

Mode guest_mode(const Guest *guest) {
    Rules rules;
    Arena arena;
    assert_true(control_to_rules(LAST(guest, ROUND_START)->round_start, &rules, &arena));
    return (Mode)rules.mode;
}

const Rs__ServerMessage *guest_last(const Guest *guest, Rs__ServerMessage__BodyCase kind) {
    const Rs__ServerMessage *last = NULL;
    for (uint32_t i = 0; i < guest->message_count; i++) {
        last = guest->messages[i]->body_case == kind ? guest->messages[i] : last;
    }
    assert_non_null(last);
    return last;
}

uint32_t guest_count(const Guest *guest, Rs__ServerMessage__BodyCase kind) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < guest->message_count; i++) {
        count += guest->messages[i]->body_case == kind;
    }
    return count;
}

const Rs__Player *guest_player(const Guest *guest) {
    return LAST(guest, WELCOME)->welcome->you;
}

const Snapshot *guest_snapshot(const Guest *guest) {
    const Snapshot *newest = snapshot_decoder_at(guest->decoder, 0);
    assert_non_null(newest);
    return newest;
}

const View *guest_view(const Guest *guest) {
    return &guest_snapshot(guest)->view;
}

uint32_t guest_times_told(const Guest *guest, PlayerId player) {
    uint32_t times = 0;
    for (uint32_t i = 0; i < guest->message_count; i++) {
        const Rs__ServerMessage *message = guest->messages[i];
        bool names = message->body_case == RS__SERVER_MESSAGE__BODY_PLAYERS;
        for (size_t p = 0; names && p < message->players->n_players; p++) {
            times += message->players->players[p]->id == player;
        }
    }
    return times;
}
