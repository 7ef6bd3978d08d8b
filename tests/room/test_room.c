/* A room by itself: no key, no session and no server. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "server/room/room.h"
#include "tests/unit.h"

enum { KINDS_MAX = 32, FIRST_BOT_ID = 1000 };

/* What one person has been sent, decoded as their client would. */
typedef struct Inbox {
    Member *member;
    SnapshotDecoder *decoder;
    uint32_t counts[KINDS_MAX];
    uint32_t snapshots;
    char last_chat[CHAT_SIZE];
    uint32_t level, awards, total_score, top_scores, burrow_bytes;
    uint64_t people_dots;
} Inbox;

typedef struct Owner {
    RoomPolicy policy;
    RoomCounters counters;
    Tick tick;
    PlayerId bots_made;
    uint64_t hash;
    uint32_t results;
    PlayerResult first_person;
} Owner;

#define GOT(inbox, KIND) ((inbox).counts[RS__SERVER_MESSAGE__BODY_##KIND])

static PlayerId new_bot_id(void *context) {
    return FIRST_BOT_ID + ((Owner *)context)->bots_made++;
}

static void deliver(void *context, void *to, const Rs__ServerMessage *message) {
    (void)context;
    Inbox *inbox = to;
    inbox->counts[message->body_case]++;
    if (message->body_case == RS__SERVER_MESSAGE__BODY_ROUND_START) {
        snapshot_decoder_reset(inbox->decoder, message->round_start->round);
    } else if (message->body_case == RS__SERVER_MESSAGE__BODY_CHAT) {
        snprintf(inbox->last_chat, sizeof inbox->last_chat, "%s", message->chat->text);
    } else if (message->body_case == RS__SERVER_MESSAGE__BODY_OVERVIEW) {
        inbox->burrow_bytes += (uint32_t)message->overview->burrows.len;
        inbox->people_dots |= message->overview->people;
    } else if (message->body_case == RS__SERVER_MESSAGE__BODY_RESULTS) {
        const Rs__Results *results = message->results;
        inbox->level = results->level;
        inbox->awards = (uint32_t)results->n_awards;
        inbox->total_score = results->total_score;
        for (size_t i = 0; i < results->n_top; i++) {
            inbox->top_scores += results->top[i]->score;
        }
    }
}

static void deliver_snapshot(void *context, void *to, const SnapshotEncoder *encoder,
                             const uint8_t *bytes, size_t size) {
    (void)context;
    Inbox *inbox = to;
    assert_int_equal(snapshot_decode(inbox->decoder, bytes, size), SNAPSHOT_OK);
    assert_int_equal(snapshot_digest(snapshot_decoder_at(inbox->decoder, 0)),
                     snapshot_digest(snapshot_encoder_last(encoder)));
    inbox->snapshots++;
}

static void note_results(void *context, const RoundResult *result) {
    Owner *owner = context;
    owner->results = result->player_count;
    for (uint32_t i = result->player_count; i-- > 0;) {
        owner->first_person =
            result->players[i].info.is_bot ? owner->first_person : result->players[i];
    }
}

static void note_hash(void *context, const char *room, Tick tick, World *world, Events events) {
    (void)room;
    (void)tick;
    (void)events;
    ((Owner *)context)->hash = world_hash(world);
}

static RoomDef describe(Owner *owner, uint64_t seed) {
    owner->policy = (RoomPolicy){.results_seconds = 1};
    return (RoomDef){
        .name = "den",
        .seed = seed,
        .tick = owner->tick,
        .hooks = {owner, new_bot_id, deliver, deliver_snapshot, .round_ended = note_results,
                  .stepped = note_hash},
        .policy = &owner->policy,
        .counters = &owner->counters,
        .terms = {.chat = true, .spectators = true},
    };
}

static Room *open_room(Owner *owner, uint64_t seed, int32_t snakes) {
    Rules rules = rules_default();
    rules.bots = snakes;
    RoomDef def = describe(owner, seed);
    return room_create(&def, &rules);
}

static Microseconds now_of(const Owner *owner) {
    return SECONDS(owner->tick) / TICKS_PER_SECOND;
}

static void connect(const Owner *owner, Inbox *inbox) {
    inbox->decoder = inbox->decoder != NULL ? inbox->decoder : snapshot_decoder_create();
    room_connect(inbox->member, &(RecipientDef){.to = inbox, .identity = {{7}}}, now_of(owner));
}

static void enter(const Owner *owner, Room *room, Inbox *inbox, PlayerId id, const char *name) {
    inbox->member =
        room_join(room, &(MemberDef){.id = id, .name = name, .owner = inbox}, now_of(owner));
    connect(owner, inbox);
}

/* The person, if there is one, steers straight up on every tick. */
static void play(Owner *owner, Room *room, const Inbox *inbox, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        owner->tick++;
        if (inbox != NULL) {
            InputPacket input = {
                .newest_tick = owner->tick, .count = 1, .targets = {ANGLE_QUARTER}};
            room_take_input(inbox->member, &input, now_of(owner));
        }
        room_tick(room, owner->tick, now_of(owner));
    }
}

static const ViewSelf *self_of(const Inbox *inbox) {
    return &snapshot_decoder_at(inbox->decoder, 0)->view.self;
}

TEST(member_is_seated_and_steers_under_the_id_that_the_owner_gave) {
    Owner owner = {0};
    Inbox ada = {0};
    Room *room = open_room(&owner, 1, 0);
    enter(&owner, room, &ada, 41, "Ada");
    play(&owner, room, &ada, TICKS_PER_SECOND);
    assert_int_equal(self_of(&ada)->player, 41);
    assert_int_equal(self_of(&ada)->head.angle, ANGLE_QUARTER);
    assert_int_equal(ada.snapshots, TICKS_PER_SECOND / TICKS_PER_SNAPSHOT);
    assert_int_equal(owner.counters.snapshots, ada.snapshots);
    room_destroy(room);
    snapshot_decoder_destroy(ada.decoder);
}

TEST(bots_get_their_ids_from_the_owner_and_give_way_to_people) {
    Owner owner = {0};
    Inbox ada = {0};
    Inbox bob = {0};
    Room *room = open_room(&owner, 1, 4);
    enter(&owner, room, &ada, 1, "Ada");
    play(&owner, room, &ada, 1);
    assert_int_equal(room_summary(room).bots, 3);
    assert_int_equal(room_member_status(room_member_at(room, 3)).info->id, FIRST_BOT_ID + 2);
    enter(&owner, room, &bob, 2, "Bob");
    play(&owner, room, &ada, 1);
    assert_int_equal(room_summary(room).bots, 2);
    assert_int_equal(GOT(ada, PRESENCE), 1);
    room_destroy(room);
    snapshot_decoder_destroy(ada.decoder);
    snapshot_decoder_destroy(bob.decoder);
}

static uint64_t hash_of_a_match(uint64_t seed, bool beside_another) {
    Owner owner = {0};
    Owner other = {.bots_made = 500};
    Inbox ada = {0};
    Inbox bob = {0};
    Room *neighbour = open_room(&other, seed, 6);
    Room *room = open_room(&owner, seed, 4);
    enter(&owner, room, &ada, 1, "Ada");
    enter(&other, neighbour, &bob, 2, "Bob");
    for (uint32_t i = 0; i < 2 * TICKS_PER_SECOND; i++) {
        play(&other, neighbour, &bob, beside_another);
        play(&owner, room, &ada, 1);
    }
    room_destroy(room);
    room_destroy(neighbour);
    snapshot_decoder_destroy(ada.decoder);
    snapshot_decoder_destroy(bob.decoder);
    return owner.hash;
}

TEST(seed_and_members_alone_decide_a_match) {
    assert_int_equal(hash_of_a_match(5, false), hash_of_a_match(5, true));
    assert_int_not_equal(hash_of_a_match(5, false), hash_of_a_match(6, false));
}

TEST(person_moved_to_another_room_keeps_their_id_and_gets_a_new_round_but_no_welcome) {
    Owner owner = {0};
    Inbox ada = {0};
    Room *first = open_room(&owner, 1, 2);
    enter(&owner, first, &ada, 9, "Ada");
    play(&owner, first, &ada, 10);
    Room *second = open_room(&owner, 2, 2);
    room_leave(ada.member);
    enter(&owner, second, &ada, 9, "Ada");
    play(&owner, second, &ada, 10);
    assert_int_equal(GOT(ada, ROUND_START), 2);
    assert_int_equal(GOT(ada, WELCOME), 0);
    assert_int_equal(self_of(&ada)->player, 9);
    assert_int_not_equal(self_of(&ada)->snake, 0);
    assert_int_equal(room_summary(first).people, 0);
    room_destroy(first);
    room_destroy(second);
    snapshot_decoder_destroy(ada.decoder);
}

TEST(disconnected_member_hears_nothing_and_keeps_their_seat) {
    Owner owner = {0};
    Inbox ada = {0};
    Room *room = open_room(&owner, 1, 0);
    enter(&owner, room, &ada, 1, "Ada");
    play(&owner, room, &ada, 10);
    Inbox before = ada;
    room_disconnect(ada.member);
    room_say(room, "anybody there?");
    play(&owner, room, NULL, 10);
    assert_memory_equal(&before, &ada, sizeof ada);
    connect(&owner, &ada);
    play(&owner, room, &ada, 2);
    assert_int_not_equal(self_of(&ada)->snake, 0);
    room_destroy(room);
    snapshot_decoder_destroy(ada.decoder);
}

TEST(policy_applies_at_once) {
    Owner owner = {0};
    Inbox ada = {0};
    Room *room = open_room(&owner, 1, 0);
    enter(&owner, room, &ada, 1, "Ada");
    Rs__Say say = RS__SAY__INIT;
    say.text = "hello";
    Rs__ClientMessage request = RS__CLIENT_MESSAGE__INIT;
    request.body_case = RS__CLIENT_MESSAGE__BODY_SAY;
    request.say = &say;
    room_take_request(ada.member, &request, 0);
    assert_string_equal(ada.last_chat, "hello");
    room_set_terms(room, &(RoomTerms){.chat = false});
    room_take_request(ada.member, &request, 0);
    assert_string_equal(ada.last_chat, "Chat is turned off here.");
    room_destroy(room);
    snapshot_decoder_destroy(ada.decoder);
}

TEST(results_stay_up_until_the_owner_starts_the_next_round) {
    Owner owner = {0};
    Inbox ada = {0};
    Room *room = open_room(&owner, 1, 3);
    enter(&owner, room, &ada, 1, "Ada");
    play(&owner, room, &ada, 10);
    room_end_round(room);
    assert_int_equal(owner.results, 3);
    assert_int_equal(owner.first_person.identity.bytes[0], 7);
    assert_int_equal(GOT(ada, RESULTS), 1);
    assert_false(room_awaits_round(room, owner.tick + TICKS_PER_SECOND - 1));
    play(&owner, room, &ada, 2 * TICKS_PER_SECOND);
    assert_true(room_awaits_round(room, owner.tick));

    Rules rules = rules_default();
    rules.mode = MODE_SURVIVAL;
    room_start_round(room, &rules);
    assert_int_equal(room_summary(room).rules->mode, MODE_SURVIVAL);
    assert_int_equal(GOT(ada, ROUND_START), 2);
    room_destroy(room);
    snapshot_decoder_destroy(ada.decoder);
}

TEST(restored_run_stands_still_until_its_person_is_back_and_then_plays_the_same) {
    Owner owner = {0};
    Inbox ada = {0};
    Room *room = open_room(&owner, 3, 4);
    enter(&owner, room, &ada, 1, "Ada");
    play(&owner, room, &ada, 20);
    size_t size;
    uint8_t *saved = room_save_run(room, &size);
    play(&owner, room, &ada, 20);
    room_destroy(room);

    Owner later = {0};
    RoomDef def = describe(&later, 99);
    Error error;
    assert_null(room_restore_run(&def, &ada, saved, size / 2, &error));
    room = room_restore_run(&def, &ada, saved, size, &error);
    play(&later, room, NULL, 20);
    assert_int_equal(later.hash, 0);
    ada.member = room_member_at(room, 0);
    assert_ptr_equal(room_member_status(ada.member).owner, &ada);
    connect(&later, &ada);
    play(&later, room, &ada, 20);
    assert_int_equal(later.hash, owner.hash);
    room_destroy(room);
    snapshot_decoder_destroy(ada.decoder);
    free(saved);
}

/* Ada only circles, so every bot that eats beats her. */
static Inbox play_a_round_at_level(uint32_t level) {
    Owner owner = {0};
    Inbox ada = {0};
    Rules rules = rules_of_edition(2, MODE_HUNT);
    rules.round_seconds = 40;
    rules.start_length = FIXED(900);
    RoomDef def = describe(&owner, 1);
    Room *room = room_create(&def, &rules);
    ada.member = room_join(room, &(MemberDef){.id = 1, .name = "Ada", .level = level}, 0);
    connect(&owner, &ada);
    while (GOT(ada, RESULTS) == 0) {
        InputPacket input = {
            .newest_tick = ++owner.tick, .count = 1, .targets = {(Angle)(owner.tick * 600)}};
        room_take_input(ada.member, &input, now_of(&owner));
        room_tick(room, owner.tick, now_of(&owner));
    }
    room_destroy(room);
    snapshot_decoder_destroy(ada.decoder);
    return ada;
}

TEST(automatic_bots_suit_the_level_that_a_person_brings_and_the_results_move_it) {
    Inbox novice = play_a_round_at_level(0);
    Inbox expert = play_a_round_at_level(96);
    assert_true(expert.total_score > novice.total_score * 3 / 2);
    assert_in_range(expert.level, 81, 90);
    assert_int_equal(expert.total_score, expert.top_scores);
    assert_true(expert.awards >= 2 && expert.burrow_bytes > 0 && expert.people_dots != 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(member_is_seated_and_steers_under_the_id_that_the_owner_gave),
        cmocka_unit_test(bots_get_their_ids_from_the_owner_and_give_way_to_people),
        cmocka_unit_test(seed_and_members_alone_decide_a_match),
        cmocka_unit_test(
            person_moved_to_another_room_keeps_their_id_and_gets_a_new_round_but_no_welcome),
        cmocka_unit_test(disconnected_member_hears_nothing_and_keeps_their_seat),
        cmocka_unit_test(policy_applies_at_once),
        cmocka_unit_test(results_stay_up_until_the_owner_starts_the_next_round),
        cmocka_unit_test(
            restored_run_stands_still_until_its_person_is_back_and_then_plays_the_same),
        cmocka_unit_test(
            automatic_bots_suit_the_level_that_a_person_brings_and_the_results_move_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
