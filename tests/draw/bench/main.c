/* The CPU time that a frame takes to build, up to where the renderer has it queued. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/check.h"
#include "client/app/draw/field.h"
#include "client/app/draw/hud.h"
#include "tests/draw/crowd.h"

enum { FRAMES = 31 };

static const double TARGET_MS = 2;

static double thread_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int compare_times(const void *a, const void *b) {
    double difference = *(const double *)a - *(const double *)b;
    return (difference > 0) - (difference < 0);
}

static bool measure(SDL_Renderer *renderer, Canvas *canvas, float snake_length) {
    Crowd *crowd = crowd_create(snake_length);
    Field *field = field_create();
    Hud hud = {0};
    CanvasStats stats = {0};
    double times[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        crowd->scene.seconds += 1.0 / 60;
        double start = thread_ms();
        field_update(field, &crowd->scene);
        hud_update(&hud, &crowd->scene, &(HudOptions){0});
        canvas_begin(canvas);
        field_draw(field, canvas, &crowd->scene, (FieldOptions){0});
        hud_draw(&hud, canvas, &crowd->scene, &(HudOptions){0});
        stats = canvas_end(canvas);
        times[i] = thread_ms() - start;
        SDL_RenderPresent(renderer);
    }
    double first = times[0];
    qsort(times, FRAMES, sizeof *times, compare_times);
    printf("%6.0f %5u %10u %6u %10.2f %9.1f\n", (double)snake_length, crowd->scene.creature_count,
           stats.triangles, stats.draw_calls, times[FRAMES / 2], first);
    field_destroy(field);
    free(crowd);
    return times[FRAMES / 2] < TARGET_MS;
}

int main(void) {
    SDL_SetHint(SDL_HINT_VIDEODRIVER, "offscreen");
    SDL_SetHint(SDL_HINT_RENDER_BATCHING, "1");
    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    if (SDL_CreateWindowAndRenderer(CANVAS_WIDTH, CANVAS_HEIGHT, 0, &window, &renderer) != 0) {
        fprintf(stderr, "cannot make a renderer: %s\n", SDL_GetError());
        return EXIT_FAILED;
    }
    Error error;
    Canvas *canvas = canvas_create(renderer, &error);
    if (!canvas) {
        fprintf(stderr, "%s\n", error.text);
        return EXIT_FAILED;
    }
    SDL_RendererInfo info;
    SDL_GetRendererInfo(renderer, &info);
    printf("16 snakes, all in view, on the %s renderer. The target is %.0f ms.\n", info.name,
           TARGET_MS);
    puts("length  mice  triangles  calls  median ms  first ms");
    static const float LENGTHS[] = {120, 700, 1400, 4000};
    bool met = true;
    for (size_t i = 0; i < COUNT_OF(LENGTHS); i++) {
        met &= measure(renderer, canvas, LENGTHS[i]);
    }
    canvas_destroy(canvas);
    SDL_DestroyRenderer(renderer);
    SDL_Quit();
    return met ? EXIT_OK : EXIT_FAILED;
}
