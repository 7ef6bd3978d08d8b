/* Takes ENet off the network. Every build of it sends with libc's sendmsg and receives with
   recvmsg, so the program defines those two. ENet's own functions cannot be replaced that way: a
   build linked with -Bsymbolic-functions, as Ubuntu's is, would go on calling its own. */
#pragma once

#include <stdint.h>
#include <sys/uio.h>

/* The only address that ENet sees of a connection is the number of its slot. */
typedef struct Diversion {
    int socket;
    void *context;

    /* Copies a datagram into the buffer and returns its size, or 0 if there is none. */
    size_t (*receive)(void *context, struct iovec buffer, uint32_t *slot);
    void (*send)(void *context, uint32_t slot, const struct iovec *parts, size_t count);
} Diversion;

/* Until it is called with NULL, and only for this thread and that socket. All other calls, such as
   those of other libraries, go straight to the system. */
void divert_socket(const Diversion *diversion);
