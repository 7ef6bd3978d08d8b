/* Brief flourishes that cues set off. Each is a function of its age, so a pause holds them. */
#pragma once

#include "client/app/draw/lens.h"

enum { BURSTS_MAX = 96, CAPTIONS_MAX = 8, BODIES_MAX = 64, BODY_SAMPLES = 40 };

typedef struct BurstStyle BurstStyle;

typedef struct Burst {
    const BurstStyle *style; /* NULL in an unused slot */
    Point position;
    float radius; /* of the ring from which the pieces start */
    Color color;
    uint32_t seed;
    double started;
} Burst;

typedef struct Caption {
    char text[32];
    Point position;
    Color color;
    double started;
} Caption;

/* A snake has left the scene by the time that its death is cued, so its outline is kept. */
typedef struct BodySeen {
    EntityId id;
    uint32_t skin, count;
    Point samples[BODY_SAMPLES];
} BodySeen;

/* Starts zeroed. When a ring is full, its oldest entry gives way. */
typedef struct Effects {
    Burst bursts[BURSTS_MAX];
    Caption captions[CAPTIONS_MAX];
    BodySeen bodies[BODIES_MAX];
    uint32_t burst_total, caption_total, body_count;
    double shaking_until;
} Effects;

void effects_take_cues(Effects *effects, const Scene *scene);
void effects_draw(const Effects *effects, const Lens *lens);

/* How far to push the camera, in world units. */
Point effects_shake(const Effects *effects, double seconds);
