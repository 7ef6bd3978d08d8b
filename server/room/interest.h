/* Finds what is near each viewer, through a coarse grid that is built once a tick. */
#pragma once

#include "proto/snapshot/snapshot.h"

typedef struct Interest Interest;

Interest *interest_create(const Rules *rules);
void interest_destroy(Interest *interest);

/* For the snapshots of that tick. The view must stay valid for the calls to interest_select. */
void interest_index(Interest *interest, const View *exact, Tick tick);

/* Fills the offer's lists with what lies within `margin` of the screen around `centre`, and its
   fringe with what lies a little further. A snake counts if any of its body does, and the viewer's
   own is offered whole. The lists last until the next call. */
void interest_select(Interest *interest, Vec centre, Fixed margin, SnapshotOffer *offer);

/* The last offer's list of creatures. They are copies, so the caller may suit them to the viewer.
 */
ViewCreature *interest_creatures(Interest *interest);
