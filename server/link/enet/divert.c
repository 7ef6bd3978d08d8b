#include "server/link/enet/divert.h"

#include <errno.h>
#include <netinet/in.h>
#include <sys/syscall.h>
#include <unistd.h>

static _Thread_local const Diversion *current;

void divert_socket(const Diversion *diversion) {
    current = diversion;
}

/* Only libraries call these two, so `used` keeps link-time optimisation from dropping them. */
__attribute__((used)) ssize_t sendmsg(int fd, const struct msghdr *message, int flags) {
    if (current == NULL || current->socket != fd) {
        return syscall(SYS_sendmsg, fd, message, flags);
    }
    const struct sockaddr_in *to = message->msg_name;
    current->send(current->context, to->sin_addr.s_addr, message->msg_iov, message->msg_iovlen);
    return 0; /* ENet uses the size only for totals that nobody reads */
}

__attribute__((used)) ssize_t recvmsg(int fd, struct msghdr *message, int flags) {
    if (current == NULL || current->socket != fd) {
        return syscall(SYS_recvmsg, fd, message, flags);
    }
    uint32_t slot;
    size_t size = current->receive(current->context, message->msg_iov[0], &slot);
    if (size == 0) {
        errno = EWOULDBLOCK;
        return -1;
    }
    struct sockaddr_in *from = message->msg_name;
    *from = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr = {slot}};
    message->msg_flags = 0;
    return (ssize_t)size;
}
