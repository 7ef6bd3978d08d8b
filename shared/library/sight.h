/* What a handle may see: everything for a whole world, and one screen for a seat's view. */
#pragma once

#include "library/handle.h"

/* Empty for NULL. It lasts until the next step, or until another seat looks. */
const View *sight_of_handle(RatsnakeWorld *handle);

/* What is on the screen of a seat that is taken. It lasts as long. */
const View *sight_of_seat(RatsnakeWorld *handle, Seat seat);

/* Counts only the events that the handle may see. NULL past the last. */
const Event *sight_event(const RatsnakeWorld *handle, size_t index);
