#include "proto/io/webrtc/dtls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "proto/io/webrtc/offer.h"
#include "proto/link/datagram.h"

/* The one suite that every WebRTC client must have. */
#define CIPHERS "ECDHE-ECDSA-AES128-GCM-SHA256"

enum {
    RECORD_HEADER_SIZE = 13,
    SEAL_SIZE = 24,           /* GCM's nonce and tag */
    DATAGRAM_RECORDS_MAX = 8, /* each costs a decryption, and the longest flight has four */
    HANDSHAKE_RECORDS_MAX = 64,
    HANDSHAKE_MESSAGE_MAX = 4096,
    RESEND_FIRST_US = 200000,
    RESEND_MAX_US = 800000,
    DAY_SECONDS = 24 * 60 * 60,
};

struct Dtls {
    SSL *ssl;
    Outlet outlet;
    const uint8_t *input;
    size_t input_size;
    size_t output_max;
    bool open;
    uint32_t handshake_records;
    DtlsCookies cookies;
    char expected[OFFER_FINGERPRINT_SIZE];
};

struct DtlsListener {
    SSL_CTX *context;
    Dtls *greeter; /* meets every stranger, until one shows a cookie and keeps it */
    char fingerprint[OFFER_FINGERPRINT_SIZE];
};

/* OpenSSL takes a record too short for its seal as a fatal error. Anybody could forge one. */
uint32_t dtls_count_records(const uint8_t *bytes, size_t size) {
    uint32_t count = 0;
    for (size_t at = 0; at < size; count++) {
        const uint8_t *record = bytes + at;
        if (size - at < RECORD_HEADER_SIZE || record[0] < SSL3_RT_CHANGE_CIPHER_SPEC ||
            record[0] > SSL3_RT_APPLICATION_DATA || record[1] != DTLS1_VERSION_MAJOR) {
            return 0;
        }
        size_t epoch = (size_t)record[3] << 8 | record[4];
        size_t length = (size_t)record[11] << 8 | record[12];
        at += RECORD_HEADER_SIZE + length;
        if (at > size || epoch > 1 || length <= epoch * SEAL_SIZE ||
            count == DATAGRAM_RECORDS_MAX) {
            return 0;
        }
    }
    return count;
}

static int read_datagram(BIO *bio, char *bytes, int capacity) {
    Dtls *dtls = BIO_get_data(bio);
    size_t size = dtls->input_size;
    dtls->input_size = 0;
    if (size == 0 || size > (size_t)capacity) {
        BIO_set_retry_read(bio);
        return -1;
    }
    BIO_clear_retry_flags(bio);
    memcpy(bytes, dtls->input, size);
    return (int)size;
}

static int write_datagram(BIO *bio, const char *bytes, int size) {
    Dtls *dtls = BIO_get_data(bio);
    if ((size_t)size <= dtls->output_max) {
        dtls->outlet.send(dtls->outlet.context, (const uint8_t *)bytes, (size_t)size);
    }
    return size;
}

static long control_datagrams(BIO *bio, int command, long number, void *pointer) {
    (void)bio, (void)number, (void)pointer;
    return command == BIO_CTRL_FLUSH;
}

static const BIO_METHOD *datagram_method(void) {
    static BIO_METHOD *method;
    if (method == NULL) {
        method = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "datagrams");
        CHECK(method != NULL);
        BIO_meth_set_read(method, read_datagram);
        BIO_meth_set_write(method, write_datagram);
        BIO_meth_set_ctrl(method, control_datagrams);
    }
    return method;
}

static unsigned next_resend_us(SSL *ssl, unsigned last_us) {
    (void)ssl;
    return last_us == 0 ? RESEND_FIRST_US : last_us < RESEND_MAX_US ? 2 * last_us : last_us;
}

static Dtls *create(SSL_CTX *context) {
    Dtls *dtls = memory_new(1, sizeof *dtls);
    BIO *bio = BIO_new(datagram_method());
    dtls->ssl = SSL_new(context);
    CHECK(bio != NULL && dtls->ssl != NULL);
    dtls->output_max = DTLS_MESSAGE_MAX;
    BIO_set_data(bio, dtls);
    BIO_set_init(bio, 1);
    SSL_set_bio(dtls->ssl, bio, bio);
    SSL_set_app_data(dtls->ssl, dtls);
    SSL_set_mtu(dtls->ssl, LINK_MTU);
    DTLS_set_timer_cb(dtls->ssl, next_resend_us);
    return dtls;
}

void dtls_destroy(Dtls *dtls) {
    if (dtls != NULL) {
        if (dtls->open) {
            SSL_shutdown(dtls->ssl);
        }
        SSL_free(dtls->ssl);
        ERR_clear_error();
        free(dtls);
    }
}

static SSL_CTX *create_context(void) {
    SSL_CTX *context = SSL_CTX_new(DTLS_method());
    if (context == NULL || !SSL_CTX_set_cipher_list(context, CIPHERS) ||
        !SSL_CTX_set1_groups_list(context, "X25519:P-256") ||
        !SSL_CTX_set_min_proto_version(context, DTLS1_2_VERSION) ||
        !SSL_CTX_set_max_proto_version(context, DTLS1_2_VERSION)) {
        SSL_CTX_free(context);
        return NULL;
    }
    SSL_CTX_set_options(context, SSL_OP_NO_QUERY_MTU | SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_max_cert_list(context, HANDSHAKE_MESSAGE_MAX);
    return context;
}

static bool write_fingerprint(const X509 *certificate, char text[OFFER_FINGERPRINT_SIZE]) {
    uint8_t digest[EVP_MAX_MD_SIZE];
    unsigned size;
    return X509_digest(certificate, EVP_sha256(), digest, &size) &&
           OPENSSL_buf2hexstr_ex(text, OFFER_FINGERPRINT_SIZE, NULL, digest, size, ':');
}

/* A client goes by the fingerprint alone, so the name and the dates are only for form's sake. */
static bool fill_certificate(X509 *certificate, EVP_PKEY *key) {
    X509_NAME *name = X509_get_subject_name(certificate);
    return X509_set_version(certificate, X509_VERSION_3) &&
           ASN1_INTEGER_set(X509_get_serialNumber(certificate), 1) &&
           X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const uint8_t *)"ratsnake", -1, -1,
                                      0) &&
           X509_set_issuer_name(certificate, name) &&
           X509_gmtime_adj(X509_getm_notBefore(certificate), -DAY_SECONDS) != NULL &&
           X509_gmtime_adj(X509_getm_notAfter(certificate), 3650L * DAY_SECONDS) != NULL &&
           X509_set_pubkey(certificate, key) && X509_sign(certificate, key, EVP_sha256()) > 0;
}

static bool make_certificate(DtlsListener *listener) {
    EVP_PKEY *key = EVP_EC_gen("P-256");
    X509 *certificate = X509_new();
    bool made = key != NULL && certificate != NULL && fill_certificate(certificate, key) &&
                SSL_CTX_use_certificate(listener->context, certificate) &&
                SSL_CTX_use_PrivateKey(listener->context, key) &&
                write_fingerprint(certificate, listener->fingerprint);
    X509_free(certificate);
    EVP_PKEY_free(key);
    return made;
}

static int write_cookie(SSL *ssl, uint8_t *cookie, unsigned *size) {
    const Dtls *dtls = SSL_get_app_data(ssl);
    *size = sizeof dtls->cookies.current;
    memcpy(cookie, &dtls->cookies.current, *size);
    return 1;
}

static int check_cookie(SSL *ssl, const uint8_t *cookie, unsigned size) {
    const Dtls *dtls = SSL_get_app_data(ssl);
    uint32_t given;
    if (size != sizeof given) {
        return 0;
    }
    memcpy(&given, cookie, sizeof given);
    return given == dtls->cookies.current || given == dtls->cookies.previous;
}

DtlsListener *dtls_listener_create(void) {
    DtlsListener *listener = memory_new(1, sizeof *listener);
    listener->context = create_context();
    if (listener->context == NULL || !make_certificate(listener)) {
        dtls_listener_destroy(listener);
        return NULL;
    }
    SSL_CTX_set_mode(listener->context, SSL_MODE_NO_AUTO_CHAIN);
    SSL_CTX_set_cookie_generate_cb(listener->context, write_cookie);
    SSL_CTX_set_cookie_verify_cb(listener->context, check_cookie);
    return listener;
}

void dtls_listener_destroy(DtlsListener *listener) {
    if (listener != NULL) {
        dtls_destroy(listener->greeter);
        SSL_CTX_free(listener->context);
        free(listener);
    }
}

const char *dtls_listener_fingerprint(const DtlsListener *listener) {
    return listener->fingerprint;
}

Dtls *dtls_listen(DtlsListener *listener, const uint8_t *bytes, size_t size, DtlsCookies cookies,
                  Outlet reply) {
    if (listener->greeter == NULL) {
        listener->greeter = create(listener->context);
    }
    Dtls *dtls = listener->greeter;
    dtls->cookies = cookies;
    dtls->outlet = reply;
    dtls->output_max = size;
    dtls->input = bytes;
    dtls->input_size = size;
    BIO_ADDR *unused = BIO_ADDR_new();
    CHECK(unused != NULL);
    bool proven = DTLSv1_listen(dtls->ssl, unused) > 0;
    BIO_ADDR_free(unused);
    ERR_clear_error();
    dtls->input_size = 0;
    if (!proven) {
        return NULL;
    }
    dtls->output_max = DTLS_MESSAGE_MAX;
    listener->greeter = NULL;
    return dtls;
}

static int check_certificate(X509_STORE_CTX *store, void *unused) {
    (void)unused;
    const SSL *ssl = X509_STORE_CTX_get_ex_data(store, SSL_get_ex_data_X509_STORE_CTX_idx());
    const Dtls *dtls = SSL_get_app_data(ssl);
    char fingerprint[OFFER_FINGERPRINT_SIZE];
    return write_fingerprint(X509_STORE_CTX_get0_cert(store), fingerprint) &&
           strcmp(fingerprint, dtls->expected) == 0;
}

Dtls *dtls_connect(const char *fingerprint) {
    SSL_CTX *context = create_context();
    if (context == NULL) {
        return NULL;
    }
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
    SSL_CTX_set_cert_verify_callback(context, check_certificate, NULL);
    Dtls *dtls = create(context);
    SSL_CTX_free(context); /* the connection holds it */
    snprintf(dtls->expected, sizeof dtls->expected, "%s", fingerprint);
    SSL_set_connect_state(dtls->ssl);
    return dtls;
}

void dtls_set_outlet(Dtls *dtls, Outlet outlet) {
    dtls->outlet = outlet;
}

/* OpenSSL keeps early records of a handshake, each in a large buffer, so they are counted. */
void dtls_feed(Dtls *dtls, const uint8_t *bytes, size_t size) {
    uint32_t records = dtls_count_records(bytes, size);
    dtls->handshake_records += dtls->open ? 0 : records;
    dtls->input = bytes;
    dtls->input_size = records > 0 ? size : 0;
}

int dtls_read(Dtls *dtls, uint8_t message[DTLS_MESSAGE_MAX]) {
    if (dtls->handshake_records > HANDSHAKE_RECORDS_MAX) {
        return -1;
    }
    int size = SSL_read(dtls->ssl, message, DTLS_MESSAGE_MAX);
    dtls->open = dtls->open || SSL_is_init_finished(dtls->ssl);
    if (size > 0) {
        return size;
    }
    /* This is asked at once, since the next write changes the answer. SSL_get_error would also
       report what a forged record, which was dropped, has left in the queue of errors. */
    bool waiting = SSL_want_read(dtls->ssl);
    if (ERR_peek_error() != 0) {
        ERR_clear_error();
    }
    dtls->input_size = 0;
    return waiting ? 0 : -1;
}

void dtls_write(Dtls *dtls, const uint8_t *message, size_t size) {
    if (SSL_write(dtls->ssl, message, (int)size) <= 0) {
        ERR_clear_error();
    }
}

bool dtls_is_open(const Dtls *dtls) {
    return dtls->open;
}

void dtls_resend(Dtls *dtls) {
    if (!dtls->open && DTLSv1_handle_timeout(dtls->ssl) < 0) {
        ERR_clear_error();
    }
}
