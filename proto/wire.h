/* What both ends of a link agree on, whatever carries the packets. See docs/protocol.md. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/microseconds.h"
#include "sim/kinds.h"

enum {
    PROTOCOL_VERSION_MIN = 1,
    PROTOCOL_VERSION = 1,
    DEFAULT_PORT = 7287,

    TICKS_PER_SNAPSHOT = 2,

    /* Sizes in bytes. A packet is a message once sealed. */
    PACKET_MAX = 1150,
    SEAL_RESERVE = 24,
    SNAPSHOT_MAX = PACKET_MAX - SEAL_RESERVE,
    CLIENT_PACKET_MAX = 768,
    SERVER_CONTROL_MAX = 16384,

    /* Sizes of buffers for UTF-8 text, terminator included. */
    NAME_SIZE = 64,
    ROOM_NAME_SIZE = 32,
    SERVER_NAME_SIZE = 128,
    PASSWORD_SIZE = 256,
    CHAT_SIZE = 256,

    NAME_CHARACTERS_MAX = 20,
    SKIN_COUNT = 64, /* a room hands out the lowest free ones, so those differ the most */
    TOP_PLAYERS_MAX = 10,
    OVERVIEW_DOTS_MAX = 48,
    OVERVIEW_BURROWS_MAX = 4,
    LEADERBOARD_MAX = 20,
    ENTRANTS_MAX = 32,
    NEIGHBOURS_MAX = 128,

    PARTY_CODE_SIZE = 7,
    PARTY_LINK_SIZE = 560,
    TICKET_SIZE_MAX = 128, /* to a client a ticket is text, with no meaning */
    SERIES_ROUNDS_MAX = 9,
    SERIES_SNAKES_MAX = 16, /* that a leader may have bots fill up to */
};

/* The bits of a hello's `capabilities`. */
enum { CAPABILITY_LOBBY = 1, CAPABILITIES = CAPABILITY_LOBBY };

/* These numbers go on the wire: append, never renumber. */
typedef enum Emote { EMOTE_HELLO, EMOTE_NICE, EMOTE_OOPS, EMOTE_GOOD_GAME, EMOTE_COUNT } Emote;

/* What a party's leader chooses. */
typedef struct SeriesPlan {
    uint32_t mode, difficulty;
    uint32_t bots; /* they fill up to this many snakes */
    uint32_t bot_skill;
    uint32_t rounds;
} SeriesPlan;

typedef enum Channel {
    CHANNEL_CONTROL, /* reliable and in order */
    CHANNEL_STATE,   /* inputs and snapshots: may be lost, and a late one is dropped */
    CHANNEL_COUNT
} Channel;

/* Who somebody is from one visit to the next: the public half of their key. */
typedef struct Identity {
    uint8_t bytes[32];
} Identity;

typedef struct PlayerInfo {
    PlayerId id;
    uint8_t skin;
    uint8_t is_bot;

    /* A bot that has joined over a connection. A room treats it as a person, so there `is_bot` is
       not set. The wire sets both, so that every client shows it as a bot. */
    uint8_t is_guest_bot;
    char name[NAME_SIZE];
} PlayerInfo;
