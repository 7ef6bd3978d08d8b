#include "proto/link/a2s.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/text.h"
#include "proto/link/datagram.h"

enum {
    HEADER_SIZE = DATAGRAM_MARK_SIZE + 1,
    INFO_PROTOCOL = 17,
    HAS_KEYWORDS = 0x20,
    KEYWORDS_SIZE = 64
};

static const char INFO_QUESTION[] = "Source Engine Query";
static const char FOLDER[] = "ratsnake";

/* Numbers are little-endian. */
static void put_number(A2sPacket *packet, uint32_t value, size_t size) {
    CHECK(packet->size + size <= A2S_SIZE_MAX);
    for (size_t i = 0; i < size; i++) {
        packet->bytes[packet->size++] = (uint8_t)(value >> (8 * i));
    }
}

static void put_count(A2sPacket *packet, uint32_t count) {
    put_number(packet, count < UINT8_MAX ? count : UINT8_MAX, 1);
}

static void put_text(A2sPacket *packet, const char *text) {
    size_t size = strlen(text) + 1;
    CHECK(packet->size + size <= A2S_SIZE_MAX);
    memcpy(packet->bytes + packet->size, text, size);
    packet->size += size;
}

static void start(A2sPacket *packet, A2sKind kind) {
    packet->size = 0;
    put_number(packet, UINT32_MAX, DATAGRAM_MARK_SIZE);
    put_number(packet, kind, 1);
}

typedef struct Cursor {
    const uint8_t *bytes;
    size_t left;
    bool ok;
} Cursor;

static Cursor open_as(A2sKind kind, const uint8_t *bytes, size_t size) {
    if (!datagram_is_marked(bytes, size) || bytes[DATAGRAM_MARK_SIZE] != kind) {
        return (Cursor){.ok = false};
    }
    return (Cursor){bytes + HEADER_SIZE, size - HEADER_SIZE, true};
}

static uint32_t take_number(Cursor *cursor, size_t size) {
    cursor->ok = cursor->ok && cursor->left >= size;
    uint32_t value = 0;
    for (size_t i = 0; cursor->ok && i < size; i++) {
        value |= (uint32_t)*cursor->bytes++ << (8 * i);
        cursor->left--;
    }
    return value;
}

static const char *take_text(Cursor *cursor) {
    cursor->ok = cursor->ok && memchr(cursor->bytes, '\0', cursor->left) != NULL;
    if (!cursor->ok) {
        return "";
    }
    const char *text = (const char *)cursor->bytes;
    cursor->bytes += strlen(text) + 1;
    cursor->left -= strlen(text) + 1;
    return text;
}

void a2s_write_request(A2sPacket *packet, A2sRequest request) {
    start(packet, request.kind);
    if (request.kind == A2S_ASK_INFO) {
        put_text(packet, INFO_QUESTION);
    }
    if (request.kind != A2S_ASK_INFO || request.challenge != A2S_NO_CHALLENGE) {
        put_number(packet, request.challenge, 4);
    }
}

bool a2s_read_request(const uint8_t *bytes, size_t size, A2sRequest *request) {
    if (size < HEADER_SIZE || bytes[DATAGRAM_MARK_SIZE] < A2S_ASK_INFO ||
        bytes[DATAGRAM_MARK_SIZE] > A2S_ASK_RULES) {
        return false;
    }
    *request = (A2sRequest){(A2sKind)bytes[DATAGRAM_MARK_SIZE], A2S_NO_CHALLENGE};
    Cursor cursor = open_as(request->kind, bytes, size);
    if (request->kind == A2S_ASK_INFO && strcmp(take_text(&cursor), INFO_QUESTION) != 0) {
        return false;
    }
    if (request->kind != A2S_ASK_INFO || cursor.left > 0) {
        request->challenge = take_number(&cursor, 4);
    }
    return cursor.ok;
}

void a2s_write_challenge(A2sPacket *packet, uint32_t challenge) {
    start(packet, A2S_CHALLENGE);
    put_number(packet, challenge, 4);
}

bool a2s_read_challenge(const uint8_t *bytes, size_t size, uint32_t *challenge) {
    Cursor cursor = open_as(A2S_CHALLENGE, bytes, size);
    *challenge = take_number(&cursor, 4);
    return cursor.ok;
}

void a2s_write_info(A2sPacket *packet, const ServerInfo *info) {
    start(packet, A2S_INFO);
    put_number(packet, INFO_PROTOCOL, 1);
    put_text(packet, info->name);
    put_text(packet, info->mode);
    put_text(packet, FOLDER);
    put_text(packet, "Ratsnake");
    put_number(packet, 0, 2); /* no Steam application id */
    put_count(packet, info->players);
    put_count(packet, info->max_players);
    put_number(packet, 0, 1);   /* bots, left out so that monitors take no person for one */
    put_number(packet, 'd', 1); /* dedicated */
    put_number(packet, 'l', 1); /* Linux */
    put_number(packet, info->has_password, 1);
    put_number(packet, 0, 1); /* no Valve anti-cheat */
    put_text(packet, info->version);

    char keywords[KEYWORDS_SIZE];
    snprintf(keywords, sizeof keywords, "people=%u,limit=%u", info->players, info->max_players);
    put_number(packet, HAS_KEYWORDS, 1);
    put_text(packet, keywords);
}

static uint32_t keyword_number(const char *keywords, const char *key, uint32_t otherwise) {
    const char *found = strstr(keywords, key);
    return found != NULL ? (uint32_t)strtoul(found + strlen(key), NULL, 10) : otherwise;
}

bool a2s_read_info(const uint8_t *bytes, size_t size, ServerInfo *info) {
    Cursor cursor = open_as(A2S_INFO, bytes, size);
    take_number(&cursor, 1); /* the protocol */
    text_copy(info->name, sizeof info->name, take_text(&cursor));
    text_copy(info->mode, sizeof info->mode, take_text(&cursor));
    bool ours = strcmp(take_text(&cursor), FOLDER) == 0;
    take_text(&cursor);      /* the game's name */
    take_number(&cursor, 2); /* its id */
    info->players = take_number(&cursor, 1);
    info->max_players = take_number(&cursor, 1);
    take_number(&cursor, 1); /* bots */
    take_number(&cursor, 2); /* the kind of server and its system */
    info->has_password = take_number(&cursor, 1) != 0;
    take_number(&cursor, 1); /* anti-cheat */
    text_copy(info->version, sizeof info->version, take_text(&cursor));
    if (take_number(&cursor, 1) == HAS_KEYWORDS) {
        const char *keywords = take_text(&cursor);
        info->players = keyword_number(keywords, "people=", info->players);
        info->max_players = keyword_number(keywords, "limit=", info->max_players);
    }
    return cursor.ok && ours;
}

/* Counts one more entry if there is room for it. */
static bool admit_entry(A2sPacket *packet, size_t size) {
    if (packet->size + size > A2S_SIZE_MAX || packet->bytes[HEADER_SIZE] == UINT8_MAX) {
        return false;
    }
    packet->bytes[HEADER_SIZE]++;
    return true;
}

void a2s_start_players(A2sPacket *packet) {
    start(packet, A2S_PLAYERS);
    put_number(packet, 0, 1);
}

void a2s_add_player(A2sPacket *packet, const char *name, uint32_t score, uint32_t seconds) {
    uint8_t index = packet->bytes[HEADER_SIZE];
    if (admit_entry(packet, sizeof index + strlen(name) + 1 + sizeof score + sizeof(float))) {
        union {
            float value;
            uint32_t bits;
        } duration = {(float)seconds};
        put_number(packet, index, 1);
        put_text(packet, name);
        put_number(packet, score, 4);
        put_number(packet, duration.bits, 4);
    }
}

void a2s_start_rules(A2sPacket *packet) {
    start(packet, A2S_RULES);
    put_number(packet, 0, 2);
}

void a2s_add_rule(A2sPacket *packet, const char *name, const char *value) {
    if (admit_entry(packet, strlen(name) + strlen(value) + 2)) {
        put_text(packet, name);
        put_text(packet, value);
    }
}
