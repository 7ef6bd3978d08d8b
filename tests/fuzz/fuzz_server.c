/* The server core, against clients that shake hands properly and then say anything at any time. */
#include <stdlib.h>

#include "proto/snapshot/input.h"
#include "tests/fuzz/rig.h"

/* The first piece's tag is the rig's variant. Every later one is a step and a peer. */
typedef enum Action { JOIN, GREET, CONTROL, INPUT, RUN, CUT, WAIT, STEP_COUNT } Action;

/* Ticks are what an input costs, so all but one value of a RUN make it short. */
enum { LONG_RUN = 200, TICKS_MAX = 2 * LONG_RUN, SHORT_RUN = 8, JOINS_MAX = 8 };

enum { JOIN_ROOM = 1, JOIN_PASSWORD = 2, JOIN_SPECTATE = 4, JOIN_PARTY = 64 };

#define TAG(step, peer) ((step)*RIG_CLIENTS + (peer))

typedef struct Allowance {
    uint32_t ticks, joins;
} Allowance;

static void join(Rig *rig, PeerId peer, Bytes body, bool stay_in_lobby) {
    uint8_t wishes = bytes_at(body, 0);
    char *name = bytes_to_text(body);
    rig_add_client(rig, peer,
                   (ClientDef){.name = name,
                               .room = wishes & JOIN_ROOM ? RIG_ROOM : NULL,
                               .password = wishes & JOIN_PASSWORD ? RIG_PASSWORD : NULL,
                               .party = wishes & JOIN_PARTY ? "ABCDEF" : NULL,
                               .opens_party = wishes & JOIN_PARTY,
                               .spectate = wishes & JOIN_SPECTATE,
                               .browse = stay_in_lobby});
    free(name);
}

static void take_step(Rig *rig, Allowance *allowance, uint8_t tag, Bytes body) {
    Action step = tag / RIG_CLIENTS % STEP_COUNT;
    PeerId peer = tag % RIG_CLIENTS;
    if ((step == JOIN || step == GREET) && allowance->joins > 0) {
        allowance->joins--;
        join(rig, peer, body, step == GREET);
    } else if (step == CONTROL || step == INPUT) {
        rig_send_sealed(rig, peer, step == INPUT ? CHANNEL_STATE : CHANNEL_CONTROL, body);
    } else if (step == RUN) {
        uint8_t wish = bytes_at(body, 0);
        uint32_t ticks = min_u32(wish == LONG_RUN ? wish : wish % SHORT_RUN, allowance->ticks);
        allowance->ticks -= ticks;
        rig_run(rig, ticks);
    } else if (step == CUT) {
        rig_cut(rig, peer);
    } else if (step == WAIT) {
        rig->now += SECONDS(bytes_at(body, 0));
    }
}

void fuzz_one(Bytes input) {
    Rig *rig = rig_create(bytes_at(input, 0));
    Allowance allowance = {TICKS_MAX, JOINS_MAX};
    for (Pieces pieces = {.rest = input}; pieces_next(&pieces);) {
        if (pieces.count > 1) {
            take_step(rig, &allowance, pieces.tag, pieces.body);
        }
    }
    rig_run(rig, TICKS_PER_SNAPSHOT);

    /* Nothing that one client says may make the server send another what it cannot read. */
    Client *bystander = rig->peers[RIG_CLIENTS - 1].client;
    CHECK(bystander == NULL || client_counters(bystander).decode_errors == 0);
    rig_destroy(rig);
}

static void seed_message(PeerId peer, Rs__ClientMessage message) {
    uint8_t bytes[CLIENT_PACKET_MAX];
    message.base.descriptor = &rs__client_message__descriptor;
    seed_add_piece(TAG(CONTROL, peer),
                   (Bytes){bytes, control_pack(&message.base, bytes, sizeof bytes)});
}

#define SEED_MESSAGE(peer, FIELD, field, body)                                                     \
    seed_message(peer, (Rs__ClientMessage){.body_case = RS__CLIENT_MESSAGE__BODY_##FIELD,          \
                                           .field = &(body)})

static void seed_lobby(void) {
    Rs__Empty empty = RS__EMPTY__INIT;
    Rs__AskLeaderboard ask = RS__ASK_LEADERBOARD__INIT;
    ask.mode = MODE_SURVIVAL;
    Rs__Join wish = RS__JOIN__INIT;
    wish.name = "Zo\xC3\xAB";
    wish.skin = 3;
    wish.resume_token = (ProtobufCBinaryData){RESUME_TOKEN_SIZE, (uint8_t[RESUME_TOKEN_SIZE]){1}};
    seed_add_byte_piece(TAG(GREET, 0), 0);
    SEED_MESSAGE(0, LIST_ROOMS, list_rooms, empty);
    SEED_MESSAGE(0, ASK_LEADERBOARD, ask_leaderboard, ask);
    SEED_MESSAGE(0, JOIN, join, wish);
}

static void seed_play(void) {
    uint8_t bytes[INPUT_PACKET_MAX];
    InputPacket input = {true, UINT32_MAX - 8, UINT32_MAX - 2, 3, {100, 900, 40000}};
    seed_add_piece(TAG(INPUT, 0), (Bytes){bytes, input_encode(&input, bytes)});
    Rs__Say say = RS__SAY__INIT;
    say.text = "good game";
    SEED_MESSAGE(0, SAY, say, say);
    Rs__SetRole role = RS__SET_ROLE__INIT;
    role.spectate = true;
    SEED_MESSAGE(0, SET_ROLE, set_role, role);
    seed_add_byte_piece(TAG(RUN, 0), 2);
    Rs__Watch watch = RS__WATCH__INIT;
    watch.step = -1;
    SEED_MESSAGE(0, WATCH, watch, watch);
}

static void seed_party(uint8_t variant) {
    Rs__Empty empty = RS__EMPTY__INIT;
    Rs__Plan plan = control_from_plan(&(SeriesPlan){variant % MODE_COUNT, 1, 2, 1, 2});
    Rs__Lead lead = RS__LEAD__INIT;
    Rs__Ready ready = RS__READY__INIT;
    Rs__Vote vote = RS__VOTE__INIT;
    Rs__Emote emote = RS__EMOTE__INIT;
    Rs__Moderate moderate = RS__MODERATE__INIT;
    seed_add_byte_piece(variant, 0);
    seed_add_byte_piece(TAG(JOIN, 0), JOIN_PARTY);
    seed_add_byte_piece(TAG(JOIN, RIG_CLIENTS - 1), JOIN_PARTY);
    ready.ready = true;
    SEED_MESSAGE(0, READY, ready, ready);
    const Rs__Lead__ActCase acts[] = {RS__LEAD__ACT_PLAN, RS__LEAD__ACT_START,
                                      RS__LEAD__ACT_FINISH};
    for (size_t i = 0; i < COUNT_OF(acts); i++) {
        lead.act_case = acts[i];
        lead.start = i == 0 ? (void *)&plan : &empty;
        SEED_MESSAGE(0, LEAD, lead, lead);
        seed_add_byte_piece(TAG(RUN, 0), i > 0 && variant % 4 == 0 ? LONG_RUN : 6);
    }
    SEED_MESSAGE(0, VOTE, vote, vote);
    SEED_MESSAGE(0, EMOTE, emote, emote);
    SEED_MESSAGE(0, LIST_PEOPLE, list_people, empty);
    moderate.act = 1 + variant % 4;
    moderate.player = 2;
    SEED_MESSAGE(0, MODERATE, moderate, moderate);
    lead.act_case = RS__LEAD__ACT_REMOVE;
    lead.remove = 2;
    SEED_MESSAGE(0, LEAD, lead, lead);
    seed_finish();
}

void fuzz_write_seeds(void) {
    Rs__Empty empty = RS__EMPTY__INIT;
    for (uint8_t variant = 0; variant < (uint8_t)RIG_VARIANTS; variant++) {
        seed_add_byte_piece(variant, 0);
        seed_add_byte_piece(TAG(JOIN, RIG_CLIENTS - 1), variant);
        seed_lobby();
        seed_add_byte_piece(TAG(RUN, 0), 4);
        seed_play();
        seed_add_byte_piece(TAG(CUT, RIG_CLIENTS - 1), 0);
        seed_add_byte_piece(TAG(RUN, 0), variant % 4 == 0 ? LONG_RUN : 4);
        SEED_MESSAGE(0, LEAVE, leave, empty);
        seed_add_byte_piece(TAG(WAIT, 0), variant * 10);
        seed_finish();
        seed_party(variant);
    }
}
