/* OpenSSL's DTLS 1.2, with datagrams passed in and out by the caller. For one thread only. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { DTLS_MESSAGE_MAX = 1400 };

typedef struct Dtls Dtls;

/* Where a layer's outgoing datagrams go. */
typedef struct Outlet {
    void *context;
    void (*send)(void *context, const uint8_t *bytes, size_t size);
} Outlet;

/* How many records the datagram has, or 0 unless it is a few whole records and nothing else. */
uint32_t dtls_count_records(const uint8_t *bytes, size_t size);

/* A server's certificate, made for this run, and its way to meet strangers. */
typedef struct DtlsListener DtlsListener;

DtlsListener *dtls_listener_create(void);           /* NULL if OpenSSL cannot make one */
void dtls_listener_destroy(DtlsListener *listener); /* takes NULL */
const char *dtls_listener_fingerprint(const DtlsListener *listener);

/* What the sender of a hello must repeat. The first is handed out, and either is accepted. */
typedef struct DtlsCookies {
    uint32_t current, previous;
} DtlsCookies;

/* Returns a connection for the caller to own, if this is a hello with a good cookie. Nothing costly
   has been done for it until its first read. Any other hello is sent the cookie, and forgotten. */
Dtls *dtls_listen(DtlsListener *listener, const uint8_t *bytes, size_t size, DtlsCookies cookies,
                  Outlet reply);

/* A client that accepts only that certificate. Its first read sends the hello. NULL on failure. */
Dtls *dtls_connect(const char *fingerprint);

/* Tells the other end, if the handshake was done. */
void dtls_destroy(Dtls *dtls);

void dtls_set_outlet(Dtls *dtls, Outlet outlet);

/* Feed a datagram, and read until that gives 0, before its bytes go away. Reading also drives the
   handshake. It gives a message's size, or -1 once the connection has ended. */
void dtls_feed(Dtls *dtls, const uint8_t *bytes, size_t size);
int dtls_read(Dtls *dtls, uint8_t message[DTLS_MESSAGE_MAX]);

void dtls_write(Dtls *dtls, const uint8_t *message, size_t size);
bool dtls_is_open(const Dtls *dtls);

/* Repeats the handshake's last flight, if that is due. */
void dtls_resend(Dtls *dtls);
