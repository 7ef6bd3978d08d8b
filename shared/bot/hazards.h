/* What could kill a head within the next second or so, as discs around it. */
#pragma once

#include "bot/sight.h"

/* A path is looked at in probes, one body point apart. */
enum { PROBE_COUNT = 12, HAZARDS_MAX = 160 };

typedef struct Hazard {
    Vec offset;                      /* from the head */
    Fixed core;                      /* a head whose centre is inside this dies */
    Fixed radius;                    /* and one outside this is at ease */
    uint8_t first_probe, last_probe; /* when it is there */
    bool is_guess;
} Hazard;

typedef struct Hazards {
    Hazard items[HAZARDS_MAX];
    uint32_t count;
    bool has_oncoming; /* a rival's head is near enough to meet */
    Fixed range;       /* no path that is looked at goes further from the head */
} Hazards;

/* Room for a late reaction and for the gaps between probes. */
#define HAZARD_MARGIN FIXED(9)

/* In a crowd too thick for the list, the farthest are left out. */
void hazards_gather(Hazards *hazards, const Sight *sight);
