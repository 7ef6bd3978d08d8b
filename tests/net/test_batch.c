#include "server/link/batch.h"
#include "tests/net/rig.h"

static void a_failed_send_does_not_stop_later_ones(void **state) {
    Rig *rig = *state;
    NetAddress server = listener_address(rig->listener);
    const uint8_t junk[] = {1};
    Batch *batch = batch_create(rig->bare->socket);
    batch_begin(batch);
    link_send_datagram(rig->bare->socket, server, junk, sizeof junk);
    link_send_datagram(rig->bare->socket, (NetAddress){server.ip, 0}, junk, sizeof junk);
    link_send_datagram(rig->bare->socket, server, junk, sizeof junk);
    batch_end(batch);
    assert_int_equal(batch_counters(batch).send_failures, 1);
    RIG_UNTIL(rig, rig_counters(rig).malformed == 2);
    batch_destroy(batch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_failed_send_does_not_stop_later_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
