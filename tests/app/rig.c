#include "tests/app/rig.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/text.h"

enum { WORDS_MAX = 16, SMALL_WIDTH = 320, SMALL_HEIGHT = 200, TRIES_MAX = 20000 };

App *app;
Microseconds rig_now;
void (*rig_before_frame)(void);

void rig_start(const char *command_line) {
    setenv("SDL_VIDEODRIVER", "dummy", 1);
    setenv("SDL_AUDIODRIVER", "none", 1);
    setenv("SDL_RENDER_DRIVER", "software", 1);
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", 1);
    /* The dummy window never has the focus. Real gamepads are kept out. */
    setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1", 1);
    setenv("SDL_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT", "0x0000/0x0000", 1);

    static char line[512];
    char *words[WORDS_MAX] = {"ratsnake"};
    int count = 1;
    text_copy(line, sizeof line, command_line);
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " ")) {
        words[count++] = word;
    }
    Launch launch;
    int status;
    assert_true(launch_parse(count, words, &launch, &status));
    app = app_create(&launch, &status);
    assert_non_null(app);
    /* A test that asks for a run on the command line is about that run, and not its countdown. */
    if (app->play.solo) {
        app->play.solo->countdown = 0;
    }
    rig_now = rig_now > 0 ? rig_now : SECONDS(1);
    rig_resize(SMALL_WIDTH, SMALL_HEIGHT);
}

void rig_quit(void) {
    if (app) {
        app_destroy(app);
        app = NULL;
    }
}

int rig_tear_down(void **state) {
    rig_quit();
    return home_tear_down(state);
}

void rig_resize(int width, int height) {
    SDL_SetWindowSize(app->window.handle, width, height);
    rig_settle();
}

void rig_frame(Microseconds length) {
    rig_now += length;
    if (rig_before_frame) {
        rig_before_frame();
    }
    app_frame(app, rig_now);
}

void rig_frames(uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        rig_frame(RIG_FRAME);
    }
}

void rig_pass(float seconds) {
    for (long left = lroundf(seconds * 4); left > 0; left--) {
        rig_frame(MILLISECONDS(250));
    }
}

void rig_settle(void) {
    do {
        rig_frames(1);
    } while (app->stack.fresh || SDL_HasEvents(SDL_QUIT, SDL_DROPCOMPLETE));
}

void rig_wait_frame(uint32_t tries, const char *awaited) {
    if (tries == TRIES_MAX) {
        fail_msg("on the screen \"%s\", gave up waiting for %s", rig_screen(), awaited);
    }
    SDL_Delay(tries > 100);
    rig_frames(1);
}

const char *rig_screen(void) {
    const char *title = app->stack.top->screen->title;
    return title ? title : "";
}

bool rig_is_on(const char *screen) {
    return strcmp(rig_screen(), screen) == 0 && !app->stack.fresh;
}

const Widget *rig_widget(const char *name) {
    for (uint32_t i = 0; i < app->ui.widget_count; i++) {
        if (strncmp(app->ui.widgets[i].name, name, strlen(name)) == 0) {
            return &app->ui.widgets[i];
        }
    }
    return NULL;
}

bool rig_shows(const char *words) {
    for (uint32_t i = 0; i < app->ui.sketch.count; i++) {
        const char *text = app->ui.sketch.marks[i].text;
        if (text && strstr(text, words)) {
            return true;
        }
    }
    return false;
}

double rig_server_angle(void) {
    Angle angle = client_newest_snapshot(app->play.link->client)->view.self.head.angle;
    return (double)angle_to_degrees(angle) / FIXED_ONE;
}

static uint64_t hash_part(uint64_t hash, const void *part, size_t size) {
    return part ? XXH3_64bits_withSeed(part, size, hash) : hash;
}

static uint64_t hash_of_state(void) {
    const Play *play = &app->play;
    uint64_t hash = hash_part(0, app, sizeof *app);
    hash = hash_part(hash, app->stack.top->state, app->stack.top->screen->state_size);
    hash = hash_part(hash, app->ui.sketch.marks, app->ui.sketch.count * sizeof(SketchMark));
    hash = hash_part(hash, play->link, sizeof *play->link);
    hash = hash_part(hash, play->solo, sizeof *play->solo);
    hash = hash_part(hash, play->online, sizeof *play->online);
    return hash_part(hash, play->scene, sizeof *play->scene);
}

static uint64_t draw_and_hash_picture(void) {
    static uint32_t pixels[SMALL_HEIGHT][SMALL_WIDTH];
    assert_true(app_draw(app).triangles > 0);
    assert_int_equal(SDL_RenderReadPixels(app->window.renderer,
                                          &(SDL_Rect){0, 0, SMALL_WIDTH, SMALL_HEIGHT},
                                          SDL_PIXELFORMAT_ARGB8888, pixels, sizeof pixels[0]),
                     0);
    return hash_part(0, pixels, sizeof pixels);
}

void rig_expect_drawing_to_change_nothing(void) {
    uint64_t state = hash_of_state();
    uint64_t picture = draw_and_hash_picture();
    assert_true(draw_and_hash_picture() == picture);
    assert_true(hash_of_state() == state);
}
