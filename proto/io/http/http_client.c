#include "proto/io/http/http_client.h"

#include <curl/curl.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"

enum { REPLY_MAX = 16 << 20, IDLE_MS = 60000, RETRY_AFTER_MAX = 3600, CONNECTIONS_MAX = 32 };

typedef struct HttpTransfer {
    struct HttpTransfer *next;
    CURL *easy;
    struct curl_slist *headers;
    char *origin;
    char *body;
    uint32_t size, capacity, size_max;
    HttpDone done;
    void *context;
    CURLcode result;
} HttpTransfer;

struct HttpClient {
    CURLM *multi;
    pthread_t thread;
    bool has_thread;         /* from the first call that finds the system able to give one */
    HttpTransfer *in_flight; /* the thread's */

    pthread_mutex_t lock; /* for all that follows */
    HttpTransfer *unsent, *answered;
    bool closing;
};

static size_t take_bytes(const char *bytes, size_t one, size_t size, void *context) {
    (void)one;
    HttpTransfer *transfer = context;
    if (size > transfer->size_max - transfer->size) {
        return CURL_WRITEFUNC_ERROR;
    }
    uint32_t total = transfer->size + (uint32_t)size;
    transfer->body = memory_reserve(transfer->body, &transfer->capacity, total + 1, 1);
    memcpy(transfer->body + transfer->size, bytes, size);
    transfer->body[total] = '\0';
    transfer->size = total;
    return size;
}

static void set_destination(HttpTransfer *transfer, const HttpCall *call) {
    char address[ADDRESS_TEXT_SIZE];
    if (call->url != NULL) {
        CHECK(asprintf(&transfer->origin, "%s", call->url) >= 0);
    } else {
        net_address_format(call->server, address);
        CHECK(asprintf(&transfer->origin, "http://%s", address) >= 0);
        curl_easy_setopt(transfer->easy, CURLOPT_PROXY, "");
    }
    char *url;
    CHECK(asprintf(&url, "%s%s", transfer->origin, call->path) >= 0);
    curl_easy_setopt(transfer->easy, CURLOPT_URL, url);
    curl_easy_setopt(transfer->easy, CURLOPT_PROTOCOLS_STR, "http,https");
    free(url);
}

static HttpTransfer *transfer_create(const HttpCall *call) {
    HttpTransfer *transfer = memory_new(1, sizeof *transfer);
    CURL *easy = transfer->easy = curl_easy_init();
    CHECK(easy != NULL);
    transfer->size_max = call->reply_max > 0 ? call->reply_max : REPLY_MAX;
    take_bytes("", 1, 0, transfer); /* an empty reply is still a reply */
    set_destination(transfer, call);
    curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, call->method);
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, (long)call->timeout_ms);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L); /* or a timeout waits for a stuck DNS lookup */
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, take_bytes);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_IPRESOLVE,
                     call->ipv4_only ? (long)CURL_IPRESOLVE_V4 : (long)CURL_IPRESOLVE_WHATEVER);
    const char *ca_file = call->ca_file != NULL ? call->ca_file : getenv("SSL_CERT_FILE");
    if (ca_file != NULL && ca_file[0] != '\0') {
        curl_easy_setopt(easy, CURLOPT_CAINFO, ca_file);
    }
    if (call->token != NULL) {
        curl_easy_setopt(easy, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(easy, CURLOPT_XOAUTH2_BEARER, call->token);
    }
    if (call->json != NULL) {
        transfer->headers = curl_slist_append(NULL, "Content-Type: application/json");
        curl_easy_setopt(easy, CURLOPT_HTTPHEADER, transfer->headers);
        curl_easy_setopt(easy, CURLOPT_COPYPOSTFIELDS, call->json);
    }
    return transfer;
}

static void transfer_destroy(HttpTransfer *transfer) {
    curl_easy_cleanup(transfer->easy);
    curl_slist_free_all(transfer->headers);
    free(transfer->origin);
    free(transfer->body);
    free(transfer);
}

/* The system's reason, such as "Connection refused", says more than libcurl's. */
static const char *describe_failure(CURL *easy, CURLcode result) {
    long reason = 0;
    if (result == CURLE_OPERATION_TIMEDOUT || result == CURLE_WRITE_ERROR) {
        reason = result == CURLE_WRITE_ERROR ? EMSGSIZE : ETIMEDOUT;
    } else if (result == CURLE_COULDNT_CONNECT || result == CURLE_RECV_ERROR) {
        curl_easy_getinfo(easy, CURLINFO_OS_ERRNO, &reason);
    }
    return reason != 0 ? strerror((int)reason) : curl_easy_strerror(result);
}

static HttpAnswer answer_of(const HttpTransfer *transfer, CURLcode result) {
    HttpAnswer answer = {0};
    if (result != CURLE_OK) {
        error_set(&answer.error, "no answer from %.200s: %s", transfer->origin,
                  describe_failure(transfer->easy, result));
        return answer;
    }
    long status = 0;
    curl_off_t pause = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(transfer->easy, CURLINFO_RETRY_AFTER, &pause);
    pause = pause < 0 ? 0 : pause < RETRY_AFTER_MAX ? pause : RETRY_AFTER_MAX;
    return (HttpAnswer){transfer->body, (unsigned)status, .retry_after_seconds = (uint32_t)pause};
}

char *http_call(const HttpCall *call, unsigned *status, Error *error) {
    HttpTransfer *transfer = transfer_create(call);
    HttpAnswer answer = answer_of(transfer, curl_easy_perform(transfer->easy));
    char *body = answer.body != NULL ? transfer->body : NULL;
    transfer->body = body != NULL ? NULL : transfer->body;
    if (call->reply_size != NULL) {
        *call->reply_size = transfer->size;
    }
    *status = answer.status;
    *error = answer.error;
    transfer_destroy(transfer);
    return body;
}

char *http_escape(const char *text) {
    char *escaped = curl_easy_escape(NULL, text, 0);
    char *copy = escaped != NULL ? strdup(escaped) : NULL;
    CHECK(copy != NULL);
    curl_free(escaped);
    return copy;
}

static void append(HttpTransfer **list, HttpTransfer *transfer) {
    while (*list != NULL) {
        list = &(*list)->next;
    }
    transfer->next = NULL;
    *list = transfer;
}

static HttpTransfer *pop(HttpTransfer **list) {
    HttpTransfer *first = *list;
    *list = first != NULL ? first->next : NULL;
    return first;
}

static void finish_transfer(HttpClient *client, CURL *easy, CURLcode result) {
    HttpTransfer **link = &client->in_flight;
    while ((*link)->easy != easy) {
        link = &(*link)->next;
    }
    HttpTransfer *transfer = pop(link);
    curl_multi_remove_handle(client->multi, easy);
    transfer->result = result;
    pthread_mutex_lock(&client->lock);
    append(&client->answered, transfer);
    pthread_mutex_unlock(&client->lock);
}

/* False once the client is closing. */
static bool begin_transfers(HttpClient *client) {
    pthread_mutex_lock(&client->lock);
    HttpTransfer *unsent = client->unsent;
    client->unsent = NULL;
    bool closing = client->closing;
    pthread_mutex_unlock(&client->lock);
    for (HttpTransfer *transfer; (transfer = pop(&unsent)) != NULL;) {
        append(&client->in_flight, transfer);
        CHECK(curl_multi_add_handle(client->multi, transfer->easy) == CURLM_OK);
    }
    return !closing;
}

static void *run_transfers(void *context) {
    HttpClient *client = context;
    while (begin_transfers(client)) {
        int count;
        curl_multi_perform(client->multi, &count);
        for (const CURLMsg *ended; (ended = curl_multi_info_read(client->multi, &count)) != NULL;) {
            finish_transfer(client, ended->easy_handle, ended->data.result);
        }
        curl_multi_poll(client->multi, NULL, 0, IDLE_MS, NULL);
    }
    return NULL;
}

/* Signals are for the main thread. */
static bool start_transfer_thread(HttpClient *client) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    client->has_thread = pthread_create(&client->thread, NULL, run_transfers, client) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return client->has_thread;
}

HttpClient *http_client_create(void) {
    HttpClient *client = memory_new(1, sizeof *client);
    CHECK(curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK);
    client->multi = curl_multi_init();
    CHECK(client->multi != NULL);
    curl_multi_setopt(client->multi, CURLMOPT_MAX_HOST_CONNECTIONS, (long)CONNECTIONS_MAX);
    pthread_mutex_init(&client->lock, NULL);
    return client;
}

void http_client_destroy(HttpClient *client) {
    if (client == NULL) {
        return;
    }
    if (client->has_thread) {
        pthread_mutex_lock(&client->lock);
        client->closing = true;
        pthread_mutex_unlock(&client->lock);
        curl_multi_wakeup(client->multi);
        pthread_join(client->thread, NULL);
    }
    while (client->in_flight != NULL) {
        finish_transfer(client, client->in_flight->easy, CURLE_ABORTED_BY_CALLBACK);
    }
    while (client->answered != NULL) {
        transfer_destroy(pop(&client->answered));
    }
    curl_multi_cleanup(client->multi);
    pthread_mutex_destroy(&client->lock);
    free(client);
}

void http_client_send(HttpClient *client, const HttpCall *call, HttpDone done, void *context) {
    HttpTransfer *transfer = transfer_create(call);
    transfer->done = done;
    transfer->context = context;
    transfer->result = CURLE_OUT_OF_MEMORY; /* which stands if there is no thread for it */
    bool runs = client->has_thread || start_transfer_thread(client);
    pthread_mutex_lock(&client->lock);
    append(runs ? &client->unsent : &client->answered, transfer);
    pthread_mutex_unlock(&client->lock);
    curl_multi_wakeup(client->multi);
}

void http_client_collect(HttpClient *client) {
    pthread_mutex_lock(&client->lock);
    HttpTransfer *answered = client->answered;
    client->answered = NULL;
    pthread_mutex_unlock(&client->lock);
    for (HttpTransfer *transfer; (transfer = pop(&answered)) != NULL;) {
        HttpAnswer answer = answer_of(transfer, transfer->result);
        transfer->done(transfer->context, &answer);
        transfer_destroy(transfer);
    }
}
