/* The game's UDP port: who shares it, what it survives, and what it leaves alone. */
#include <pthread.h>
#include <string.h>

#include "client/link/query.h"
#include "server/link/enet/divert.h"
#include "tests/link/rig.h"

static const uint8_t PAYLOAD[9000];

static UdpPath path_to_bare(const Rig *rig) {
    return (UdpPath){.remote = peer_address_from_ipv4(rig->bare->address.host),
                     .remote_port = rig->bare->address.port};
}

static void a_failed_send_does_not_stop_later_ones(void **state) {
    Rig *rig = *state;
    UdpPath good = path_to_bare(rig);
    UdpPath bad = {.remote = good.remote};
    udp_port_send(rig->port, &good, &(struct iovec){"a", 1}, 1);
    udp_port_send(rig->port, &bad, &(struct iovec){"bb", 2}, 1);
    udp_port_send(rig->port, &good, &(struct iovec){"ccc", 3}, 1);
    udp_port_flush(rig->port);
    uint8_t bytes[ENET_PROTOCOL_MAXIMUM_MTU];
    assert_int_equal(rig_receive_bare(rig, bytes), 1);
    assert_int_equal(rig_receive_bare(rig, bytes), 3);
    assert_int_equal(rig_counters(rig).send_failures, 1);
}

/* A protocol that echoes whatever starts with "mock", except to those who speak ENet. */
typedef struct Echo {
    Rig *rig;
    uint32_t seen;
    UdpPath last;
} Echo;

static bool echo_claims(void *context, const UdpDatagram *datagram) {
    Echo *echo = context;
    echo->seen++;
    echo->last = datagram->path;
    if (datagram->size < 4 || memcmp(datagram->bytes, "mock", 4) != 0 ||
        enet_link_has_peer(echo->rig->link, &datagram->path)) {
        return false;
    }
    struct iovec whole = {(void *)datagram->bytes, datagram->size};
    udp_port_send(echo->rig->port, &datagram->path, &whole, 1);
    return true;
}

static void another_protocol_claims_its_datagrams_while_enet_plays(void **state) {
    Rig *rig = *state;
    Echo echo = {.rig = rig};
    enet_link_share_port(rig->link, (PortGuest){&echo, echo_claims});
    Caller *caller = rig_call(rig);
    assert_int_equal(echo.seen, rig_counters(rig).datagrams_in);

    uint8_t bytes[ENET_PROTOCOL_MAXIMUM_MTU] = "mock";
    rig_send_bare(rig, bytes, UDP_DATAGRAM_MAX);
    dial_send(caller->dial, CHANNEL_CONTROL, PAYLOAD, 7);
    assert_int_equal(rig_receive_bare(rig, bytes), UDP_DATAGRAM_MAX);
    RIG_UNTIL(rig, rig->received.last_size == 7);
    assert_int_equal(rig_counters(rig).malformed, 0);
}

static void a_guest_is_told_both_addresses_and_sees_no_empty_or_cut_datagram(void **state) {
    Rig *rig = *state;
    Echo echo = {.rig = rig};
    enet_link_share_port(rig->link, (PortGuest){&echo, echo_claims});
    rig_send_bare(rig, PAYLOAD, 0);
    rig_send_bare(rig, PAYLOAD, UDP_DATAGRAM_MAX + 1);
    rig_send_bare(rig, PAYLOAD, 1);
    RIG_UNTIL(rig, rig_counters(rig).malformed == 3);
    assert_int_equal(echo.seen, 1);
    assert_int_equal(echo.last.remote_port, rig->bare->address.port);
    assert_int_equal(peer_address_to_ipv4(echo.last.remote), htonl(INADDR_LOOPBACK));
    assert_int_equal(peer_address_to_ipv4(echo.last.local), htonl(INADDR_LOOPBACK));
}

static void a_guest_can_tell_a_live_enet_peer(void **state) {
    Rig *rig = *state;
    UdpPath path = path_to_bare(rig);
    assert_false(enet_link_has_peer(rig->link, &path));
    ENetPeer *peer = rig_open_bare(rig);
    assert_true(enet_link_has_peer(rig->link, &path));
    rig_call(rig); /* so that the first slot stays in view once it is free */
    enet_peer_disconnect_now(peer, 0);
    RIG_UNTIL(rig, rig->lost == 1);
    assert_false(enet_link_has_peer(rig->link, &path));
}

static void a_guests_datagrams_leave_in_enets_batches(void **state) {
    Rig *rig = *state;
    Caller *caller = rig_call(rig);
    UdpPath path = path_to_bare(rig);
    uint64_t calls = rig_counters(rig).system_calls;
    udp_port_send(rig->port, &path, &(struct iovec){"mock", 4}, 1);
    peer_table_send(rig->table, 0, CHANNEL_STATE, PAYLOAD, 9);
    peer_table_flush(rig->table);
    assert_int_equal(rig_counters(rig).system_calls - calls, 1);
    uint8_t bytes[ENET_PROTOCOL_MAXIMUM_MTU];
    assert_int_equal(rig_receive_bare(rig, bytes), 4);
    RIG_UNTIL(rig, caller->received.last_size == 9);
}

static void *pass_a_message(void *pair) {
    char sent[] = "hello";
    char got[sizeof sent] = "";
    const int *ends = pair;
    struct msghdr message = {.msg_iov = &(struct iovec){sent, sizeof sent}, .msg_iovlen = 1};
    ssize_t size = sendmsg(ends[0], &message, 0);
    message.msg_iov->iov_base = got;
    bool passed = size == sizeof sent && recvmsg(ends[1], &message, MSG_DONTWAIT) == size;
    return passed && strcmp(got, sent) == 0 ? pair : NULL;
}

TEST(other_sockets_and_other_threads_reach_the_system) {
    int pair[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_DGRAM, 0, pair), 0);
    divert_socket(&(Diversion){.socket = pair[0] + pair[1] + 1});
    void *here = pass_a_message(pair);

    divert_socket(&(Diversion){.socket = pair[0]});
    pthread_t thread;
    void *there = NULL;
    if (pthread_create(&thread, NULL, pass_a_message, pair) == 0) {
        pthread_join(thread, &there);
    }
    divert_socket(NULL);
    assert_non_null(here);
    assert_non_null(there);
    close(pair[0]);
    close(pair[1]);
}

/* The bare host stands in for a server. Returns where the datagram that it was sent came from. */
static NetAddress await_asker(Rig *rig, uint8_t bytes[ENET_PROTOCOL_MAXIMUM_MTU]) {
    ENetAddress from;
    ENetBuffer buffer = {.data = bytes, .dataLength = ENET_PROTOCOL_MAXIMUM_MTU};
    RIG_UNTIL(rig, enet_socket_receive(rig->bare->socket, &from, &buffer, 1) > 0);
    return (NetAddress){from.host, from.port};
}

static void send_misfits(Rig *rig, NetAddress to) {
    for (int i = 0; i < 40; i++) {
        net_send_datagram(rig->bare->socket, to, PAYLOAD, i % 4 == 0 ? 5000 : 0);
    }
}

static void note_loss(void *lost, const char *why) {
    error_set(lost, "%s", why);
}

/* Loopback delivers before a send returns, so one service has all of it to read. */
static void a_dial_reads_past_empty_and_oversized_datagrams(void **state) {
    Rig *rig = *state;
    Error lost = {""};
    Dial *dial = dial_create((NetAddress){rig->bare->address.host, rig->bare->address.port},
                             (DialHooks){.context = &lost, .lost = note_loss});
    dial_open(dial);
    uint8_t bytes[ENET_PROTOCOL_MAXIMUM_MTU];
    NetAddress asker = await_asker(rig, bytes);
    Knock knock;
    assert_true(knock_read(bytes, KNOCK_SIZE, &knock));
    send_misfits(rig, asker);
    knock_write((Knock){KNOCK_COOKIE, LINK_VERSION + 1, knock.echo, 0}, bytes);
    net_send_datagram(rig->bare->socket, asker, bytes, KNOCK_SIZE);
    for (int i = 0; i < 10 && lost.text[0] == '\0'; i++) {
        dial_service(dial);
        usleep(1000);
    }
    assert_non_null(strstr(lost.text, "incompatible"));
    dial_destroy(dial);
}

static void a_query_reads_past_empty_and_oversized_datagrams(void **state) {
    Rig *rig = *state;
    Query *query = query_create();
    query_ask(query, (NetAddress){rig->bare->address.host, rig->bare->address.port});
    uint8_t bytes[ENET_PROTOCOL_MAXIMUM_MTU];
    NetAddress asker = await_asker(rig, bytes);
    send_misfits(rig, asker);
    A2sPacket info;
    a2s_write_info(&info, &(ServerInfo){.name = "Den"});
    net_send_datagram(rig->bare->socket, asker, info.bytes, info.size);
    QueryAnswer answer;
    for (int tries = 1; !query_next(query, &answer); tries++) {
        assert_true(tries < 10);
        usleep(1000);
    }
    assert_string_equal(answer.info.name, "Den");
    query_destroy(query);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_failed_send_does_not_stop_later_ones),
        FIXTURE_TEST(another_protocol_claims_its_datagrams_while_enet_plays),
        FIXTURE_TEST(a_guest_is_told_both_addresses_and_sees_no_empty_or_cut_datagram),
        FIXTURE_TEST(a_guest_can_tell_a_live_enet_peer),
        FIXTURE_TEST(a_guests_datagrams_leave_in_enets_batches),
        cmocka_unit_test(other_sockets_and_other_threads_reach_the_system),
        FIXTURE_TEST(a_dial_reads_past_empty_and_oversized_datagrams),
        FIXTURE_TEST(a_query_reads_past_empty_and_oversized_datagrams),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
