#include "proto/io/datagram.h"

#include <enet/enet.h>
#include <string.h>

enum {
    CHECKSUM_SIZE = 4,
    FRAGMENTS_MAX = 2 * (SERVER_CONTROL_MAX / LINK_MTU + 1),
};

static const uint8_t MARK[DATAGRAM_MARK_SIZE] = {0xFF, 0xFF, 0xFF, 0xFF};

bool datagram_is_marked(const uint8_t *bytes, size_t size) {
    return size > sizeof MARK && memcmp(bytes, MARK, sizeof MARK) == 0;
}

void knock_write(Knock knock, uint8_t bytes[KNOCK_SIZE]) {
    const uint32_t numbers[] = {htonl(knock.echo), htonl(knock.value)};
    memcpy(bytes, MARK, sizeof MARK);
    bytes[4] = (uint8_t)knock.kind;
    bytes[5] = knock.version;
    memcpy(bytes + 6, numbers, sizeof numbers);
}

/* A later version may make a knock longer. */
bool knock_read(const uint8_t *bytes, size_t size, Knock *knock) {
    if (size < KNOCK_SIZE || !datagram_is_marked(bytes, size) || bytes[4] < KNOCK_ASK ||
        bytes[4] > KNOCK_BUSY) {
        return false;
    }
    uint32_t numbers[2];
    memcpy(numbers, bytes + 6, sizeof numbers);
    *knock = (Knock){(KnockKind)bytes[4], bytes[5], ntohl(numbers[0]), ntohl(numbers[1])};
    return true;
}

static bool is_within(uint16_t length_field, size_t limit, size_t *payload) {
    *payload = ntohs(length_field);
    return *payload > 0 && *payload <= limit;
}

static bool is_expected(const ENetProtocol *command, bool from_server, size_t *payload) {
    size_t limit = from_server ? LINK_MTU : CLIENT_PACKET_MAX;
    *payload = 0;
    switch (command->header.command & ENET_PROTOCOL_COMMAND_MASK) {
    case ENET_PROTOCOL_COMMAND_ACKNOWLEDGE:
    case ENET_PROTOCOL_COMMAND_DISCONNECT:
    case ENET_PROTOCOL_COMMAND_PING:
    case ENET_PROTOCOL_COMMAND_BANDWIDTH_LIMIT:
    case ENET_PROTOCOL_COMMAND_THROTTLE_CONFIGURE:
        return true;
    case ENET_PROTOCOL_COMMAND_SEND_RELIABLE:
        return is_within(command->sendReliable.dataLength, limit, payload);
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE:
        return command->header.channelID == CHANNEL_STATE &&
               is_within(command->sendUnreliable.dataLength, limit, payload);
    case ENET_PROTOCOL_COMMAND_VERIFY_CONNECT:
        return from_server;
    case ENET_PROTOCOL_COMMAND_SEND_FRAGMENT:
        return from_server && ntohl(command->sendFragment.fragmentCount) <= FRAGMENTS_MAX &&
               is_within(command->sendFragment.dataLength, limit, payload);
    default:
        return false;
    }
}

/* Returns the command's size without its payload, or 0 if it is unknown or cut short. */
static size_t read_command(const uint8_t *bytes, size_t size, ENetProtocol *command) {
    if (size == 0 || (bytes[0] & ENET_PROTOCOL_COMMAND_MASK) >= ENET_PROTOCOL_COMMAND_COUNT) {
        return 0;
    }
    size_t command_size = enet_protocol_command_size(bytes[0]);
    if (command_size > size) {
        return 0;
    }
    memcpy(command, bytes, command_size);
    return command_size;
}

static bool are_expected(const uint8_t *bytes, size_t size, bool from_server) {
    size_t at = 0;
    for (int count = 0; at < size && count < ENET_PROTOCOL_MAXIMUM_PACKET_COMMANDS; count++) {
        ENetProtocol command;
        size_t payload;
        size_t command_size = read_command(bytes + at, size - at, &command);
        if (command_size == 0 || !is_expected(&command, from_server, &payload)) {
            return false;
        }
        at += command_size + payload;
    }
    return at == size;
}

static Datagram read_connect(const uint8_t *bytes, size_t size) {
    ENetProtocol command;
    if (size != sizeof command.connect || read_command(bytes, size, &command) != size ||
        (command.header.command & ENET_PROTOCOL_COMMAND_MASK) != ENET_PROTOCOL_COMMAND_CONNECT ||
        ntohl(command.connect.channelCount) < CHANNEL_COUNT) {
        return (Datagram){.kind = DATAGRAM_BAD};
    }
    return (Datagram){.kind = DATAGRAM_CONNECT, .cookie = ntohl(command.connect.data)};
}

static Datagram inspect(const uint8_t *bytes, size_t size, bool from_server) {
    const Datagram bad = {.kind = DATAGRAM_BAD};
    if (size < sizeof(uint16_t) || size > DATAGRAM_MAX) {
        return bad;
    }
    unsigned first = (unsigned)bytes[0] << 8 | bytes[1];
    bool timed = (first & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME) != 0;
    size_t header = (timed ? sizeof(ENetProtocolHeader) : sizeof(uint16_t)) + CHECKSUM_SIZE;
    if (size <= header || (first & ENET_PROTOCOL_HEADER_FLAG_COMPRESSED) != 0) {
        return bad;
    }
    uint16_t peer = first & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    if (peer == ENET_PROTOCOL_MAXIMUM_PEER_ID) {
        return from_server ? bad : read_connect(bytes + header, size - header);
    }
    bool expected = are_expected(bytes + header, size - header, from_server);
    return expected ? (Datagram){.kind = DATAGRAM_SESSION, .peer = peer} : bad;
}

Datagram datagram_from_client(const uint8_t *bytes, size_t size) {
    return inspect(bytes, size, false);
}

Datagram datagram_from_server(const uint8_t *bytes, size_t size) {
    return inspect(bytes, size, true);
}
