/* What could kill a head within the next second or so, as discs around it. */
#pragma once

#include "bot/sight.h"

/* A path is looked at in probes, one body point apart. */
enum { PROBE_COUNT = 12, HAZARDS_MAX = 160 };

typedef struct Hazard {
    Vec offset;                      /* from the head */
    Fixed radius;                    /* a head's centre should stay outside this */
    uint8_t first_probe, last_probe; /* when it is there */
    uint8_t weight;                  /* less for a guess than for a fact */
} Hazard;

typedef struct Hazards {
    Hazard items[HAZARDS_MAX];
    uint32_t count;
    Fixed range;          /* no path that is looked at goes further from the head */
    Fixed wall_clearance; /* what a head's centre should keep from a wall */
} Hazards;

enum { HAZARD_CERTAIN = 8 };

/* In a crowd too thick for the list, the farthest are left out. */
void hazards_gather(Hazards *hazards, const Sight *sight);
