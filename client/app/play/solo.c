#include "client/app/play/solo.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "server/core/server.h"
#include "sim/inspect.h"

#define ADVANCE_MAX MILLISECONDS(250)

enum { THE_PEER = 0 };

typedef enum MailKind { MAIL_OPENED, MAIL_PACKET, MAIL_CLOSED } MailKind;

/* Hooks may not call into a core, so what they are given waits here. */
typedef struct Mail {
    struct Mail *next;
    bool for_server;
    MailKind kind;
    Channel channel;
    size_t size;
    uint8_t packet[];
} Mail;

struct Solo {
    Server *server;
    Client *client;
    Mail *first, *last;
    Microseconds now;
    uint64_t ticks;
    ReplayFolder *replays;
    bool resuming;      /* until the client has its first snapshot */
    const World *world; /* as of the last tick */
};

static Mail *post(Solo *solo, bool for_server, MailKind kind, size_t size) {
    Mail *mail = memory_new(1, sizeof *mail + size);
    mail->for_server = for_server;
    mail->kind = kind;
    mail->size = size;
    *(solo->first ? &solo->last->next : &solo->first) = mail;
    solo->last = mail;
    return mail;
}

static void post_packet(Solo *solo, bool for_server, Channel channel, const uint8_t *packet,
                        size_t size) {
    Mail *mail = post(solo, for_server, MAIL_PACKET, size);
    mail->channel = channel;
    memcpy(mail->packet, packet, size);
}

static void client_opens(void *context) {
    post(context, true, MAIL_OPENED, 0);
    post(context, false, MAIL_OPENED, 0);
}

static void client_sends(void *context, Channel channel, const uint8_t *packet, size_t size) {
    post_packet(context, true, channel, packet, size);
}

static void client_closes(void *context) {
    post(context, true, MAIL_CLOSED, 0);
}

static void server_sends(void *context, PeerId peer, Channel channel, const uint8_t *packet,
                         size_t size) {
    (void)peer;
    post_packet(context, false, channel, packet, size);
}

static void server_closes(void *context, PeerId peer) {
    (void)peer;
    post(context, false, MAIL_CLOSED, 0);
}

static bool open_replay(void *context, const char *room, ReplaySink *sink) {
    (void)room;
    *sink = replay_folder_begin(((Solo *)context)->replays, "solo");
    return true;
}

static void note_world(void *context, Tick tick, World *world, Events events) {
    (void)tick;
    (void)events;
    ((Solo *)context)->world = world;
}

/* A new client would go straight on, but the run may have been saved in the middle of a turn. */
static void hand_over_target(Solo *solo) {
    const Snapshot *first = client_newest_snapshot(solo->client);
    if (!first) {
        return;
    }
    solo->resuming = false;
    for (uint32_t seat = 0; seat < rules_seats(world_rules(solo->world)); seat++) {
        SnakeInfo snake = world_inspect_snake(solo->world, (Seat)seat);
        if (snake.alive && snake.player == first->view.self.player) {
            steering_set_target(client_steering(solo->client), snake.target);
        }
    }
}

static void hand_to_server(Solo *solo, const Mail *mail) {
    if (mail->kind == MAIL_OPENED) {
        server_peer_connected(solo->server, THE_PEER, (PeerAddress){0}, solo->now);
    } else if (mail->kind == MAIL_PACKET) {
        server_peer_received(solo->server, THE_PEER, mail->channel, mail->packet, mail->size,
                             solo->now);
    } else {
        server_peer_lost(solo->server, THE_PEER, solo->now);
    }
}

static void hand_to_client(Solo *solo, const Mail *mail) {
    if (mail->kind == MAIL_OPENED) {
        client_link_opened(solo->client, solo->now);
    } else if (mail->kind == MAIL_PACKET) {
        client_link_received(solo->client, mail->channel, mail->packet, mail->size, solo->now);
        if (solo->resuming) {
            hand_over_target(solo);
        }
    } else {
        client_link_lost(solo->client, NULL, solo->now);
    }
}

static Mail *take_mail(Solo *solo) {
    Mail *mail = solo->first;
    solo->first = mail ? mail->next : NULL;
    return mail;
}

static void deliver_mail(Solo *solo) {
    for (Mail *mail = take_mail(solo); mail; mail = take_mail(solo)) {
        (mail->for_server ? hand_to_server : hand_to_client)(solo, mail);
        free(mail);
    }
}

Rules solo_rules(Mode mode, Difficulty difficulty, uint32_t bots) {
    Rules rules = rules_default();
    rules.mode = (int32_t)mode;
    rules.difficulty = (int32_t)difficulty;
    rules.seats = (int32_t)bots + 1;
    rules.bots = rules.seats;
    return rules;
}

static Server *create_server(Solo *solo, const SoloDef *def) {
    ServerSettings *settings = memory_new(1, sizeof *settings);
    server_settings_default(settings);
    text_copy(settings->name, sizeof settings->name, "Solo");
    settings->rules = def->rules;
    settings->idle_seconds = 0;
    settings->max_per_address = 0;
    settings->record = def->replays != NULL;
    Server *server = server_create(&(ServerDef){
        .settings = settings,
        .hooks = {.context = solo,
                  .send = server_sends,
                  .close = server_closes,
                  .stepped = note_world,
                  .open_replay = def->replays ? open_replay : NULL},
        .identity = key_pair_generate(),
        .seed = def->seed,
        .single_round = !def->endless,
    });
    free(settings);
    return server;
}

Solo *solo_create(const SoloDef *def, Error *error) {
    if (!rules_check(&def->rules, error)) {
        return NULL;
    }
    Solo *solo = memory_new(1, sizeof *solo);
    solo->replays = def->replays;
    solo->resuming = def->saved != NULL;
    solo->server = create_server(solo, def);
    ClientDef client = def->client;
    client.link = (ClientLink){solo, client_opens, client_sends, client_closes};
    client.no_reconnect = true;
    solo->client = client_create(&client);
    if (def->saved && !server_restore_run(solo->server, def->saved, def->saved_size, error)) {
        solo_destroy(solo);
        return NULL;
    }
    /* Joining takes a few ticks, which need not show as empty frames. */
    while (!client_newest_snapshot(solo->client) && solo->ticks < TICKS_PER_SECOND) {
        solo_advance(solo, SECONDS(1) / TICKS_PER_SECOND);
    }
    return solo;
}

void solo_destroy(Solo *solo) {
    if (!solo) {
        return;
    }
    client_destroy(solo->client);
    server_destroy(solo->server);
    while (solo->first) {
        free(take_mail(solo));
    }
    free(solo);
}

static Microseconds next_tick_time(const Solo *solo) {
    return SECONDS(solo->ticks + 1) / TICKS_PER_SECOND;
}

/* The client runs before every tick too, so that slow frames never make its inputs late. */
static void run_client(Solo *solo, Microseconds now) {
    solo->now = now;
    client_update(solo->client, now);
    deliver_mail(solo);
}

void solo_advance(Solo *solo, Microseconds elapsed) {
    Microseconds until = solo->now + (elapsed < ADVANCE_MAX ? elapsed : ADVANCE_MAX);
    while (next_tick_time(solo) <= until) {
        run_client(solo, next_tick_time(solo));
        server_tick(solo->server, solo->now);
        solo->ticks++;
        deliver_mail(solo);
    }
    run_client(solo, until);
}

Microseconds solo_time(const Solo *solo) {
    return solo->now;
}

Client *solo_client(const Solo *solo) {
    return solo->client;
}

uint8_t *solo_save(const Solo *solo, size_t *size) {
    return server_save_run(solo->server, size);
}
