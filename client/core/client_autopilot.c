/* A bot at the controls. */
#include "client/core/client_state.h"

/* No legal rules give more. A new snake's body may stick out of the arena. */
enum {
    PLACE_MAX = FIXED(85000),
    LENGTH_MAX = FIXED(50000),
    SPEED_MAX = FIXED(CREATURE_SPEED_MAX),
    STRIDE_MAX = FIXED(1000),
};

void client_set_autopilot(Client *client, const Bot *bot) {
    client->has_autopilot = bot != NULL;
    if (bot != NULL) {
        client->autopilot = *bot;
    }
}

static bool is_within(Vec v, Fixed limit) {
    return abs_i32(v.x) <= limit && abs_i32(v.y) <= limit;
}

static bool is_plausible_snake(const ViewSnake *snake) {
    bool plausible = is_within(snake->head.position, PLACE_MAX) && snake->length <= LENGTH_MAX &&
                     snake->growth <= LENGTH_MAX;
    for (uint32_t back = 0; back < snake->trail.count && plausible; back++) {
        plausible = is_within(trail_point(&snake->trail, back), PLACE_MAX);
    }
    return plausible;
}

static bool is_plausible_creature(const ViewCreature *creature) {
    return is_within(creature->position, PLACE_MAX) && is_within(creature->velocity, STRIDE_MAX) &&
           creature->speed <= SPEED_MAX && creature->run_speed <= SPEED_MAX;
}

/* Bots expect a real world's views, and their arithmetic would overflow on some others. */
static bool is_plausible(const View *view) {
    bool plausible = is_within(view->self.head.position, PLACE_MAX);
    for (uint32_t i = 0; i < view->snake_count && plausible; i++) {
        plausible = is_plausible_snake(&view->snakes[i]);
    }
    for (uint32_t i = 0; i < view->creature_count && plausible; i++) {
        plausible = is_plausible_creature(&view->creatures[i]);
    }
    for (uint32_t i = 0; i < view->prop_count && plausible; i++) {
        const ViewProp *prop = &view->props[i];
        plausible = is_within(prop->position, PLACE_MAX) && prop->radius <= LENGTH_MAX;
    }
    return plausible;
}

static void steer_by(Client *client, const View *view) {
    if (is_plausible(view)) {
        steering_set_target(&client->steering, bot_steer(&client->autopilot, &client->rules, view));
    }
}

void client_run_autopilot(Client *client, const Snapshot *newest) {
    Display *display = client->display;
    if (display != NULL && display->has_scene) {
        const Scene *scene = &display->scene;
        /* Just after a respawn, the last frame may still show the old life. */
        if (scene->own != NULL && scene->own->id == newest->view.self.snake &&
            bot_wants_view(&client->autopilot, scene->time.tick)) {
            steer_by(client, scene_view_make(&display->autopilot_view, scene, &client->motion));
        }
    } else if (bot_wants_view(&client->autopilot, newest->view.tick)) {
        View view = newest->view;
        view.self.head = course_last(&client->prediction.course);
        steer_by(client, &view);
    }
}
