/* Datagrams outside any connection: status queries, their answers, and knocks. */
#include <string.h>

#include "proto/link/a2s.h"
#include "proto/link/datagram.h"
#include "tests/fuzz/fuzz.h"

static void read_request(Bytes input) {
    A2sRequest request;
    if (a2s_read_request(input.data, input.size, &request)) {
        A2sPacket challenge;
        a2s_write_challenge(&challenge, request.challenge);
        CHECK(challenge.size <= input.size);
    }
}

static void read_info(Bytes input) {
    ServerInfo first;
    if (a2s_read_info(input.data, input.size, &first)) {
        A2sPacket packet;
        ServerInfo second;
        a2s_write_info(&packet, &first);
        CHECK(a2s_read_info(packet.bytes, packet.size, &second));
        CHECK(strcmp(first.name, second.name) == 0 && strcmp(first.mode, second.mode) == 0);
    }
}

void fuzz_one(Bytes input) {
    read_request(input);
    read_info(input);
    uint32_t challenge;
    a2s_read_challenge(input.data, input.size, &challenge);
    Knock knock;
    CHECK(!knock_read(input.data, input.size, &knock) || input.size >= KNOCK_SIZE);
}

void fuzz_write_seeds(void) {
    A2sPacket packet;
    for (A2sKind kind = A2S_ASK_INFO; kind <= A2S_ASK_RULES; kind++) {
        a2s_write_request(&packet, (A2sRequest){kind, 7});
        seed_write((Bytes){packet.bytes, packet.size});
    }
    a2s_write_challenge(&packet, 7);
    seed_write((Bytes){packet.bytes, packet.size});
    a2s_write_info(&packet, &(ServerInfo){.name = "The den", .mode = "hunt", .players = 3});
    seed_write((Bytes){packet.bytes, packet.size});
    knock_write((Knock){KNOCK_ASK, LINK_VERSION, 7, 0}, packet.bytes);
    seed_write((Bytes){packet.bytes, KNOCK_SIZE});
}
