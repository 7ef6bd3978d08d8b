#include "tools/swarm/stream.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/check.h"
#include "base/memory.h"

struct TcpStream {
    int socket;
    SSL *tls; /* may be NULL */
};

/* Reading the authorities is slow, so all streams share them. */
static SSL_CTX *tls_context(void) {
    static SSL_CTX *context;
    if (context == NULL) {
        context = SSL_CTX_new(TLS_client_method());
        CHECK(context != NULL);
        SSL_CTX_set_default_verify_paths(context);
        SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
        SSL_CTX_set_mode(context, SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
        signal(SIGPIPE, SIG_IGN); /* OpenSSL writes without MSG_NOSIGNAL */
    }
    return context;
}

static SSL *begin_tls(int socket, const char *host) {
    SSL *tls = SSL_new(tls_context());
    CHECK(tls != NULL);
    SSL_set_fd(tls, socket);
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(tls), host) != 1) {
        CHECK(SSL_set1_host(tls, host) == 1);
        SSL_set_tlsext_host_name(tls, host);
    }
    SSL_set_connect_state(tls);
    return tls;
}

TcpStream *tcp_stream_open(NetAddress peer, const char *tls_host) {
    struct sockaddr_in to = {
        .sin_family = AF_INET, .sin_port = htons(peer.port), .sin_addr = {peer.ip}};
    TcpStream *stream = memory_new(1, sizeof *stream);
    stream->socket = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    setsockopt(stream->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    (void)connect(stream->socket, (struct sockaddr *)&to, sizeof to);
    stream->tls = tls_host != NULL ? begin_tls(stream->socket, tls_host) : NULL;
    return stream;
}

void tcp_stream_destroy(TcpStream *stream) {
    if (stream != NULL) {
        SSL_free(stream->tls);
        close(stream->socket);
        free(stream);
    }
}

static ssize_t result_of_tls(const TcpStream *stream, int result) {
    if (result > 0) {
        return result;
    }
    int cause = errno;
    int error = SSL_get_error(stream->tls, result);
    bool waits = error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE;
    ERR_clear_error();
    errno = waits ? EAGAIN : error == SSL_ERROR_SYSCALL && cause != EAGAIN ? cause : EPROTO;
    return -1;
}

ssize_t tcp_stream_read(TcpStream *stream, void *bytes, size_t size) {
    return stream->tls != NULL ? result_of_tls(stream, SSL_read(stream->tls, bytes, (int)size))
                               : recv(stream->socket, bytes, size, 0);
}

ssize_t tcp_stream_write(TcpStream *stream, const void *bytes, size_t size, bool more) {
    return stream->tls != NULL
               ? result_of_tls(stream, SSL_write(stream->tls, bytes, (int)size))
               : send(stream->socket, bytes, size, MSG_NOSIGNAL | (more ? MSG_MORE : 0));
}

const char *tcp_stream_failure(const TcpStream *stream) {
    long verdict = stream->tls != NULL ? SSL_get_verify_result(stream->tls) : X509_V_OK;
    return verdict != X509_V_OK ? X509_verify_cert_error_string(verdict) : strerror(errno);
}

void tcp_stream_shut_down(TcpStream *stream) {
    shutdown(stream->socket, SHUT_WR);
}
