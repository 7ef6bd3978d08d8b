/* The client still plays a session that a server of version 1 sent, also with what a later server
   might add to it. */
#include <string.h>

#include "base/check.h"
#include "tests/client/puppet.h"
#include "tests/protocol/transcript.h"

enum { STORED_SNAPSHOTS = 454, PARTY_SNAPSHOTS = 450, RULES_MAX = 256 };

/* Sends one line of the session, perhaps with additions. */
typedef void Courier(Puppet *puppet, TranscriptLine *line);

static void send_as_stored(Puppet *puppet, TranscriptLine *line) {
    puppet_send(puppet, line->channel, line->bytes, line->size);
}

/* The puppet shakes hands, and from then on says nothing of its own. */
static Puppet *greeted_puppet(void) {
    Puppet *puppet = puppet_create("", (ClientDef){.can_move = true});
    for (uint32_t frame = 0; frame < TICKS_PER_SECOND && !puppet->greeted; frame++) {
        puppet_frame(puppet);
    }
    assert_true(puppet->greeted);
    puppet->mute = true;
    return puppet;
}

/* Returns how many snapshots were read to their pinned values. */
static uint32_t play_file(const char *path, Puppet *puppet, Courier *courier) {
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    char heading[sizeof TRANSCRIPT_HEADING];
    assert_non_null(fgets(heading, sizeof heading, file));
    assert_string_equal(heading, TRANSCRIPT_HEADING);
    uint32_t as_pinned = 0;
    for (TranscriptLine line; transcript_read(file, &line);) {
        courier(puppet, &line);
        if (line.channel == CHANNEL_STATE) {
            puppet_frame(puppet);
            puppet_frame(puppet);
            const Snapshot *snapshot = client_newest_snapshot(puppet->client);
            assert_non_null(snapshot);
            Pin pin = transcript_pin(snapshot);
            as_pinned += strcmp(pin.hex, line.pin.hex) == 0;
        }
    }
    fclose(file);
    return as_pinned;
}

static uint32_t play(Puppet *puppet, Courier *courier) {
    return play_file(TESTS_DIR "/formats/session-1.txt", puppet, courier);
}

static void expect_played_to_the_end(const Puppet *puppet) {
    ClientCounters counters = client_counters(puppet->client);
    assert_int_equal(client_state(puppet->client), CLIENT_PLAYING);
    assert_int_equal(counters.decode_errors, 0);
    assert_int_equal(counters.snapshots, STORED_SNAPSHOTS);
    assert_int_equal(counters.deaths, 1);

    const Scene *scene = puppet->scene;
    assert_non_null(scene);
    assert_int_equal(scene->rules->mode, MODE_WAVES);
    assert_int_equal(scene->rules->snake_speed, FIXED(180));
    assert_int_equal(scene->rules->wave_lives, 50);
    assert_true(scene->wraps && scene->arena_size.x == 1600 && scene->arena_size.y == 1250);
    assert_non_null(scene->own);
    assert_string_equal(scene->own->player->name, "Ada");
    assert_int_equal(scene->seated, 3);
}

static void expect_played_as_pinned(Courier *courier) {
    Puppet *puppet = greeted_puppet();
    assert_int_equal(play(puppet, courier), STORED_SNAPSHOTS);
    expect_played_to_the_end(puppet);
    puppet_destroy(puppet);
}

TEST(a_session_of_version_1_reads_to_its_pinned_values) {
    expect_played_as_pinned(send_as_stored);
}

TEST(a_party_of_release_1_1_reads_to_its_pinned_values_and_its_farewell) {
    Puppet *puppet = greeted_puppet();
    assert_int_equal(play_file(TESTS_DIR "/formats/session-1-party.txt", puppet, send_as_stored),
                     PARTY_SNAPSHOTS);
    const Client *client = puppet->client;
    assert_int_equal(client_counters(client).decode_errors, 0);
    assert_true(puppet_count_cues(puppet, CUE_PEN) > 0);

    const SceneLobby *lobby = client_lobby(client);
    assert_non_null(lobby);
    assert_string_equal(lobby->code, "NDK8HA");
    assert_true(lobby->leader == lobby->own && lobby->entrant_count == 2);
    assert_true(lobby->rounds_played == 1 && lobby->table_count > 0);
    const Rs__Player *other = client_people(client)->people[0]->player;
    assert_string_equal(other->name, "Robo");
    assert_true(other->is_guest_bot);

    puppet_frame(puppet);
    assert_string_equal(client_search(client).hub, "https://hub.example/");
    puppet_destroy(puppet);
}

static void append(TranscriptLine *line, Channel channel, const uint8_t *bytes, size_t size) {
    if (line->channel == channel) {
        memcpy(line->bytes + line->size, bytes, size);
        line->size += size;
    }
}

static void send_with_unknown_sections(Puppet *puppet, TranscriptLine *line) {
    /* Section 9 with three bytes, and section 99 with none. */
    const uint8_t sections[] = {0x13, 0x07, 1, 2, 3, 0xC7, 0x01};
    append(line, CHANNEL_STATE, sections, sizeof sections);
    send_as_stored(puppet, line);
}

TEST(unknown_sections_change_nothing) {
    expect_played_as_pinned(send_with_unknown_sections);
}

static void send_with_a_longer_section(Puppet *puppet, TranscriptLine *line) {
    /* Section 1 with five bytes: three that say wave 5 and nothing else, and two more. */
    const uint8_t section[] = {0x03, 0x0B, 0x1B, 0x11, 0x11, 0xFF, 0xFF};
    append(line, CHANNEL_STATE, section, sizeof section);
    send_with_unknown_sections(puppet, line);
}

TEST(a_known_section_is_read_as_far_as_it_is_known) {
    Puppet *puppet = greeted_puppet();
    play(puppet, send_with_a_longer_section);
    expect_played_to_the_end(puppet);
    assert_int_equal(puppet->scene->round.wave, 5);
    assert_int_equal(puppet->scene->round.lives, 0);
    puppet_destroy(puppet);
}

static void send_with_unknown_messages(Puppet *puppet, TranscriptLine *line) {
    /* Field 1000 with two bytes: alone it is a message, and behind one it is a field. */
    const uint8_t unknown[] = {0xC2, 0x3E, 2, 0x08, 1};
    puppet_send(puppet, CHANNEL_CONTROL, unknown, sizeof unknown);
    append(line, CHANNEL_CONTROL, unknown, sizeof unknown);
    send_as_stored(puppet, line);
}

TEST(unknown_control_messages_and_fields_change_nothing) {
    expect_played_as_pinned(send_with_unknown_messages);
}

/* It goes first, so that the known rules must be read on past it. */
static void put_unknown_rule(TranscriptLine *line, const Rs__ServerMessage *message) {
    Rs__Rule unknown = RS__RULE__INIT;
    unknown.name = "rule_of_a_later_release";
    unknown.value = -7;
    Rs__Rule *rules[RULES_MAX] = {&unknown};
    Rs__RoundStart start = *message->round_start;
    assert_true(start.n_rules < COUNT_OF(rules));
    memcpy(rules + 1, start.rules, start.n_rules * sizeof(Rs__Rule *));
    start.rules = rules;
    start.n_rules++;
    Rs__ServerMessage later = *message;
    later.round_start = &start;
    line->size = control_pack(&later.base, line->bytes, sizeof line->bytes);
}

static void send_with_an_unknown_rule(Puppet *puppet, TranscriptLine *line) {
    if (line->channel == CHANNEL_CONTROL) {
        Rs__ServerMessage *message = rs__server_message__unpack(NULL, line->size, line->bytes);
        if (message->body_case == RS__SERVER_MESSAGE__BODY_ROUND_START) {
            put_unknown_rule(line, message);
        }
        rs__server_message__free_unpacked(message, NULL);
    }
    send_as_stored(puppet, line);
}

TEST(an_unknown_rule_changes_nothing) {
    expect_played_as_pinned(send_with_an_unknown_rule);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_session_of_version_1_reads_to_its_pinned_values),
        cmocka_unit_test(a_party_of_release_1_1_reads_to_its_pinned_values_and_its_farewell),
        cmocka_unit_test(unknown_sections_change_nothing),
        cmocka_unit_test(a_known_section_is_read_as_far_as_it_is_known),
        cmocka_unit_test(unknown_control_messages_and_fields_change_nothing),
        cmocka_unit_test(an_unknown_rule_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
