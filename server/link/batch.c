#include "server/link/batch.h"

#include <enet/enet.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

#include "base/check.h"
#include "base/memory.h"
#include "proto/io/datagram.h"

/* One byte more than any good datagram has, so that a cut one is still seen to be too long. */
enum { BATCH_SIZE = 64, SLOT_SIZE = DATAGRAM_MAX + 1 };

typedef struct Queue {
    struct mmsghdr messages[BATCH_SIZE];
    struct sockaddr_in addresses[BATCH_SIZE];
    struct iovec vectors[BATCH_SIZE];
    unsigned count;
    uint8_t bytes[BATCH_SIZE * SLOT_SIZE];
} Queue;

/* Room for the time at which the system received a datagram. */
typedef struct Stamp {
    _Alignas(struct cmsghdr) uint8_t bytes[CMSG_SPACE(sizeof(struct timeval))];
} Stamp;

struct Batch {
    int socket;
    BatchCounters counters;
    unsigned next_in;
    bool drained;     /* the last read came back short, so another would find nothing */
    size_t out_bytes; /* outgoing datagrams lie end to end, to touch few cache lines */
    Queue in, out;
    Stamp stamps[BATCH_SIZE];
    struct timeval began_at; /* by the wall clock, as stamps are */
};

static _Thread_local Batch *current;

static void prepare(Queue *queue) {
    for (size_t i = 0; i < BATCH_SIZE; i++) {
        queue->vectors[i] = (struct iovec){queue->bytes + i * SLOT_SIZE, SLOT_SIZE};
        queue->messages[i].msg_hdr = (struct msghdr){.msg_name = &queue->addresses[i],
                                                     .msg_namelen = sizeof queue->addresses[i],
                                                     .msg_iov = &queue->vectors[i],
                                                     .msg_iovlen = 1};
    }
}

Batch *batch_create(int socket) {
    Batch *batch = memory_new(1, sizeof *batch);
    batch->socket = socket;
    prepare(&batch->in);
    prepare(&batch->out);
    setsockopt(socket, SOL_SOCKET, SO_TIMESTAMP, &(int){1}, sizeof(int));
    return batch;
}

void batch_destroy(Batch *batch) {
    free(batch);
}

/* A datagram that fails is skipped: in ENet's own path, it ends the pass for all later peers. */
static void send_queued(Batch *batch) {
    Queue *out = &batch->out;
    for (unsigned done = 0; done < out->count;) {
        int sent = sendmmsg(batch->socket, out->messages + done, out->count - done, MSG_NOSIGNAL);
        batch->counters.system_calls++;
        batch->counters.send_failures += sent <= 0;
        done += sent > 0 ? (unsigned)sent : 1;
    }
    out->count = 0;
    batch->out_bytes = 0;
}

void batch_begin(Batch *batch) {
    batch->drained = false;
    gettimeofday(&batch->began_at, NULL);
    current = batch;
}

void batch_end(Batch *batch) {
    send_queued(batch);
    current = NULL;
}

Microseconds batch_waited(const Batch *batch) {
    const struct cmsghdr *stamp =
        batch->next_in > 0 ? CMSG_FIRSTHDR(&batch->in.messages[batch->next_in - 1].msg_hdr) : NULL;
    if (stamp == NULL) {
        return 0;
    }
    struct timeval arrived;
    memcpy(&arrived, CMSG_DATA(stamp), sizeof arrived);
    return time_since(SECONDS(batch->began_at.tv_sec) + (Microseconds)batch->began_at.tv_usec,
                      SECONDS(arrived.tv_sec) + (Microseconds)arrived.tv_usec);
}

BatchCounters batch_counters(const Batch *batch) {
    return batch->counters;
}

static struct sockaddr_in to_system(const ENetAddress *address) {
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(address->port), .sin_addr = {address->host}};
}

static ENetAddress from_system(const struct sockaddr_in *address) {
    return (ENetAddress){address->sin_addr.s_addr, ntohs(address->sin_port)};
}

static size_t gather(uint8_t *bytes, const ENetBuffer *buffers, size_t count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        CHECK(size + buffers[i].dataLength <= SLOT_SIZE);
        memcpy(bytes + size, buffers[i].data, buffers[i].dataLength);
        size += buffers[i].dataLength;
    }
    return size;
}

static int result_for_enet(ssize_t result) {
    return result < 0 && errno == EWOULDBLOCK ? 0 : (int)result;
}

int enet_socket_send(ENetSocket socket, const ENetAddress *address, const ENetBuffer *buffers,
                     size_t count) {
    struct sockaddr_in to = to_system(address);
    if (current == NULL || current->socket != socket) {
        uint8_t bytes[SLOT_SIZE];
        size_t size = gather(bytes, buffers, count);
        return result_for_enet(
            sendto(socket, bytes, size, MSG_NOSIGNAL, (struct sockaddr *)&to, sizeof to));
    }
    Queue *out = &current->out;
    if (out->count == BATCH_SIZE) {
        send_queued(current);
    }
    uint8_t *bytes = out->bytes + current->out_bytes;
    size_t size = gather(bytes, buffers, count);
    current->out_bytes += size;
    out->vectors[out->count] = (struct iovec){bytes, size};
    out->addresses[out->count++] = to;
    return (int)size;
}

static bool refill(Batch *batch) {
    if (batch->drained) {
        return false;
    }
    for (size_t i = 0; i < BATCH_SIZE; i++) {
        batch->in.messages[i].msg_hdr.msg_control = &batch->stamps[i];
        batch->in.messages[i].msg_hdr.msg_controllen = sizeof(Stamp);
    }
    int count = recvmmsg(batch->socket, batch->in.messages, BATCH_SIZE, MSG_DONTWAIT, NULL);
    batch->counters.system_calls++;
    batch->drained = count < BATCH_SIZE;
    batch->in.count = count > 0 ? (unsigned)count : 0;
    batch->next_in = 0;
    return count > 0;
}

int enet_socket_receive(ENetSocket socket, ENetAddress *address, ENetBuffer *buffers,
                        size_t count) {
    CHECK(count == 1 && buffers->dataLength >= SLOT_SIZE);
    if (current == NULL || current->socket != socket) {
        struct sockaddr_in from = {0};
        socklen_t from_size = sizeof from;
        ssize_t size =
            recvfrom(socket, buffers->data, SLOT_SIZE, 0, (struct sockaddr *)&from, &from_size);
        *address = from_system(&from);
        return result_for_enet(size);
    }
    if (current->next_in == current->in.count && !refill(current)) {
        return 0;
    }
    unsigned index = current->next_in++;
    unsigned size = current->in.messages[index].msg_len;
    memcpy(buffers->data, current->in.vectors[index].iov_base, size);
    *address = from_system(&current->in.addresses[index]);

    /* ENet would take an empty datagram for the end of the queue. One byte is just as malformed. */
    return size > 0 ? (int)size : 1;
}
