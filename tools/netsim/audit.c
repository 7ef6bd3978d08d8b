#include "tools/netsim/audit.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

/* The protocol's 35 s, which the server looks at once a second. */
#define HELD_MIN SECONDS(35)
#define HELD_MAX SECONDS(37)

/* The server's second of silence, after the last packet that may have been on its way. */
#define CRASH_NOTICED_AFTER MILLISECONDS(2500)

enum { SENT_RESULTS_MAX = 64 };

typedef struct Score {
    uint32_t points, meals, deaths;
} Score;

typedef struct SentResult {
    uint32_t rank, points;
    bool may_be_lost; /* with a connection */
} SentResult;

typedef struct BookedPerson {
    bool exists, present, connected, crashed, wished_to_watch;
    Identity identity;
    char room[ROOM_NAME_SIZE];
    Microseconds lost_at, crashed_at;
    uint64_t seen_in_review;
    SentResult results[SENT_RESULTS_MAX]; /* not yet shown, oldest first */
    uint32_t result_count;
} BookedPerson;

typedef struct BookedSeat {
    PlayerId player;
    Score score;
    bool alive;
    uint32_t alive_ticks;
} BookedSeat;

/* What an identity had when it gave up a seat. */
typedef struct KeptScore {
    Identity identity;
    Score score;
    PlayerId watcher; /* who gave it up for this very step, and stays in the room */
    bool was_alive;
    bool is_tied; /* with that of another window */
} KeptScore;

typedef struct BookedRound {
    char room[ROOM_NAME_SIZE];
    bool counts, is_over, is_stored, is_restarted;
    bool awaits_step;  /* somebody has been moved in, and is not seated until then */
    bool is_ambiguous; /* between two windows, so only the points are certain */
    BookedSeat *seats;
    Seat seat_count;
    KeptScore *kept;
    uint32_t kept_count, kept_capacity;
    bool left_seat_free;    /* at the last review, as it may for a tick after somebody falls idle */
    uint32_t people_listed; /* in the review under way */
} BookedRound;

struct Audit {
    EffectCounts *counts;
    Error fault;
    Microseconds now; /* of the last review */
    uint64_t reviews, rounds_finished;

    BookedPerson *people; /* by id, with gaps for the bots */
    uint32_t id_limit, id_capacity;
    uint32_t present, listed;
    Identity replaced; /* whose old place the join under way has given up */

    BookedRound *rounds; /* one for each room */
    uint32_t round_count, round_capacity;
};

Audit *audit_create(EffectCounts *counts) {
    Audit *audit = memory_new(1, sizeof *audit);
    audit->counts = counts;
    return audit;
}

static void free_round(BookedRound *round) {
    free(round->seats);
    free(round->kept);
}

void audit_destroy(Audit *audit) {
    for (uint32_t i = 0; i < audit->round_count; i++) {
        free_round(&audit->rounds[i]);
    }
    free(audit->rounds);
    free(audit->people);
    free(audit);
}

void audit_fail(Audit *audit, const char *format, ...) {
    if (audit_fault(audit) == NULL) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(audit->fault.text, sizeof audit->fault.text, format, arguments);
        va_end(arguments);
        error_prefix(&audit->fault, "after %.1f s, ", (double)audit->now / 1e6);
    }
}

const char *audit_fault(const Audit *audit) {
    return audit->fault.text[0] != '\0' ? audit->fault.text : NULL;
}

/* NULL for a bot. */
static BookedPerson *find_person(const Audit *audit, PlayerId player) {
    return player < audit->id_limit && audit->people[player].exists ? &audit->people[player] : NULL;
}

static bool is_in(const BookedPerson *person, const char *room) {
    return person->present && strcmp(person->room, room) == 0;
}

/* Rounds and their seats. */

static BookedRound *round_in(Audit *audit, const char *room) {
    for (uint32_t i = 0; i < audit->round_count; i++) {
        if (strcmp(audit->rounds[i].room, room) == 0) {
            return &audit->rounds[i];
        }
    }
    audit->rounds = memory_reserve(audit->rounds, &audit->round_capacity, audit->round_count + 1,
                                   sizeof(BookedRound));
    BookedRound *round = &audit->rounds[audit->round_count++];
    *round = (BookedRound){0};
    text_copy(round->room, sizeof round->room, room);
    return round;
}

static BookedSeat *find_seat(const BookedRound *round, PlayerId player) {
    for (uint32_t i = 0; i < round->seat_count; i++) {
        if (round->seats[i].player == player) {
            return &round->seats[i];
        }
    }
    return NULL;
}

static KeptScore *find_kept(const BookedRound *round, const Identity *identity) {
    for (uint32_t i = 0; i < round->kept_count; i++) {
        if (identity_equal(&round->kept[i].identity, identity)) {
            return &round->kept[i];
        }
    }
    return NULL;
}

/* Giving up a living snake is a death, and of two windows' scores the better stays. */
static void give_up_seat(Audit *audit, BookedRound *round, BookedSeat *seat) {
    const BookedPerson *person = find_person(audit, seat->player);
    if (person != NULL && round->counts) {
        KeptScore fresh = {person->identity, seat->score, .was_alive = seat->alive};
        fresh.watcher = is_in(person, round->room) ? seat->player : 0;
        fresh.score.deaths += seat->alive;
        KeptScore *kept = find_kept(round, &person->identity);
        if (kept == NULL) {
            round->kept = memory_reserve(round->kept, &round->kept_capacity, round->kept_count + 1,
                                         sizeof(KeptScore));
            round->kept[round->kept_count++] = fresh;
        } else if (fresh.score.points >= kept->score.points) {
            fresh.is_tied = fresh.score.points == kept->score.points;
            *kept = fresh;
        }
        audit->counts->of[EFFECT_SPECTATE] += is_in(person, round->room);
    }
    *seat = (BookedSeat){0};
}

static void take_seat(Audit *audit, BookedRound *round, BookedSeat *seat,
                      const Standing *standing) {
    PlayerId player = standing->player;
    if (find_seat(round, player) != NULL) {
        audit_fail(audit, "player %u has two seats in %s", player, round->room);
    }
    seat->player = player;
    const BookedPerson *person = find_person(audit, player);
    KeptScore *kept = person != NULL ? find_kept(round, &person->identity) : NULL;

    /* A window that falls idle does so after the step's newcomers, such as its twin, are seated. */
    if (kept != NULL && kept->watcher != 0 && kept->watcher != player) {
        round->is_ambiguous = true;
        kept = standing->score >= kept->score.points ? kept : NULL;
    }
    if (kept != NULL) {
        audit->counts->of[EFFECT_RETURN_WITH_SCORE] += kept->score.points > 0;
        seat->score = kept->score;
        round->is_ambiguous |= kept->is_tied;
        *kept = round->kept[--round->kept_count];
    }
}

/* For when the room has closed, or has gone on to another round. */
static void close_round(Audit *audit, BookedRound *round) {
    for (uint32_t i = 0; i < round->seat_count && !round->is_stored && !round->is_restarted; i++) {
        give_up_seat(audit, round, &round->seats[i]);
    }
    for (uint32_t i = 0; i < round->kept_count && !round->is_stored && !round->is_restarted; i++) {
        if (round->kept[i].score.points > 0) {
            audit_fail(audit, "a round in %s is gone, and a score of %u was never stored",
                       round->room, round->kept[i].score.points);
        }
    }
    free_round(round);
    *round = audit->rounds[--audit->round_count];
}

static BookedRound *begin_round(Audit *audit, const char *room, bool counts) {
    close_round(audit, round_in(audit, room));
    BookedRound *round = round_in(audit, room);
    round->counts = counts;
    return round;
}

/* A seat that was given up and taken again within a tick shows by its clock, which begins anew. */
static void follow_seats(Audit *audit, BookedRound *round, const World *world) {
    for (Seat i = 0; i < round->seat_count; i++) {
        Standing standing = world_standing(world, i);
        BookedSeat *seat = &round->seats[i];
        if (seat->player != standing.player || standing.alive_ticks < seat->alive_ticks ||
            (standing.alive && standing.alive_ticks == seat->alive_ticks)) {
            give_up_seat(audit, round, seat);
        }
    }
    for (Seat i = 0; i < round->seat_count; i++) {
        Standing standing = world_standing(world, i);
        if (round->seats[i].player != standing.player) {
            take_seat(audit, round, &round->seats[i], &standing);
        }
    }
    for (uint32_t i = 0; i < round->kept_count; i++) {
        round->kept[i].watcher = 0;
    }
}

static void add_event(BookedRound *round, const Event *event) {
    if (event->type == EVENT_EAT || event->type == EVENT_BOUNTY) {
        round->seats[event->seat].score.points += event->amount;
        round->seats[event->seat].score.meals += event->type == EVENT_EAT;
    } else if (event->type == EVENT_DEATH) {
        round->seats[event->seat].score.deaths++;
    }
    round->is_over |= event->type == EVENT_ROUND_OVER;
}

/* No event gives the bonus for a wave, but it is the same for everybody. */
static void add_wave_bonus(BookedRound *round, const World *world) {
    uint32_t bonus = UINT32_MAX;
    for (Seat i = 0; i < round->seat_count; i++) {
        BookedSeat *seat = &round->seats[i];
        if (seat->player != 0) {
            bonus =
                bonus != UINT32_MAX ? bonus : world_standing(world, i).score - seat->score.points;
            seat->score.points += bonus;
        }
    }
}

static void check_seat(Audit *audit, const BookedRound *round, BookedSeat *seat,
                       const Standing *standing) {
    const BookedPerson *person = find_person(audit, seat->player);
    if (person != NULL && !is_in(person, round->room)) {
        audit_fail(audit, "player %u has a seat in %s, and is not there", seat->player,
                   round->room);
    }
    if (standing->score != seat->score.points) {
        audit_fail(audit, "player %u has %u points in %s, and has earned %u", seat->player,
                   standing->score, round->room, seat->score.points);
    }
    seat->alive = standing->alive;
    seat->alive_ticks = standing->alive_ticks;
}

void audit_step(Audit *audit, const char *room, const World *world, Events events) {
    bool is_new_warm_up = world_tick(world) == 1 && rules_are_warm_up(world_rules(world));
    BookedRound *round = is_new_warm_up ? begin_round(audit, room, false) : round_in(audit, room);
    if (round->is_stored || (round->seats == NULL) != (world_tick(world) == 1)) {
        audit_fail(audit, "%s plays a round that has ended or never began", room);
        return;
    }
    if (round->seats == NULL) {
        round->seat_count = (Seat)rules_seats(world_rules(world));
        round->seats = memory_new(round->seat_count, sizeof(BookedSeat));
    }
    round->awaits_step = false;
    follow_seats(audit, round, world);
    bool is_new_wave = false;
    for (uint32_t i = 0; i < events.count; i++) {
        add_event(round, &events.items[i]);
        is_new_wave |= events.items[i].type == EVENT_WAVE;
    }
    if (is_new_wave) {
        add_wave_bonus(round, world);
    }
    for (Seat i = 0; i < round->seat_count; i++) {
        Standing standing = world_standing(world, i);
        check_seat(audit, round, &round->seats[i], &standing);
    }
}

void audit_restart(Audit *audit, const char *room) {
    round_in(audit, room)->is_restarted = true;
}

/* Results. */

static void check_row(Audit *audit, const BookedRound *round, const PlayerResult *row,
                      Score score) {
    const Standing *stored = &row->standing;
    bool details_agree = stored->meals == score.meals && stored->deaths == score.deaths;
    if (stored->score != score.points || !(details_agree || round->is_ambiguous)) {
        audit_fail(
            audit,
            "%s stored %u points, %u meals and %u deaths for player %u, who had %u, %u and %u",
            round->room, stored->score, stored->meals, stored->deaths, row->info.id, score.points,
            score.meals, score.deaths);
    }
}

static void expect_shown(BookedPerson *person, const PlayerResult *row) {
    if (person->result_count < SENT_RESULTS_MAX) {
        person->results[person->result_count++] =
            (SentResult){row->rank, row->standing.score, .may_be_lost = !person->connected};
    }
}

/* Each row uses up its seat, so that a second row for it finds none. */
static void check_ranked_row(Audit *audit, BookedRound *round, const PlayerResult *row) {
    BookedSeat *seat = find_seat(round, row->info.id);
    BookedPerson *person = find_person(audit, row->info.id);
    if (seat == NULL || (person != NULL && !is_in(person, round->room))) {
        audit_fail(audit, "%s stored a row too many for player %u", round->room, row->info.id);
        return;
    }
    if (!identity_equal(&row->identity, person != NULL ? &person->identity : &(Identity){0})) {
        audit_fail(audit, "%s stored player %u under another identity", round->room, row->info.id);
    }
    check_row(audit, round, row, seat->score);
    *seat = (BookedSeat){0};
    if (person != NULL) {
        expect_shown(person, row);
    }
}

/* A seat with no row must have been given up since the last step. */
static void check_seats_left_over(Audit *audit, BookedRound *round, bool is_finished) {
    for (uint32_t i = 0; i < round->seat_count; i++) {
        BookedSeat *seat = &round->seats[i];
        const BookedPerson *person = find_person(audit, seat->player);
        bool stayed = person != NULL ? is_in(person, round->room) && !person->wished_to_watch
                                     : seat->player != 0 && is_finished;
        if (stayed) {
            audit_fail(audit, "%s stored no row for player %u", round->room, seat->player);
        }
        give_up_seat(audit, round, seat);
    }
}

static void check_leaver_row(Audit *audit, BookedRound *round, const PlayerResult *row,
                             bool is_finished) {
    KeptScore *kept = find_kept(round, &row->identity);
    if (kept == NULL) {
        audit_fail(audit, "%s stored a row too many for leaver %u", round->room, row->info.id);
        return;
    }
    /* It is no death to be sent out of a room that closes. */
    kept->score.deaths -=
        !is_finished && kept->was_alive && row->standing.deaths < kept->score.deaths;
    round->is_ambiguous |= kept->is_tied;
    check_row(audit, round, row, kept->score);
    *kept = round->kept[--round->kept_count];
    audit->counts->of[EFFECT_LEAVER_STORED]++;
}

void audit_result(Audit *audit, const RoundResult *result) {
    BookedRound *round = round_in(audit, result->room);
    bool is_finished = result->round.phase == ROUND_OVER;
    if (round->is_stored || !round->counts) {
        audit_fail(audit, "%s stored a round twice, or a warm-up", round->room);
    }
    round->is_stored = true;
    for (uint32_t i = 0; i < result->player_count; i++) {
        check_ranked_row(audit, round, &result->players[i]);
    }
    check_seats_left_over(audit, round, is_finished);
    for (uint32_t i = 0; i < result->leaver_count; i++) {
        check_leaver_row(audit, round, &result->leavers[i], is_finished);
    }
    for (uint32_t i = 0; i < round->kept_count; i++) {
        if (round->kept[i].score.points > 0) {
            audit_fail(audit, "%s did not store a leaver's %u points", round->room,
                       round->kept[i].score.points);
        }
    }
    audit->rounds_finished += is_finished;
    audit->counts->rounds[result->rules->edition - 1][result->rules->mode] += is_finished;
}

void audit_shown(Audit *audit, PlayerId player, uint32_t rank, uint32_t score) {
    BookedPerson *person = find_person(audit, player);
    if (rank == 0) {
        return;
    }
    for (uint32_t i = 0; person != NULL && i < person->result_count; i++) {
        SentResult *sent = &person->results[i];
        if (sent->rank == rank && sent->points == score) {
            /* An equal one that was lost stands in for this one, which is then no longer owed. */
            for (uint32_t j = i + 1; sent->may_be_lost && j < person->result_count; j++) {
                SentResult *later = &person->results[j];
                later->may_be_lost |= later->rank == rank && later->points == score;
            }
            person->result_count -= i + 1;
            memmove(person->results, sent + 1, person->result_count * sizeof *sent);
            audit->counts->of[EFFECT_RESULT_SHOWN]++;
            return;
        }
        if (!sent->may_be_lost) {
            break;
        }
    }
    audit_fail(audit, "player %u was shown rank %u and %u points, which is not their next result",
               player, rank, score);
}

bool audit_owes_result(const Audit *audit, PlayerId player) {
    const BookedPerson *person = find_person(audit, player);
    return person != NULL && person->result_count > 0 &&
           !person->results[person->result_count - 1].may_be_lost;
}

/* People. */

void audit_crash(Audit *audit, PlayerId player) {
    BookedPerson *person = find_person(audit, player);
    if (person != NULL && person->present) {
        person->crashed = true;
        person->crashed_at = audit->now;
        audit->counts->of[EFFECT_CRASH]++;
    }
}

void audit_wish_to_watch(Audit *audit, PlayerId player) {
    BookedPerson *person = find_person(audit, player);
    if (person != NULL) {
        person->wished_to_watch = true;
    }
}

/* Two windows may share an identity. But a join takes the place of a game that has crashed. */
static void check_other_selves(Audit *audit, const Notice *join) {
    bool has_replaced = identity_equal(&audit->replaced, join->identity);
    for (PlayerId id = 0; id < audit->id_limit; id++) {
        const BookedPerson *other = &audit->people[id];
        if (!other->present || !identity_equal(&other->identity, join->identity)) {
            continue;
        }
        audit->counts->of[EFFECT_SECOND_WINDOW] += !other->crashed;
        if (other->crashed && !has_replaced &&
            audit->now > other->crashed_at + CRASH_NOTICED_AFTER) {
            audit_fail(audit, "player %u has come back as %u, and holds both places", id,
                       join->player);
        }
    }
}

static void add_person(Audit *audit, const Notice *join) {
    check_other_selves(audit, join);
    audit->replaced = (Identity){0};
    audit->people =
        memory_reserve(audit->people, &audit->id_capacity, join->player + 1, sizeof(BookedPerson));
    while (audit->id_limit <= join->player) {
        audit->people[audit->id_limit++] = (BookedPerson){0};
    }
    BookedPerson *person = &audit->people[join->player];
    if (person->exists) {
        audit_fail(audit, "the id %u was given out twice", join->player);
    }
    *person = (BookedPerson){
        .exists = true, .present = true, .connected = true, .identity = *join->identity};
    text_copy(person->room, sizeof person->room, join->room);
    audit->present++;
}

static void note_link_change(Audit *audit, BookedPerson *person, bool connected) {
    person->connected = connected;
    person->lost_at = audit->now;
    for (uint32_t i = 0; i < person->result_count; i++) {
        person->results[i].may_be_lost = true;
    }
}

static void remove_person(Audit *audit, BookedPerson *person, const Notice *notice) {
    if (strcmp(notice->text, "did not come back") == 0) {
        audit->counts->of[EFFECT_SEAT_EXPIRED]++;
        if (person->connected || audit->now + SECONDS(1) < person->lost_at + HELD_MIN) {
            audit_fail(audit, "the seat of player %u was not held long enough", notice->player);
        }
    }
    audit->counts->of[EFFECT_LEAVE] += strcmp(notice->text, "left") == 0;
    if (strcmp(notice->text, "joined anew") == 0) {
        audit->counts->of[EFFECT_RETURN_AFTER_CRASH] += person->crashed;
        audit->replaced = person->identity;
    }
    note_link_change(audit, person, false);
    person->present = false;
    audit->present--;
}

static void follow_person(Audit *audit, const Notice *notice) {
    BookedPerson *person = find_person(audit, notice->player);
    if (person == NULL || !person->present ||
        !identity_equal(&person->identity, notice->identity)) {
        audit_fail(audit, "the server tells of player %u, who is not there", notice->player);
    } else if (notice->type == NOTICE_LEFT) {
        remove_person(audit, person, notice);
    } else if (notice->type == NOTICE_MOVED) {
        text_copy(person->room, sizeof person->room, notice->room);
        round_in(audit, notice->room)->awaits_step = true;
        audit->counts->of[EFFECT_MOVE]++;
    } else {
        note_link_change(audit, person, notice->type == NOTICE_RESUMED);
        audit->counts->of[person->connected ? EFFECT_RESUME : EFFECT_LINK_LOST]++;
    }
}

void audit_notice(Audit *audit, const Notice *notice) {
    switch (notice->type) {
    case NOTICE_JOINED:
        add_person(audit, notice);
        break;
    case NOTICE_RESUMED:
    case NOTICE_LOST:
    case NOTICE_LEFT:
    case NOTICE_MOVED:
        follow_person(audit, notice);
        break;
    case NOTICE_REFUSED:
        audit->counts->of[EFFECT_REFUSAL]++;
        break;
    case NOTICE_ROUND_STARTED:
        begin_round(audit, notice->room, true);
        break;
    default:
        break;
    }
}

/* The review. */

static bool is_seated(const BookedRound *round) {
    return !round->is_stored && !round->awaits_step;
}

static void review_player(void *context, const PlayerStatus *status) {
    Audit *audit = context;
    PlayerId id = status->info.id;
    BookedPerson *person = find_person(audit, id);
    if (status->info.is_bot && person == NULL) {
        return;
    }
    if (person == NULL || !is_in(person, status->room) ||
        person->seen_in_review == audit->reviews || person->connected != status->connected) {
        audit_fail(audit, "%s lists player %u against the server's own notices", status->room, id);
        return;
    }
    person->seen_in_review = audit->reviews;
    audit->listed++;
    if (!person->connected && audit->now > person->lost_at + HELD_MAX) {
        audit_fail(audit, "the seat of player %u is held for too long", id);
    }
    BookedRound *round = round_in(audit, status->room);
    round->people_listed++;
    if (is_seated(round) && (find_seat(round, id) == NULL) != status->spectating) {
        audit_fail(audit, "player %u %s in %s", id,
                   status->spectating ? "watches from a seat" : "plays with no seat", status->room);
    }
}

/* Only a named room may keep latecomers from a seat that is free, or that a bot has. */
static void review_room(void *context, const RoomStatus *status) {
    Audit *audit = context;
    BookedRound *round = round_in(audit, status->name);
    uint32_t seated = 0;
    for (uint32_t i = 0; i < round->seat_count; i++) {
        seated += find_person(audit, round->seats[i].player) != NULL;
    }
    bool seats_all = status->quick_play || status->party[0] != '\0';
    bool leaves_seat_free = seats_all && is_seated(round) && seated != status->players;
    if (status->players + status->spectators != round->people_listed ||
        (leaves_seat_free && round->left_seat_free)) {
        audit_fail(audit, "%s counts %u players and %u spectators, and has seated %u of %u",
                   status->name, status->players, status->spectators, seated, round->people_listed);
    }
    round->left_seat_free = leaves_seat_free;
}

void audit_review(Audit *audit, const Server *server, Microseconds now) {
    audit->now = now;
    audit->reviews++;
    audit->listed = 0;
    server_each_player(server, review_player, audit);
    server_each_room(server, review_room, audit);
    for (uint32_t i = audit->round_count; i-- > 0;) {
        BookedRound *round = &audit->rounds[i];
        if (round->counts && round->is_over && !round->is_stored) {
            audit_fail(audit, "a round in %s is over, and has no result", round->room);
        }
        bool has_closed = round->people_listed == 0;
        round->people_listed = 0;
        if (has_closed) {
            close_round(audit, round);
        }
    }
    ServerCounters counters = server_counters(server);
    if (audit->listed != audit->present ||
        counters.players + counters.spectators != audit->present ||
        counters.rooms != audit->round_count || counters.rounds != audit->rounds_finished) {
        audit_fail(audit,
                   "the server lists %u people, and counts %u people, %u rooms and %.0f rounds, "
                   "for %u, %u and %.0f",
                   audit->listed, counters.players + counters.spectators, counters.rooms,
                   (double)counters.rounds, audit->present, audit->round_count,
                   (double)audit->rounds_finished);
    }
    if (counters.packets_malformed > 0) {
        audit_fail(audit, "the server could not read a packet");
    }
}
