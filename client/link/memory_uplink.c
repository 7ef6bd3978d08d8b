#include "client/link/memory_uplink.h"

#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "server/core/server.h"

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

typedef struct MemoryUplink {
    Uplink base;
    Server *server;
    Mail *first, *last;
    uint64_t ticks;
    ReplaySink (*begin_replay)(void *context);
    void *replay_context;
    bool resuming; /* until the client has its first snapshot */
    const LessonDef *lesson;
    Attempt attempt;
} MemoryUplink;

static Mail *post(MemoryUplink *link, bool for_server, MailKind kind, size_t size) {
    Mail *mail = memory_new(1, sizeof *mail + size);
    mail->for_server = for_server;
    mail->kind = kind;
    mail->size = size;
    *(link->first ? &link->last->next : &link->first) = mail;
    link->last = mail;
    return mail;
}

static void post_packet(MemoryUplink *link, bool for_server, Channel channel, const uint8_t *packet,
                        size_t size) {
    Mail *mail = post(link, for_server, MAIL_PACKET, size);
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
    const MemoryUplink *link = context;
    *sink = link->begin_replay(link->replay_context);
    return true;
}

static void judge_step(void *context, const char *room, Tick tick, World *world, Events events) {
    (void)room, (void)tick, (void)events;
    MemoryUplink *link = context;
    attempt_follow(&link->attempt, link->lesson, world);
}

static void take_up_target(void *client, const PlayerStatus *player) {
    if (player->alive && !player->info.is_bot) {
        steering_set_target(client_steering(client), player->target);
    }
}

/* A new client would go straight on, but the run may have been saved in the middle of a turn. */
static void hand_over_target(MemoryUplink *link) {
    if (client_newest_snapshot(link->base.client)) {
        link->resuming = false;
        server_each_player(link->server, take_up_target, link->base.client);
    }
}

static void hand_to_server(MemoryUplink *link, const Mail *mail) {
    if (mail->kind == MAIL_OPENED) {
        server_peer_connected(link->server, THE_PEER, (PeerAddress){0}, link->base.now);
    } else if (mail->kind == MAIL_PACKET) {
        server_peer_received(link->server, THE_PEER, mail->channel, mail->packet, mail->size,
                             link->base.now);
    } else {
        server_peer_lost(link->server, THE_PEER, link->base.now);
    }
}

static void hand_to_client(MemoryUplink *link, const Mail *mail) {
    if (mail->kind == MAIL_OPENED) {
        client_link_opened(link->base.client, link->base.now);
    } else if (mail->kind == MAIL_PACKET) {
        client_link_received(link->base.client, mail->channel, mail->packet, mail->size,
                             link->base.now);
        if (link->resuming) {
            hand_over_target(link);
        }
    } else {
        client_link_lost(link->base.client, NULL, link->base.now);
    }
}

static Mail *take_mail(MemoryUplink *link) {
    Mail *mail = link->first;
    link->first = mail ? mail->next : NULL;
    return mail;
}

static void deliver_mail(MemoryUplink *link) {
    for (Mail *mail = take_mail(link); mail; mail = take_mail(link)) {
        (mail->for_server ? hand_to_server : hand_to_client)(link, mail);
        free(mail);
    }
}

static Server *create_server(MemoryUplink *link, const SoloDef *def) {
    ServerSettings *settings = memory_new(1, sizeof *settings);
    server_settings_default(settings);
    text_copy(settings->name, sizeof settings->name, "Solo");
    settings->rules = def->rules;
    settings->idle_seconds = 0;
    settings->max_per_address = 0;
    settings->terms.record = def->begin_replay != NULL;
    Server *server = server_create(&(ServerDef){
        .settings = settings,
        .hooks = {.context = link,
                  .send = server_sends,
                  .close = server_closes,
                  .open_replay = def->begin_replay ? open_replay : NULL,
                  .stepped = def->lesson ? judge_step : NULL},
        .identity = key_pair_generate(),
        .seed = def->seed,
        .single_round = !def->endless,
    });
    free(settings);
    return server;
}

static Microseconds next_tick_time(const MemoryUplink *link) {
    return SECONDS(link->ticks + 1) / TICKS_PER_SECOND;
}

/* The client runs before every tick too, so that slow frames never make its inputs late. */
static void run_client(MemoryUplink *link, Microseconds now) {
    link->base.now = now;
    client_update(link->base.client, now);
    deliver_mail(link);
}

static void advance(Uplink *base, Microseconds elapsed) {
    MemoryUplink *link = (MemoryUplink *)base;
    Microseconds until = base->now + (elapsed < ADVANCE_MAX ? elapsed : ADVANCE_MAX);
    while (next_tick_time(link) <= until) {
        run_client(link, next_tick_time(link));
        server_tick(link->server, base->now);
        link->ticks++;
        deliver_mail(link);
    }
    run_client(link, until);
}

static void destroy(Uplink *base) {
    MemoryUplink *link = (MemoryUplink *)base;
    server_destroy(link->server);
    while (link->first) {
        free(take_mail(link));
    }
    free(link);
}

static const UplinkKind KIND = {.advance = advance, .destroy = destroy};

static bool prepare_round(Server *server, const SoloDef *def, Error *error) {
    if (def->lesson) {
        const char *name = def->client.name ? def->client.name : "";
        return server_stage_script(server, &def->lesson->match, name, def->client.skin, error);
    }
    return !def->saved || server_restore_run(server, def->saved, def->saved_size, error);
}

Uplink *memory_uplink_create(const SoloDef *def, Error *error) {
    if (!rules_check(&def->rules, error)) {
        return NULL;
    }
    MemoryUplink *link = memory_new(1, sizeof *link);
    link->begin_replay = def->begin_replay;
    link->replay_context = def->replay_context;
    link->resuming = def->saved != NULL;
    link->lesson = def->lesson ? &def->lesson->lesson : NULL;
    link->server = create_server(link, def);
    ClientDef client = def->client;
    client.link = (ClientLink){link, client_opens, client_sends, client_closes};
    client.no_reconnect = true;
    link->base = (Uplink){.kind = &KIND, .client = client_create(&client)};
    if (!prepare_round(link->server, def, error)) {
        uplink_destroy(&link->base);
        return NULL;
    }
    /* Joining takes a few ticks, which need not show as empty frames. */
    while (!client_newest_snapshot(link->base.client) && link->ticks < TICKS_PER_SECOND) {
        advance(&link->base, SECONDS(1) / TICKS_PER_SECOND);
    }
    return &link->base;
}

uint8_t *memory_uplink_save(const Uplink *link, size_t *size) {
    CHECK(link->kind == &KIND);
    return server_save_run(((const MemoryUplink *)link)->server, size);
}

Attempt memory_uplink_attempt(const Uplink *link) {
    CHECK(link->kind == &KIND);
    return ((const MemoryUplink *)link)->attempt;
}
