#include "proto/link/datagram.h"

#include <string.h>

/* ENet's wire format, which is the same in all of 1.3. Its numbers are big-endian. */
enum {
    HAS_TIME = 0x8000,
    IS_COMPRESSED = 0x4000,
    SESSION_SHIFT = 12,
    NO_PEER = 0x0FFF, /* also the mask of a peer's number */
    CHECKSUM_SIZE = 4,
    COMMAND_MASK = 0x0F,
    COMMANDS_MAX = 32,
    CONNECT = 2,
    CONNECT_SIZE = 48,
    CONNECT_CHANNELS_AT = 16,
    CONNECT_ID_AT = 40,
    CONNECT_DATA_AT = 44,
    VERIFY_CONNECT = 3,
    UNRELIABLE = 7,
    FRAGMENT = 8,
    FRAGMENT_COUNT_AT = 8,
    FRAGMENTS_MAX = 2 * (SERVER_CONTROL_MAX / LINK_MTU + 1),
};

/* The commands of an open connection that either end has a reason to send. */
static const struct {
    uint8_t size, length_at; /* the size leaves out the payload, if one follows */
} COMMANDS[COMMAND_MASK + 1] = {
    [1] = {8, 0}, /* acknowledge */
    [VERIFY_CONNECT] = {44, 0},
    [4] = {8, 0}, /* disconnect */
    [5] = {4, 0}, /* ping */
    [6] = {6, 4}, /* reliable */
    [UNRELIABLE] = {8, 6},
    [FRAGMENT] = {24, 6},
    [10] = {12, 0}, /* bandwidth limit */
    [11] = {16, 0}, /* throttle */
};

static uint32_t read_u16(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 8 | bytes[1];
}

static uint32_t read_u32(const uint8_t *bytes) {
    return read_u16(bytes) << 16 | read_u16(bytes + 2);
}

static void write_u16(uint8_t *bytes, uint32_t value) {
    bytes[0] = (uint8_t)(value >> 8);
    bytes[1] = (uint8_t)value;
}

static const uint8_t MARK[DATAGRAM_MARK_SIZE] = {0xFF, 0xFF, 0xFF, 0xFF};

bool datagram_is_marked(const uint8_t *bytes, size_t size) {
    return size > sizeof MARK && memcmp(bytes, MARK, sizeof MARK) == 0;
}

void knock_write(Knock knock, uint8_t bytes[KNOCK_SIZE]) {
    memcpy(bytes, MARK, sizeof MARK);
    bytes[4] = (uint8_t)knock.kind;
    bytes[5] = knock.version;
    for (int i = 0; i < 4; i++) {
        bytes[6 + i] = (uint8_t)(knock.echo >> (24 - 8 * i));
        bytes[10 + i] = (uint8_t)(knock.value >> (24 - 8 * i));
    }
}

/* A later version may make a knock longer. */
bool knock_read(const uint8_t *bytes, size_t size, Knock *knock) {
    if (size < KNOCK_SIZE || !datagram_is_marked(bytes, size) || bytes[4] < KNOCK_ASK ||
        bytes[4] > KNOCK_BUSY) {
        return false;
    }
    *knock = (Knock){(KnockKind)bytes[4], bytes[5], read_u32(bytes + 6), read_u32(bytes + 10)};
    return true;
}

/* Returns the command's size with its payload, or 0 if it is unexpected or cut short. */
static size_t measure_command(const uint8_t *bytes, size_t size, bool from_server) {
    unsigned kind = bytes[0] & COMMAND_MASK;
    size_t fixed = COMMANDS[kind].size;
    if (fixed == 0 || fixed > size || (kind == VERIFY_CONNECT && !from_server) ||
        (kind == UNRELIABLE && bytes[1] != CHANNEL_STATE) ||
        (kind == FRAGMENT &&
         (!from_server || read_u32(bytes + FRAGMENT_COUNT_AT) > FRAGMENTS_MAX))) {
        return 0;
    }
    if (COMMANDS[kind].length_at == 0) {
        return fixed;
    }
    size_t payload = read_u16(bytes + COMMANDS[kind].length_at);
    size_t limit = from_server ? LINK_MTU : CLIENT_PACKET_MAX;
    return payload > 0 && payload <= limit ? fixed + payload : 0;
}

static bool are_expected(const uint8_t *bytes, size_t size, bool from_server) {
    size_t at = 0;
    for (int count = 0; at < size && count < COMMANDS_MAX; count++) {
        size_t command_size = measure_command(bytes + at, size - at, from_server);
        if (command_size == 0) {
            return false;
        }
        at += command_size;
    }
    return at == size;
}

static DatagramSummary read_connect(const uint8_t *bytes, size_t size) {
    if (size != CONNECT_SIZE || (bytes[0] & COMMAND_MASK) != CONNECT ||
        read_u32(bytes + CONNECT_CHANNELS_AT) < CHANNEL_COUNT) {
        return (DatagramSummary){.kind = DATAGRAM_BAD};
    }
    return (DatagramSummary){.kind = DATAGRAM_CONNECT,
                             .cookie = read_u32(bytes + CONNECT_DATA_AT),
                             .connect_id = read_u32(bytes + CONNECT_ID_AT)};
}

static DatagramSummary inspect(const uint8_t *bytes, size_t size, bool from_server) {
    const DatagramSummary bad = {.kind = DATAGRAM_BAD};
    if (size < sizeof(uint16_t) || size > DATAGRAM_MAX) {
        return bad;
    }
    uint32_t first = read_u16(bytes);
    size_t header = ((first & HAS_TIME) != 0 ? 2 : 1) * sizeof(uint16_t) + CHECKSUM_SIZE;
    if (size <= header || (first & IS_COMPRESSED) != 0) {
        return bad;
    }
    uint16_t peer = first & NO_PEER;
    if (peer == NO_PEER) {
        return from_server ? bad : read_connect(bytes + header, size - header);
    }
    if (!are_expected(bytes + header, size - header, from_server)) {
        return bad;
    }
    bool is_lone_state =
        (first & HAS_TIME) == 0 && bytes[header] == UNRELIABLE &&
        size == LONE_STATE_HEADER_SIZE + read_u16(bytes + header + COMMANDS[UNRELIABLE].length_at);
    return (DatagramSummary){
        .kind = DATAGRAM_SESSION, .peer = peer, .is_lone_state = is_lone_state};
}

DatagramSummary datagram_from_client(const uint8_t *bytes, size_t size) {
    return inspect(bytes, size, false);
}

DatagramSummary datagram_from_server(const uint8_t *bytes, size_t size) {
    return inspect(bytes, size, true);
}

uint32_t lone_state_order(const uint8_t bytes[LONE_STATE_HEADER_SIZE]) {
    return read_u32(bytes + LONE_STATE_CHECKSUM_AT + CHECKSUM_SIZE + 2);
}

void lone_state_write_header(LoneState state, uint8_t bytes[LONE_STATE_HEADER_SIZE]) {
    write_u16(bytes, state.peer | (uint32_t)state.session << SESSION_SHIFT);
    uint8_t *command = bytes + LONE_STATE_CHECKSUM_AT + CHECKSUM_SIZE;
    command[0] = UNRELIABLE;
    command[1] = CHANNEL_STATE;
    write_u16(command + 2, state.reliable_number);
    write_u16(command + 4, state.unreliable_number);
    write_u16(command + COMMANDS[UNRELIABLE].length_at, state.size);
}
