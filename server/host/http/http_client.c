#include "server/host/http/http_client.h"

#include <curl/curl.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "base/check.h"
#include "base/memory.h"

enum { REPLY_MAX = 16 << 20 };

typedef struct HttpTransfer {
    struct HttpTransfer *next;
    CURL *easy;
    struct curl_slist *headers;
    char *origin;
    char *body;
    uint32_t size, capacity, size_max;
    HttpDone done;
    void *context;
} HttpTransfer;

struct HttpClient {
    CURLM *multi;
    uv_timer_t timer;
    HttpTransfer *in_flight;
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
    curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &status);
    return (HttpAnswer){transfer->body, .status = (unsigned)status};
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

static HttpTransfer *withdraw(HttpClient *client, CURL *easy) {
    HttpTransfer **link = &client->in_flight;
    while ((*link)->easy != easy) {
        link = &(*link)->next;
    }
    HttpTransfer *transfer = *link;
    *link = transfer->next;
    curl_multi_remove_handle(client->multi, easy);
    return transfer;
}

static void advance(HttpClient *client, curl_socket_t socket, int events) {
    int count;
    curl_multi_socket_action(client->multi, socket, events, &count);
    for (const CURLMsg *ended; (ended = curl_multi_info_read(client->multi, &count)) != NULL;) {
        CURLcode result = ended->data.result;
        HttpTransfer *transfer = withdraw(client, ended->easy_handle);
        HttpAnswer answer = answer_of(transfer, result);
        transfer->done(transfer->context, &answer);
        transfer_destroy(transfer);
    }
}

static void on_timeout(uv_timer_t *timer) {
    advance(timer->data, CURL_SOCKET_TIMEOUT, 0);
}

static void on_socket(uv_poll_t *poll, int status, int events) {
    uv_os_fd_t socket;
    CHECK(uv_fileno((uv_handle_t *)poll, &socket) == 0);
    int ready = (events & UV_READABLE ? CURL_CSELECT_IN : 0) |
                (events & UV_WRITABLE ? CURL_CSELECT_OUT : 0);
    advance(poll->data, socket, status < 0 ? CURL_CSELECT_ERR : ready);
}

static int set_timer(CURLM *multi, long timeout_ms, void *context) {
    (void)multi;
    HttpClient *client = context;
    if (timeout_ms < 0) {
        uv_timer_stop(&client->timer);
    } else {
        uv_timer_start(&client->timer, on_timeout, (uint64_t)timeout_ms, 0);
    }
    return 0;
}

static void free_handle(uv_handle_t *handle) {
    free(handle);
}

static int watch_socket(CURL *easy, curl_socket_t socket, int what, void *context, void *poll) {
    (void)easy;
    HttpClient *client = context;
    if (uv_is_closing((uv_handle_t *)&client->timer)) {
        /* The loop has closed every handle, and the client is being destroyed. */
        free(what == CURL_POLL_REMOVE ? poll : NULL);
    } else if (what != CURL_POLL_REMOVE) {
        if (poll == NULL) {
            poll = memory_new(1, sizeof(uv_poll_t));
            CHECK(uv_poll_init_socket(client->timer.loop, poll, socket) == 0);
            uv_handle_set_data(poll, client);
            curl_multi_assign(client->multi, socket, poll);
        }
        int events =
            (what & CURL_POLL_IN ? UV_READABLE : 0) | (what & CURL_POLL_OUT ? UV_WRITABLE : 0);
        uv_poll_start(poll, events, on_socket);
    } else if (poll != NULL) {
        uv_close(poll, free_handle);
    }
    return 0;
}

HttpClient *http_client_create(uv_loop_t *loop) {
    HttpClient *client = memory_new(1, sizeof *client);
    CHECK(curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK);
    client->multi = curl_multi_init();
    CHECK(client->multi != NULL && uv_timer_init(loop, &client->timer) == 0);
    client->timer.data = client;
    curl_multi_setopt(client->multi, CURLMOPT_SOCKETFUNCTION, watch_socket);
    curl_multi_setopt(client->multi, CURLMOPT_SOCKETDATA, client);
    curl_multi_setopt(client->multi, CURLMOPT_TIMERFUNCTION, set_timer);
    curl_multi_setopt(client->multi, CURLMOPT_TIMERDATA, client);
    return client;
}

void http_client_destroy(HttpClient *client) {
    while (client->in_flight != NULL) {
        transfer_destroy(withdraw(client, client->in_flight->easy));
    }
    curl_multi_cleanup(client->multi);
    free(client);
}

void http_client_send(HttpClient *client, const HttpCall *call, HttpDone done, void *context) {
    HttpTransfer *transfer = transfer_create(call);
    transfer->done = done;
    transfer->context = context;
    transfer->next = client->in_flight;
    client->in_flight = transfer;
    CHECK(curl_multi_add_handle(client->multi, transfer->easy) == CURLM_OK);
}
