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
    char text[32], note[32]; /* the note is a smaller line under it */
    Point position;
    Color color;
    float size;
    float drop; /* in canvas units, to keep clear of the one before */
    double started;
} Caption;

/* The fanfare of the player's latest pen. */
typedef struct PenCheer {
    uint32_t size, factor; /* both 0 if there has been none */
    Point centre;
    float radius;
    Color color;
    double started;
    bool words_above;
} PenCheer;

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
    PenCheer cheer;
    uint32_t burst_total, caption_total, body_count;
    double shaking_until;
    float shake; /* in world units, at its start */
} Effects;

void effects_take_cues(Effects *effects, const Scene *scene);

/* The first goes under everything that can kill or be eaten, and the second over it. */
void effects_draw_on_ground(const Effects *effects, const Lens *lens);
void effects_draw(const Effects *effects, const Lens *lens, const Scene *scene);

/* How far to push the camera, in world units. */
Point effects_shake(const Effects *effects, double seconds);
