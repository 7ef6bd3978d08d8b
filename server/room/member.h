/* A room's list of people and bots: their names and skins, and how they stand in the round. */
#pragma once

#include "server/room/state.h"

/* `wish` gives the id, the name, and the skin plus one or 0. The member gets a name and a skin that
   nobody else in the room has, and no seat yet. */
Member *member_add(Room *room, PlayerInfo wish);

/* It must have no seat. Frees it, and remembers its name for a while. */
void member_remove(Member *member);

/* Also true for a name that only looks like a member's. */
bool member_name_is_taken(const Room *room, const char *name);

/* Empty unless the world has seated this very member. */
Standing member_standing(const Member *member);
ViewSelf member_self(const Member *member);

PlayerResult member_result(const Member *member, uint32_t rank);

/* Whether it has a snake, or one is coming. */
bool member_is_in_the_running(const Member *member);
