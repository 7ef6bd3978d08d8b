/* A live client's frames. */
#include "client/core/client_state.h"

#include <stdlib.h>

#include "base/memory.h"
#include "client/core/point.h"

/* A link is shown as weak beyond any of these. */
#define WEAK_SILENCE_SECONDS 0.4
#define WEAK_PING_MS 300.0F
#define WEAK_LOSS 0.1F

#define METER_SECONDS 0.5

static Display *display_create(void) {
    Display *display = memory_new(1, sizeof(Display));
    display->life = death_replay_create();
    display->last_life = death_replay_create();
    return display;
}

void display_destroy(Display *display) {
    if (display == NULL) {
        return;
    }
    stage_destroy(display->stage);
    scene_view_free(&display->autopilot_view);
    death_replay_destroy(display->life);
    death_replay_destroy(display->last_life);
    free(display);
}

void display_begin_round(Display *display) {
    if (display != NULL) {
        display->stage_is_stale = true;
        display->has_scene = false;
    }
}

static void meter_traffic(Display *display, const Connection *connection, double now) {
    double seconds = now - display->metered_at;
    if (seconds >= METER_SECONDS) {
        display->down_rate =
            (float)((double)(connection->bytes_down - display->metered_down) / seconds);
        display->up_rate = (float)((double)(connection->bytes_up - display->metered_up) / seconds);
        display->metered_at = now;
        display->metered_down = connection->bytes_down;
        display->metered_up = connection->bytes_up;
    }
}

static SceneLink describe_link(Client *client) {
    meter_traffic(client->display, &client->connection, client->now);
    const Clock *clock = &client->clock;
    SceneLink link = {
        .ping_ms = 1000 * ticks_to_seconds((float)clock->round_trip),
        .loss = (float)clock->loss,
        .delay_ms = 1000 * ticks_to_seconds((float)clock_interpolation_delay(clock)),
        .down_bytes_per_second = client->display->down_rate,
        .up_bytes_per_second = client->display->up_rate,
    };
    ClientState state = connection_state(&client->connection);
    if (state == CLIENT_SEEKING || state == CLIENT_CONNECTING) {
        return link; /* it is between servers, and nothing is wrong */
    }
    if (client->connection.reconnecting) {
        link.quality = LINK_RECONNECTING;
    } else if (client->now - client->snapshot_arrived > WEAK_SILENCE_SECONDS ||
               link.ping_ms > WEAK_PING_MS || link.loss > WEAK_LOSS) {
        link.quality = LINK_WEAK;
    }
    return link;
}

static void catch_up(Client *client) {
    Display *display = client->display;
    if (display->stage == NULL || display->stage_is_stale) {
        stage_destroy(display->stage);
        display->stage = stage_create(&client->rules, &client->motion, &client->news);
        display->stage_is_stale = false;
        display->snapshots_seen = 0;
        display->life_snake = 0;
    }
    uint64_t unseen = client->counters.snapshots - display->snapshots_seen;
    for (uint32_t back = unseen < SNAPSHOT_HISTORY ? (uint32_t)unseen : SNAPSHOT_HISTORY;
         back-- > 0;) {
        const Snapshot *snapshot = snapshot_decoder_at(client->decoder, back);
        if (snapshot != NULL) {
            stage_observe(display->stage, snapshot);
        }
    }
    display->snapshots_seen = client->counters.snapshots;
}

static void draw(Client *client, const Snapshot *newest) {
    bool moving = client->same_motion && newest->view.round.phase != ROUND_OVER;
    Shot shot = {
        .seconds = client->now,
        .field_time = clock_field_time(&client->clock),
        .extrapolate = moving,
        .own_time = clock_own_time(&client->clock),
        .carry_forward = !client->plain_interpolation,
        .watched = newest->watched,
    };
    Course course;
    if (moving && client->prediction.snake != 0) {
        shot.own_target = prediction_look_ahead(&client->prediction, &client->motion,
                                                client->steering, client->time, &course);
        shot.own_course = &course;
    }
    stage_draw(client->display->stage, &shot, &client->display->scene);
}

static void record_life(Display *display) {
    const Scene *scene = &display->scene;
    if (scene->own != NULL) {
        if (scene->own->id != display->life_snake) {
            death_replay_clear(display->life);
        }
        display->life_snake = scene->own->id;
        death_replay_record(display->life, scene);
    } else if (display->life_snake != 0 && scene->death.cause != DEATH_NONE) {
        DeathReplay *ended = display->life;
        display->life = display->last_life;
        display->last_life = ended;
        display->life_snake = 0;
        display->last_death = scene->death;
    }
}

static void describe_player(Client *client, Scene *scene) {
    const Stage *stage = client->display->stage;
    Vec destination;
    client->steering.camera = stage_camera(stage);
    client->steering.drawn_head =
        scene->own ? point_minus(scene->own->points[0], scene->camera) : (Point){0, 0};
    scene->has_destination = steering_destination(&client->steering, &destination) && scene->own;
    scene->destination = stage_place(stage, destination);
    scene->spectating = client->spectating;
    scene->idled_out = client->idled_out;
    scene->awaits_seat = client->awaits_seat;
}

/* Between a round's start and its first snapshot, the last frame stays up. */
static const Scene *hold_frame(Client *client) {
    Scene *scene = &client->display->scene;
    if (client->display->stage == NULL) {
        return NULL;
    }
    scene->cue_count = 0;
    scene->seconds = client->now;
    news_fill_scene(&client->news, scene);
    return scene;
}

const Scene *client_scene(Client *client) {
    if (client->display == NULL) {
        client->display = display_create();
    }
    Display *display = client->display;
    const Snapshot *newest = snapshot_decoder_at(client->decoder, 0);
    display->scene.link = describe_link(client);
    if (newest == NULL || !client->clock.running) {
        return hold_frame(client);
    }
    catch_up(client);
    draw(client, newest);
    describe_player(client, &display->scene);
    record_life(display);
    display->has_scene = true;
    return &display->scene;
}

const Scene *client_death_scene(Client *client, float seconds_before) {
    if (client->display == NULL) {
        return NULL;
    }
    Scene *scene = death_replay_play(client->display->last_life, seconds_before);
    if (scene != NULL) {
        scene->death = client->display->last_death;
    }
    return scene;
}
