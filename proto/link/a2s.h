/* Valve's A2S server queries, which server browsers and monitors such as gamedig speak. */
#pragma once

#include <stdbool.h>

#include "proto/wire.h"

enum { A2S_SIZE_MAX = 1200, A2S_WORD_SIZE = 32 };

/* The fifth byte of a datagram. */
typedef enum A2sKind {
    A2S_ASK_INFO = 'T',
    A2S_ASK_PLAYERS = 'U',
    A2S_ASK_RULES = 'V',
    A2S_CHALLENGE = 'A',
    A2S_INFO = 'I',
    A2S_PLAYERS = 'D',
    A2S_RULES = 'E',
} A2sKind;

typedef struct A2sRequest {
    A2sKind kind;
    uint32_t challenge; /* A2S_NO_CHALLENGE until the server has sent one */
} A2sRequest;

#define A2S_NO_CHALLENGE UINT32_MAX

/* A2S's own counts stop at 255, so the true ones go in its keywords too. */
typedef struct ServerInfo {
    char name[SERVER_NAME_SIZE];
    char mode[A2S_WORD_SIZE]; /* A2S calls it the map */
    char version[A2S_WORD_SIZE];
    uint32_t players; /* people */
    uint32_t max_players;
    bool has_password;
} ServerInfo;

typedef struct A2sPacket {
    uint8_t bytes[A2S_SIZE_MAX];
    size_t size;
} A2sPacket;

void a2s_write_request(A2sPacket *packet, A2sRequest request);
bool a2s_read_request(const uint8_t *bytes, size_t size, A2sRequest *request);

/* Never longer than a request. */
void a2s_write_challenge(A2sPacket *packet, uint32_t challenge);
bool a2s_read_challenge(const uint8_t *bytes, size_t size, uint32_t *challenge);

/* Reading is false for another game's server. It leaves texts as they came, but terminated. */
void a2s_write_info(A2sPacket *packet, const ServerInfo *info);
bool a2s_read_info(const uint8_t *bytes, size_t size, ServerInfo *info);

/* A list leaves out the entries that do not fit its one datagram. */
void a2s_start_players(A2sPacket *packet);
void a2s_add_player(A2sPacket *packet, const char *name, uint32_t score, uint32_t seconds);
void a2s_start_rules(A2sPacket *packet);
void a2s_add_rule(A2sPacket *packet, const char *name, const char *value);
