/* Room for an address of either family, as the system's calls take it. */
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

typedef union SocketAddress {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} SocketAddress;
