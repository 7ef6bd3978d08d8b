/* A solo run as bytes: a version, who sits where with each bot's memory, and then the world. */
#pragma once

#include "server/room/state.h"

/* Fills a room that has no round yet. If it fails, the room is untouched. */
bool saved_run_load(Room *room, void *owner, const uint8_t *bytes, size_t size, Error *error);
