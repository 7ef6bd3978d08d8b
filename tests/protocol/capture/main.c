/* Plays a seeded session against the server core and prints its transcript, over a link that loses
 * and delays. One session has a round of Hunt, one in a crowd, and one of Waves. The other is a
 * party in edition 2. */
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/random.h"
#include "base/text.h"
#include "bot/bot.h"
#include "tests/protocol/transcript.h"
#include "tests/server/venue.h"

/* The link goes through its moods in a cycle, so that baselines are of every age. */
enum { CYCLE_TICKS = 400, LAG_FROM = 100, OUTAGE_FROM = 250, LAG_SNAPSHOTS = 5, LOSS_ONE_IN = 5 };

typedef struct Capture {
    Venue *venue;
    Guest *guest;
    Random random;
    const Snapshot *meant;
    uint32_t ticks, rounds;
    bool lossy, deaf;
    char party[PARTY_CODE_SIZE];
    Bot *pilot; /* may be NULL */
} Capture;

static void start_sealing(Guest *guest, const uint8_t *packet, size_t size) {
    guest->server_hello = rs__server_hello__unpack(NULL, size, packet);
    Handshake handshake = {.side = SIDE_CLIENT,
                           .own_identity = &guest->identity,
                           .own_session = &guest->session_key,
                           .client_hello = guest->hello,
                           .client_hello_size = guest->hello_size,
                           .server_hello = packet,
                           .server_hello_size = size};
    memcpy(handshake.peer_identity.bytes, guest->server_hello->identity_key.data, KEY_SIZE);
    memcpy(handshake.peer_session.bytes, guest->server_hello->session_key.data, KEY_SIZE);
    guest->sealed = secure_start(&guest->secure, &handshake);
}

static void receive_control(Capture *capture, Guest *guest, const uint8_t *bytes, size_t size) {
    transcript_write(stdout, bytes, size, NULL);
    Rs__ServerMessage *message = rs__server_message__unpack(NULL, size, bytes);
    if (message->body_case == RS__SERVER_MESSAGE__BODY_ROUND_START) {
        snapshot_decoder_reset(guest->decoder, message->round_start->round);
        capture->rounds++;
    } else if (message->body_case == RS__SERVER_MESSAGE__BODY_LOBBY) {
        text_copy(capture->party, sizeof capture->party, message->lobby->code);
    }
    rs__server_message__free_unpacked(message, NULL);
}

static bool is_lost(Capture *capture) {
    return capture->deaf || (capture->lossy && random_below(&capture->random, LOSS_ONE_IN) == 0);
}

static void on_send(void *context, PeerId peer, Channel channel, const uint8_t *packet,
                    size_t size) {
    Capture *capture = context;
    Guest *guest = &capture->venue->guests[peer];
    if (!guest->sealed) {
        start_sealing(guest, packet, size);
        return;
    }
    if (guest != capture->venue->guests) {
        return; /* the transcript is the first guest's */
    }
    uint8_t bytes[SERVER_CONTROL_MAX];
    CHECK(secure_open(&guest->secure, channel, packet, size, bytes, &size) == OPENING_OK);
    if (channel == CHANNEL_CONTROL) {
        receive_control(capture, guest, bytes, size);
    } else if (!is_lost(capture)) {
        transcript_write(stdout, bytes, size, capture->meant);
        CHECK(snapshot_decode(guest->decoder, bytes, size) == SNAPSHOT_OK);
    }
}

static void on_close(void *context, PeerId peer) {
    ((Capture *)context)->venue->guests[peer].closed = true;
}

static void on_encoded(void *context, PeerId peer, const Snapshot *snapshot) {
    (void)peer;
    ((Capture *)context)->meant = snapshot;
}

static void send_input(Guest *guest, uint32_t lag) {
    const Snapshot *seen = snapshot_decoder_at(guest->decoder, lag);
    guest->target = angle_add(guest->target, guest->turn);
    guest_send_input(guest, &(InputPacket){.has_snapshot = seen != NULL,
                                           .snapshot_tick = seen != NULL ? seen->view.tick : 0,
                                           .newest_tick = guest->venue->tick + 1,
                                           .count = 1,
                                           .targets = {guest->target}});
}

static void run(Capture *capture, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        uint32_t mood = capture->ticks++ % CYCLE_TICKS;
        capture->lossy = mood >= LAG_FROM;
        const Snapshot *seen = snapshot_decoder_at(capture->guest->decoder, 0);
        if (capture->pilot != NULL && seen != NULL) {
            capture->guest->target =
                bot_steer(capture->pilot, &capture->venue->settings.rules, &seen->view);
        }
        if (mood < OUTAGE_FROM || capture->pilot != NULL) {
            send_input(capture->guest, capture->lossy ? LAG_SNAPSHOTS : 0);
        }
        venue_run(capture->venue, 1);
    }
}

/* Plays on until a round with these rules begins. They are given as for venue_create. */
static void run_until_round(Capture *capture, const char *rules) {
    Venue *model = venue_create(rules);
    capture->venue->settings.rules = model->settings.rules;
    venue_destroy(model);
    venue_reconfigure(capture->venue);
    uint32_t rounds = capture->rounds;
    for (uint32_t ticks = 0; capture->rounds == rounds; ticks++) {
        CHECK(ticks < 60 * TICKS_PER_SECOND);
        run(capture, 1);
    }
}

static const char *hub_link(void *context) {
    (void)context;
    return "https://hub.example/";
}

/* The usual venue, but with a server whose hooks are these. */
static void open_venue(Capture *capture, const char *rules, uint64_t seed, Knock knock) {
    Venue *venue = capture->venue = venue_create(rules);
    venue->settings.results_seconds = 1;
    ServerHooks hooks = {.context = capture,
                         .send = on_send,
                         .close = on_close,
                         .encoded = on_encoded,
                         .hub_link = hub_link};
    server_destroy(venue->server);
    venue->server = server_create(&(ServerDef){.settings = &venue->settings,
                                               .hooks = hooks,
                                               .identity = key_pair_generate(),
                                               .seed = seed,
                                               .first_tick = venue->tick});
    capture->guest = guest_join(venue, knock);
    capture->guest->silent = true; /* its inputs are sent from here */
}

static const char HUNT[] = "seats=4 bots=4 round_seconds=10 arena_width=1000 arena_height=800 "
                           "snake_speed=240 respawn_seconds=1 obstacle_seconds=1";
static const char CROWD[] = "seats=240 bots=240 round_seconds=1 arena_width=2000 arena_height=1400 "
                            "start_length=150 rivals=ghost";
static const char WAVES[] = "mode=waves seats=3 bots=3 arena_width=1600 arena_height=1250 "
                            "wave_quota=1 wave_lives=50 weasel_first_wave=1 jelly_catches=1";

static const char PARTY[] = "edition=2 seats=4 round_seconds=16 arena_width=1500 arena_height=1100 "
                            "start_length=1400 nest_seconds=2 nest_warning_seconds=3 rivals=ghost";

enum { WAVES_SECONDS = 30 };

static void play_three_rounds(Capture *capture, uint64_t seed) {
    /* Heading straight on ends at a wall in Hunt, and crosses the seams in Waves. */
    open_venue(capture, HUNT, seed, (Knock){.name = "Ada"});
    guest_say(capture->guest, "Hello");
    run(capture, 5 * TICKS_PER_SECOND);
    guest_set_role(capture->guest, true);
    run(capture, 4 * TICKS_PER_SECOND);
    guest_set_role(capture->guest, false);
    run_until_round(capture, CROWD);

    /* A crowd fills every packet, so only its start gets through. */
    capture->ticks = LAG_FROM - 36;
    run(capture, 56);
    capture->deaf = true;
    run_until_round(capture, WAVES);
    capture->deaf = false;
    capture->guest->turn = 20;
    run(capture, WAVES_SECONDS * TICKS_PER_SECOND);
}

/* A bot steers, so that there are pens and catches. The server's drain ends the session. */
static void play_party(Capture *capture, uint64_t seed) {
    Bot pilot = bot_make(BOT_PENNER, BOT_SKILL_MAX, seed);
    open_venue(capture, PARTY, seed, (Knock){.name = "Ada", .opens_party = true});
    Venue *venue = capture->venue;
    run(capture, 20);
    Guest *friend =
        guest_join(venue, (Knock){.name = "Robo", .party = capture->party, .is_bot = true});
    run(capture, 20);
    guest_emote(friend, 3);
    GUEST_SEND(capture->guest, LIST_PEOPLE, list_people, &(Rs__Empty)RS__EMPTY__INIT);
    guest_set_ready(friend, true);
    guest_set_ready(capture->guest, true);
    capture->deaf = true; /* the countdown's snapshots would only lengthen the transcript */
    run_until_round(capture, PARTY);
    capture->deaf = false;
    capture->pilot = &pilot;
    run(capture, 16 * TICKS_PER_SECOND + 30);
    capture->pilot = NULL;
    server_drain(venue->server, venue->now);
    while (!capture->guest->closed) {
        CHECK(capture->ticks < 60 * TICKS_PER_SECOND);
        run(capture, 1);
    }
}

int main(int argc, char **argv) {
    if (argc != 3 || (strcmp(argv[1], "rounds") != 0 && strcmp(argv[1], "party") != 0)) {
        fputs("usage: protocol_capture rounds|party SEED\n", stderr);
        return 2;
    }
    uint64_t seed = strtoull(argv[2], NULL, 10);
    Capture capture = {.random = random_seeded(seed, 0)};
    fputs(TRANSCRIPT_HEADING, stdout);
    (strcmp(argv[1], "party") == 0 ? play_party : play_three_rounds)(&capture, seed);
    venue_destroy(capture.venue);
    return fflush(stdout) == 0 ? 0 : 1;
}
