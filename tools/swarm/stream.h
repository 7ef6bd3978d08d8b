/* A TCP connection that never blocks, with or without TLS. */
#pragma once

#include <sys/types.h>

#include "proto/io/address.h"

typedef struct TcpStream TcpStream;

/* With `tls_host`, the peer needs a certificate for that name, from an authority of SSL_CERT_FILE's
   or the system's. A failure to connect shows in the first write. */
TcpStream *tcp_stream_open(NetAddress peer, const char *tls_host);
void tcp_stream_destroy(TcpStream *stream); /* takes NULL */

/* As recv and send do: -1 with errno at EAGAIN means later. What `more` marks shares a segment
   with what follows. */
ssize_t tcp_stream_read(TcpStream *stream, void *bytes, size_t size);
ssize_t tcp_stream_write(TcpStream *stream, const void *bytes, size_t size, bool more);

/* Why the call that has just failed did. */
const char *tcp_stream_failure(const TcpStream *stream);

void tcp_stream_shut_down(TcpStream *stream);
