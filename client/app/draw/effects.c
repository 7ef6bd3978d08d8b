#include "client/app/draw/effects.h"

#include <stdio.h>

#include "client/app/draw/shapes.h"
#include "client/app/draw/skins.h"
#include "client/app/draw/sprites.h"
#include "client/app/draw/text.h"
#include "sim/species.h"

struct BurstStyle {
    Sprite sprite;
    uint32_t pieces;
    float size, reach; /* in world units */
    float seconds;
    bool has_ring;
};

static const BurstStyle SPARKS = {SPRITE_SPARK, 6, 18, 44, 0.45F, false};
static const BurstStyle DUST = {SPRITE_PUFF, 12, 34, 30, 0.7F, false};
static const BurstStyle LEAVES = {SPRITE_LEAF, 12, 17, 46, 0.8F, false};
static const BurstStyle IMPACT = {SPRITE_STAR, 7, 20, 74, 0.7F, true};
static const BurstStyle SCALES = {SPRITE_PUFF, 3, 32, 26, 0.8F, false};
static const BurstStyle ARRIVAL = {SPRITE_SPARK, 6, 15, 56, 0.6F, true};

static const float CAPTION_SECONDS = 1.1F;
static const float SHAKE_SECONDS = 0.35F;

static void add_burst(Effects *effects, const Scene *scene, const BurstStyle *style, Point position,
                      float radius, Color color) {
    uint32_t number = effects->burst_total++;
    effects->bursts[number % BURSTS_MAX] =
        (Burst){style, position, radius, color, number, scene->seconds};
}

static void add_caption(Effects *effects, const Scene *scene, const Cue *cue, const char *text,
                        Color color) {
    Caption *caption = &effects->captions[effects->caption_total++ % CAPTIONS_MAX];
    *caption = (Caption){.position = scene->own ? scene->own->points[0] : cue->position,
                         .color = color,
                         .started = scene->seconds};
    SDL_strlcpy(caption->text, text, sizeof caption->text);
}

static void add_death(Effects *effects, const Scene *scene, const Cue *cue) {
    for (uint32_t i = 0; i < effects->body_count; i++) {
        const BodySeen *body = &effects->bodies[i];
        for (uint32_t j = 0; body->id == cue->snake && j < body->count; j++) {
            Color color = j % 2 ? skin_mark_color(body->skin) : skin_ground_color(body->skin);
            add_burst(effects, scene, &SCALES, body->samples[j], 0, color);
        }
    }
    add_burst(effects, scene, &IMPACT, cue->position, 0, RGB(0xFFF0A8));
}

static void add_landing(Effects *effects, const Scene *scene, const Cue *cue) {
    for (uint32_t i = 0; i < scene->prop_count; i++) {
        const SceneProp *prop = &scene->props[i];
        if (prop->id == cue->entity) {
            bool leafy = prop->kind == PROP_BUSH;
            add_burst(effects, scene, leafy ? &LEAVES : &DUST, prop->position, prop->radius,
                      leafy ? RGB(0x4E9A48) : RGB(0xE8DDB8));
        }
    }
}

static void add_bite(Effects *effects, const Scene *scene, const Cue *cue) {
    bool toxic = species_is_toxic(cue->kind);
    add_burst(effects, scene, &SPARKS, cue->position, 6, toxic ? RGB(0xC58BF0) : RGB(0xFFF6C8));
    if (toxic && cue->is_own) {
        add_caption(effects, scene, cue, "Yuck!", RGB(0xDDB0FF));
    }
}

static void take_cue(Effects *effects, const Scene *scene, const Cue *cue) {
    char points[16];
    switch (cue->type) {
    case CUE_BITE:
        add_bite(effects, scene, cue);
        break;
    case CUE_SPAWN:
        add_burst(effects, scene, &ARRIVAL, cue->position, 14, RGB(0xD8F6FF));
        break;
    case CUE_DEATH:
        add_death(effects, scene, cue);
        break;
    case CUE_PROP_SOLID:
        add_landing(effects, scene, cue);
        break;
    case CUE_JELLY:
        add_burst(effects, scene, &ARRIVAL, cue->position, 10, RGB(0x9CFF8A));
        break;
    case CUE_TAIL_BITTEN:
        add_burst(effects, scene, &IMPACT, cue->position, 0, COLOR_DANGER);
        break;
    case CUE_SCORE:
        if (cue->amount > 0) {
            snprintf(points, sizeof points, "+%u", cue->amount);
            add_caption(effects, scene, cue, points, COLOR_ACCENT);
        }
        break;
    default:
        break;
    }
    if (cue->is_own && (cue->type == CUE_DEATH || cue->type == CUE_TAIL_BITTEN)) {
        effects->shaking_until = scene->seconds + SHAKE_SECONDS;
    }
}

static void remember_bodies(Effects *effects, const Scene *scene) {
    effects->body_count = SDL_min(scene->snake_count, BODIES_MAX);
    for (uint32_t i = 0; i < effects->body_count; i++) {
        const SceneSnake *snake = &scene->snakes[i];
        BodySeen *body = &effects->bodies[i];
        body->id = snake->id;
        body->skin = snake->player->skin;
        body->count = SDL_min(snake->point_count / 2, BODY_SAMPLES);
        for (uint32_t j = 0; j < body->count; j++) {
            body->samples[j] = snake->points[j * snake->point_count / body->count];
        }
    }
}

void effects_take_cues(Effects *effects, const Scene *scene) {
    for (uint32_t i = 0; i < scene->cue_count; i++) {
        take_cue(effects, scene, &scene->cues[i]);
    }
    remember_bodies(effects, scene);
}

static void draw_burst(const Lens *lens, const Burst *burst, Point at, float progress) {
    const BurstStyle *style = burst->style;
    float flown = lens->reduced_motion ? 0.4F : ease_out(progress);
    float left = 1 - progress * progress;
    if (style->has_ring) {
        draw_arc(lens->canvas, at, (burst->radius + style->reach * flown) * lens->scale,
                 3 * lens->scale, 0, FULL_TURN, color_fade(burst->color, 0.8F * (1 - progress)));
    }
    for (uint32_t i = 0; i < style->pieces; i++) {
        float luck = chance(burst->seed, i);
        float angle = ((float)i + luck) * FULL_TURN / (float)style->pieces;
        float distance = burst->radius + style->reach * flown * (0.5F + 0.6F * luck);
        float size = (1 - 0.4F * luck) * (0.4F + 0.6F * left);
        draw_sprite_stretched(lens->canvas, style->sprite,
                              point_plus(at, point_polar(angle, distance * lens->scale)),
                              style->size * lens->scale, (Point){size, size}, angle + 2 * flown,
                              color_fade(burst->color, left));
    }
}

static void draw_caption(const Lens *lens, const Caption *caption, Point at, float progress) {
    TextStyle style = {.size = 22,
                       .color = color_fade(caption->color, 3 * (1 - progress)),
                       .align = ALIGN_CENTER,
                       .bold = true,
                       .outlined = true};
    float risen = lens->reduced_motion ? 0.5F : ease_out(progress);
    draw_text(lens->canvas, (Point){at.x, at.y - 24 - 34 * risen}, style, caption->text);
}

/* From 0 to 1 while it lasts. A replay that seeks backward makes ages negative. */
static bool progress_of(const Lens *lens, double started, float seconds, float *progress) {
    *progress = (float)(lens->seconds - started) / seconds;
    return *progress >= 0 && *progress < 1;
}

void effects_draw(const Effects *effects, const Lens *lens) {
    float progress = 0;
    for (const Burst *burst = effects->bursts; burst < effects->bursts + BURSTS_MAX; burst++) {
        if (burst->style && progress_of(lens, burst->started, burst->style->seconds, &progress)) {
            Images images = lens_images(lens, burst->position, burst->radius + 100);
            for (int i = 0; i < images.count; i++) {
                draw_burst(lens, burst, images.at[i], progress);
            }
        }
    }
    for (uint32_t slot = 0; slot < SDL_min(effects->caption_total, CAPTIONS_MAX); slot++) {
        const Caption *caption = &effects->captions[slot];
        if (progress_of(lens, caption->started, CAPTION_SECONDS, &progress)) {
            Images images = lens_images(lens, caption->position, 0);
            for (int i = 0; i < images.count; i++) {
                draw_caption(lens, caption, images.at[i], progress);
            }
        }
    }
}

Point effects_shake(const Effects *effects, double seconds) {
    float left = (float)(effects->shaking_until - seconds) / SHAKE_SECONDS;
    if (left <= 0 || left > 1) {
        return (Point){0, 0};
    }
    return (Point){9 * left * sinf(left * 31), 9 * left * cosf(left * 23)};
}
