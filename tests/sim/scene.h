/* Sets up and steps worlds for the simulation's tests. Lengths are in units, angles in degrees. */
#pragma once

#include "base/check.h"
#include "sim/inspect.h"
#include "tests/unit.h"

/* `settings` changes the default rules, as in "seats=2 mode=waves". */
Rules rules_with(const char *settings);
World *live_world(uint64_t seed, const char *settings);

/* With spawns off, in an arena of 4000 by 4000 unless the settings say otherwise. */
World *stage(const char *settings);

Vec at(double x, double y);
double units(Fixed value);
double distance_between(const World *world, Vec a, Vec b);

void put_snake(World *world, Seat seat, Vec position, double angle, double length);
EntityId put_prop(World *world, PropKind kind, Vec position, double radius);
EntityId put_creature(World *world, CreatureKind kind, Vec position);

/* A mouse of tier 1 that notices nothing and pauses for good. */
EntityId put_bait(World *world, Vec position);

Events step(World *world);
Events steer(World *world, Seat seat, double angle);
Events join(World *world, Seat seat);
Events leave(World *world, Seat seat);
void join_all(World *world);

/* Returns how many events of the type there were. */
uint32_t run(World *world, uint32_t ticks, EventType counted);

/* Fails the test if none comes within so many ticks. */
Event run_until(World *world, EventType type, uint32_t ticks);

/* Steers every snake after the nearest creature, which makes for an eventful match. */
Events step_chasing(World *world);

/* Turns every snake as hard as it can, which keeps it where it is. */
Events step_circling(World *world);

const Event *find_event(Events events, EventType type);
SnakeInfo snake_in(const World *world, Seat seat);

/* Its id is 0 if it is gone. */
CreatureInfo creature_with_id(const World *world, EntityId id);

uint32_t count_creatures_of(const World *world, Seat owner);
uint32_t count_props(World *world, PropKind kind);

/* The caller frees it. */
uint8_t *save_of(const World *world, size_t *size);

/* Destroys the world, and returns what its save loads as. */
World *reload(World *world);

/* Likewise, with the first field of this entity and name given another value in between. */
World *reload_with(World *world, const char *entity, const char *name, uint32_t value);
