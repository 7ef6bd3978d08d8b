#include "server/room/camera.h"

enum { OWN_DEATH_TICKS = 3 * TICKS_PER_SECOND, WATCHED_DEATH_TICKS = TICKS_PER_SECOND };

void camera_linger(Room *room, Seat seat) {
    Vec place = world_standing(room->world, seat).position;
    for (uint32_t i = 0; i < room->member_count; i++) {
        Member *member = room->members[i];
        if (member->seat == seat || member->camera.watched == seat) {
            Tick ticks = member->seat == seat ? OWN_DEATH_TICKS : WATCHED_DEATH_TICKS;
            member->camera = (MemberCamera){place, SEAT_NONE, room->tick + ticks};
        }
    }
}

void camera_step(Member *member, int32_t direction) {
    const Room *room = member->room;
    uint32_t count = room->seat_count;
    uint32_t seat = member->camera.watched < count ? member->camera.watched : 0;
    for (uint32_t tried = 0; tried < count; tried++) {
        seat = (seat + (direction < 0 ? count - 1 : 1)) % count;
        if (world_standing(room->world, (Seat)seat).alive) {
            member->camera.watched = (Seat)seat;
            member->camera.held_until = room->tick;
            return;
        }
    }
}

static Seat living_leader(const Room *room) {
    Seat leader = SEAT_NONE;
    uint32_t best = 0;
    for (uint32_t seat = 0; seat < room->seat_count; seat++) {
        Standing standing = world_standing(room->world, (Seat)seat);
        if (standing.alive && (leader == SEAT_NONE || standing.score > best)) {
            leader = (Seat)seat;
            best = standing.score;
        }
    }
    return leader;
}

PlayerId camera_update(Member *member, const ViewSelf *self) {
    const Room *room = member->room;
    MemberCamera *camera = &member->camera;
    Tick tick = room->tick;
    if (self->snake != 0) {
        *camera = (MemberCamera){self->head.position, SEAT_NONE, tick};
        return 0;
    }
    if (self->respawn_ticks > 0 || tick_since(camera->held_until, tick) > 0) {
        return 0;
    }
    camera->held_until = tick;
    if (camera->watched == SEAT_NONE || !world_standing(room->world, camera->watched).alive) {
        camera->watched = living_leader(room);
    }
    if (camera->watched == SEAT_NONE) {
        return 0;
    }
    Standing watched = world_standing(room->world, camera->watched);
    camera->centre = watched.position;
    return watched.player;
}
