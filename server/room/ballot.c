#include "server/room/ballot.h"

#include "server/room/announce.h"

/* A family's votes all count. More people at one address share that many. */
enum { VOTES_PER_HOUSEHOLD = 3, WHOLE_VOTE = 1 << 16 };

static bool seats_everybody(const Room *room, Mode mode) {
    uint32_t wanted = min_u32(room->people_wanting_seats, (uint32_t)room->rules.seats);
    return mode_info(mode)->seats_max >= wanted;
}

/* The choices begin after the mode just played, so with no votes the rotation simply turns. */
void ballot_open(Room *room) {
    const Rotation *rotation = &room->terms.rotation;
    Rotation *choices = &room->ballot.choices;
    uint32_t first = 0;
    for (uint32_t i = 0; i < rotation->count; i++) {
        first = rotation->modes[i] == (Mode)room->rules.mode ? i + 1 : first;
    }
    choices->count = 0;
    bool is_open = !room->policy->last_round && room->terms.start != START_LEADER;
    for (uint32_t i = 0; is_open && i < rotation->count; i++) {
        Mode mode = rotation->modes[(first + i) % rotation->count];
        if (seats_everybody(room, mode)) {
            choices->modes[choices->count++] = mode;
        }
    }

    /* As if last told long ago, so that it goes out at once. */
    room->ballot.bulletin = (Bulletin){true, room->tick - INT32_MAX};
}

void ballot_close(Room *room) {
    room->ballot = (Ballot){0};
    for (uint32_t i = 0; i < room->member_count; i++) {
        room->members[i]->vote = 0;
    }
}

void ballot_take_vote(Member *member, uint32_t mode) {
    Ballot *ballot = &member->room->ballot;
    for (uint32_t i = 0; i < ballot->choices.count; i++) {
        if (ballot->choices.modes[i] == mode) {
            ballot->bulletin.changed |= member->vote != mode + 1;
            member->vote = mode + 1;
        }
    }
}

static uint32_t weight_of(const Member *voter) {
    const Room *room = voter->room;
    uint32_t sharers = 0;
    for (uint32_t i = 0; voter->household != 0 && i < room->member_count; i++) {
        sharers += room->members[i]->vote != 0 && room->members[i]->household == voter->household;
    }
    return WHOLE_VOTE * VOTES_PER_HOUSEHOLD / max_u32(sharers, VOTES_PER_HOUSEHOLD);
}

typedef struct VoteCount {
    uint32_t heads[MODE_COUNT]; /* by mode */
    Mode winner;
} VoteCount;

static VoteCount count_votes(const Room *room) {
    const Rotation *choices = &room->ballot.choices;
    VoteCount count = {.winner = choices->modes[0]};
    uint32_t weights[MODE_COUNT] = {0};
    for (uint32_t i = 0; i < room->member_count; i++) {
        const Member *member = room->members[i];
        if (member->vote != 0) {
            count.heads[member->vote - 1]++;
            weights[member->vote - 1] += weight_of(member);
        }
    }
    for (uint32_t i = 1; i < choices->count; i++) {
        Mode mode = choices->modes[i];
        count.winner = weights[mode] > weights[count.winner] ? mode : count.winner;
    }
    return count;
}

RoomChoices room_choices(const Room *room) {
    const SeriesPlan *plan = &room->lobby.plan;
    if (room->terms.start == START_LEADER) {
        return (RoomChoices){plan, .has_mode = true, .mode = (Mode)plan->mode};
    }
    if (room->terms.rotation.count == 0 || room->ballot.choices.count == 0) {
        return (RoomChoices){.has_mode = room->terms.rotation.count > 0, .mode = (Mode)plan->mode};
    }
    VoteCount count = count_votes(room);
    return (RoomChoices){NULL, true, count.heads[count.winner] > 0, count.winner};
}

static void send_count(Member *member, const VoteCount *count) {
    const Rotation *choices = &member->room->ballot.choices;
    uint32_t modes[MODE_COUNT], votes[MODE_COUNT];
    for (uint32_t i = 0; i < choices->count; i++) {
        modes[i] = choices->modes[i];
        votes[i] = count->heads[modes[i]];
    }
    Rs__Ballot ballot = RS__BALLOT__INIT;
    ballot.n_modes = ballot.n_votes = choices->count;
    ballot.modes = modes;
    ballot.votes = votes;
    ballot.winner = count->winner;
    ballot.yours = member->vote;
    announce_to(member, SERVER_MESSAGE(BALLOT, ballot, &ballot));
}

void ballot_update(Room *room) {
    if (room->ballot.choices.count < 2 || !room_take_bulletin(room, &room->ballot.bulletin)) {
        return;
    }
    VoteCount count = count_votes(room);
    for (uint32_t i = 0; i < room->member_count; i++) {
        if (member_is_connected(room->members[i])) {
            send_count(room->members[i], &count);
        }
    }
}
