/* Reads what Agones says: its sidecar to a server, and its allocation API to the hub. */
#pragma once

#include "base/error.h"
#include "proto/io/address.h"

/* Where players reach a server, on its node. */
typedef struct FleetAddress {
    char endpoint[INVITE_TEXT_SIZE]; /* HOST:PORT; empty if none is given that fits an invite */
    char ip[ADDRESS_TEXT_SIZE];      /* the node's external IPv4 address; may be empty */
} FleetAddress;

typedef struct FleetCounter {
    uint32_t count, capacity;
} FleetCounter;

typedef enum FleetState {
    FLEET_STARTING,
    FLEET_READY,
    FLEET_ALLOCATED,
    FLEET_OTHER, /* on its way to Ready, or to its end */
} FleetState;

typedef struct GameServerRecord {
    FleetState state;
    FleetAddress address;
    char last_allocated[64]; /* a time, which changes with every allocation */
    bool has_fingerprint, has_counter;
    FleetCounter counter; /* as allocators see it, without the writes that the sidecar holds back */
} GameServerRecord;

bool agones_read_game_server(const char *text, GameServerRecord *record);
bool agones_read_counter(const char *text, FleetCounter *counter);

typedef struct FleetAllocation {
    char name[64];
    FleetAddress address;
} FleetAllocation;

/* A refusal is an ordinary answer, whose state is UnAllocated or Contention. `error` then has that,
   or whatever Kubernetes had to say. */
bool agones_read_allocation(const char *text, FleetAllocation *allocation, Error *error);
