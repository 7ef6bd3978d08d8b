#include "server/host/http/http_server.h"

#include <errno.h>
#include <fcntl.h>
#include <microhttpd.h>
#include <sodium.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/check.h"
#include "base/memory.h"
#include "os/clock.h"
#include "server/host/http/http_listener.h"

/* A whole request has to arrive in the first, counted from the connection's start or from the last
   reply. The second lets the page download over a line of 10 kB a second. */
#define REQUEST_TIME_MAX SECONDS(5)
#define REPLY_TIME_MAX SECONDS(120)

/* Past this much work, HTTP rests for three times as long, so that ticks come first. */
#define WORK_BEFORE_REST MILLISECONDS(2)

enum {
    CONNECTION_MEMORY = 16384,
    SILENCE_SECONDS = 15,
    ACCEPTS_PER_WAKE = 16,
    SWEEP_MS = 500,
    REST_FACTOR = 3,
    SHORTAGE_REST_MS = 100,
    FILES_KEPT_FREE = 16,
};

struct HttpServer {
    HttpServerDef def;
    HttpListener listener;
    struct MHD_Daemon *daemon;
    uv_poll_t listener_poll, daemon_poll;
    uv_timer_t timer;
    uv_async_t replied;
    HttpExchange *waiting; /* for their replies */
    long open_files_max;
    Microseconds work; /* since the last rest */
    Microseconds sweep_at;
};

/* One request, from its headers to the end of its reply. */
struct HttpExchange {
    HttpServer *server;
    struct MHD_Connection *connection;
    bool is_deferred;
    HttpExchange *next_waiting;
    atomic_bool has_reply;
    HttpReply reply;

    HttpTakeOver take_over;
    PeerAddress client;
    uint64_t tag;
    char *body; /* NULL until some of it has come */
    uint32_t size, capacity, size_max;
};

const char *http_parameter(const HttpRequest *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
}

const char *http_header(const HttpRequest *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

bool http_has_method(const HttpRequest *request, const char *method) {
    return strcmp(strcmp(request->method, "HEAD") == 0 ? "GET" : request->method, method) == 0;
}

bool http_has_token(const HttpRequest *request, const char *token) {
    static const char SCHEME[] = "Bearer ";
    const char *header = request->authorization;
    if (token[0] == '\0' || header == NULL || strncasecmp(header, SCHEME, strlen(SCHEME)) != 0) {
        return false;
    }
    const char *given = header + strlen(SCHEME);
    return strlen(given) == strlen(token) && sodium_memcmp(given, token, strlen(token)) == 0;
}

static int socket_of(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static HttpSlot *slot_of(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static PeerAddress peer_of(struct MHD_Connection *connection) {
    return peer_address_of_socket(
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr);
}

PeerAddress http_local_address(const HttpRequest *request) {
    struct sockaddr_storage local = {0};
    getsockname(socket_of(request->connection), (struct sockaddr *)&local,
                &(socklen_t){sizeof local});
    return peer_address_of_socket((struct sockaddr *)&local);
}

static enum MHD_Result follow_forwarding(void *trail, enum MHD_ValueKind kind, const char *name,
                                         const char *value) {
    (void)kind;
    if (value != NULL && strcasecmp(name, "X-Forwarded-For") == 0) {
        forwarding_add(trail, value);
    }
    return MHD_YES;
}

PeerAddress http_true_address(const HttpRequest *request, const AddressRanges *proxies) {
    Forwarding trail = {.proxies = proxies};
    MHD_get_connection_values(request->connection, MHD_HEADER_KIND, follow_forwarding, &trail);
    return forwarding_client(&trail, peer_of(request->connection));
}

/* The new owner gets a copy of the socket, and libmicrohttpd closes its own, so that a player
   holds none of its memory or places. */
static void hand_over(void *context, struct MHD_Connection *connection, void *state,
                      const char *extra, size_t extra_size, MHD_socket socket,
                      struct MHD_UpgradeResponseHandle *handle) {
    HttpServer *server = context;
    const HttpExchange *exchange = state;
    http_listener_forget(&server->listener, slot_of(connection));
    int copy = fcntl(socket, F_DUPFD_CLOEXEC, 0);
    if (copy >= server->open_files_max - FILES_KEPT_FREE) {
        close(copy);
    } else if (copy >= 0) {
        exchange->take_over(server->def.context,
                            &(HttpHandover){copy, exchange->client, exchange->tag,
                                            (const uint8_t *)extra, extra_size});
    }
    MHD_upgrade_action(handle, MHD_UPGRADE_ACTION_CLOSE);
}

HttpShared *http_shared_create(char *text) {
    HttpShared *shared = memory_new(1, sizeof *shared);
    shared->text = text;
    shared->holders = 1;
    return shared;
}

void http_shared_release(HttpShared *shared) {
    if (shared != NULL && --shared->holders == 0) {
        free(shared->text);
        free(shared);
    }
}

static void release_shared(void *shared) {
    http_shared_release(shared);
}

static struct MHD_Response *response_for(HttpServer *server, const HttpReply *reply) {
    if (reply->status == HTTP_SWITCHING) {
        return MHD_create_response_for_upgrade(hand_over, server);
    }
    if (reply->shared != NULL) {
        reply->shared->holders++;
        return MHD_create_response_from_buffer_with_free_callback_cls(
            strlen(reply->shared->text), reply->shared->text, release_shared, reply->shared);
    }
    if (reply->body != NULL) {
        return MHD_create_response_from_buffer(reply->size > 0 ? reply->size : strlen(reply->body),
                                               reply->body, MHD_RESPMEM_MUST_FREE);
    }
    return MHD_create_response_from_buffer(reply->size, (void *)reply->constant,
                                           MHD_RESPMEM_PERSISTENT);
}

static enum MHD_Result send_reply(HttpServer *server, struct MHD_Connection *connection,
                                  const HttpReply *reply) {
    struct MHD_Response *response = response_for(server, reply);
    CHECK(response != NULL);
    if (reply->content_type != NULL) {
        MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, reply->content_type);
        MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    }
    if (reply->status == HTTP_UNAUTHORIZED) {
        MHD_add_response_header(response, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");
    }
    for (size_t i = 0; i < HTTP_REPLY_HEADERS_MAX && reply->headers[i].name != NULL; i++) {
        MHD_add_response_header(response, reply->headers[i].name, reply->headers[i].value);
    }
    slot_of(connection)->deadline = clock_now() + REPLY_TIME_MAX;
    enum MHD_Result result = MHD_queue_response(connection, reply->status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result begin_request(HttpServer *server, const HttpRequest *request, void **state) {
    const char *length = http_header(request, MHD_HTTP_HEADER_CONTENT_LENGTH);
    const HttpServerDef *def = &server->def;
    uint32_t size_max =
        def->body_max != NULL ? def->body_max(def->context, request) : HTTP_BODY_MAX;
    if (length != NULL && strtoull(length, NULL, 10) > size_max) {
        /* Where the limit goes by the token, a wrong token is the real trouble. */
        bool lacks_token =
            def->body_max != NULL && size_max == HTTP_BODY_MAX && request->authorization != NULL;
        HttpReply refusal = {lacks_token ? HTTP_UNAUTHORIZED : HTTP_TOO_LARGE, "application/json",
                             .body = NULL};
        CHECK(asprintf(&refusal.body, "{\"error\":\"%sthe body is over %u bytes\"}",
                       lacks_token ? "the token is wrong, and without it " : "", size_max) > 0);
        return send_reply(server, request->connection, &refusal);
    }
    HttpExchange *exchange = *state = memory_new(1, sizeof(HttpExchange));
    exchange->size_max = size_max;
    exchange->server = server;
    exchange->connection = request->connection;
    return MHD_YES;
}

HttpExchange *http_reply_later(const HttpRequest *request) {
    HttpExchange *exchange = request->exchange;
    exchange->is_deferred = true;
    exchange->next_waiting = exchange->server->waiting;
    exchange->server->waiting = exchange;
    slot_of(request->connection)->deadline = clock_now() + REPLY_TIME_MAX;
    MHD_suspend_connection(request->connection);
    return exchange;
}

void http_give_reply(HttpExchange *exchange, HttpReply reply) {
    HttpServer *server = exchange->server;
    exchange->reply = reply;
    exchange->has_reply = true;
    uv_async_send(&server->replied);
}

static void resume_waiting(HttpServer *server, bool all) {
    for (HttpExchange **link = &server->waiting; *link != NULL;) {
        if (all || (*link)->has_reply) {
            MHD_resume_connection((*link)->connection);
            *link = (*link)->next_waiting;
        } else {
            link = &(*link)->next_waiting;
        }
    }
}

/* Called once for the headers, once for each piece of the body, and once more for the reply. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *piece, size_t *piece_size, void **state) {
    (void)version;
    HttpServer *server = context;
    HttpExchange *exchange = *state;
    HttpRequest request = {method, path, .connection = connection, .exchange = exchange};
    request.authorization = http_header(&request, MHD_HTTP_HEADER_AUTHORIZATION);
    if (exchange == NULL) {
        return begin_request(server, &request, state);
    }
    if (*piece_size > exchange->size_max - exchange->size) {
        return MHD_NO;
    }
    if (*piece_size > 0) {
        uint32_t size = exchange->size + (uint32_t)*piece_size;
        exchange->body = memory_reserve(exchange->body, &exchange->capacity, size + 1, 1);
        memcpy(exchange->body + exchange->size, piece, *piece_size);
        exchange->body[size] = '\0';
        exchange->size = size;
        *piece_size = 0;
        return MHD_YES;
    }
    request.body = exchange->body != NULL ? exchange->body : "";
    HttpReply reply = exchange->reply;
    if (exchange->is_deferred) {
        exchange->reply.body = NULL;
    } else {
        reply = server->def.handler(server->def.context, &request);
        if (exchange->is_deferred) {
            return MHD_YES;
        }
    }
    exchange->take_over = reply.take_over;
    exchange->client = reply.client;
    exchange->tag = reply.tag;
    return send_reply(server, connection, &reply);
}

static void on_request_ended(void *context, struct MHD_Connection *connection, void **state,
                             enum MHD_RequestTerminationCode code) {
    (void)context;
    (void)code;
    slot_of(connection)->deadline = clock_now() + REQUEST_TIME_MAX;
    HttpExchange *exchange = *state;
    if (exchange != NULL) {
        free(exchange->reply.body);
        free(exchange->body);
    }
    free(exchange);
    *state = NULL;
}

static void on_connection(void *context, struct MHD_Connection *connection, void **state,
                          enum MHD_ConnectionNotificationCode code) {
    HttpServer *server = context;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        HttpSlot *slot = *state = memory_new(1, sizeof(HttpSlot));
        http_listener_admit(&server->listener, slot, socket_of(connection), peer_of(connection));
        slot->deadline = clock_now() + REQUEST_TIME_MAX;
    } else {
        http_listener_forget(&server->listener, *state);
        free(*state);
    }
}

/* False if the process is short of descriptors or memory, when the socket stays readable. */
static bool accept_some(HttpServer *server) {
    for (int i = 0; i < ACCEPTS_PER_WAKE; i++) {
        struct sockaddr_storage from;
        socklen_t size = sizeof from;
        int socket = accept4(server->listener.socket, (struct sockaddr *)&from, &size,
                             SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (socket < 0) {
            return errno == EAGAIN || errno == ECONNABORTED;
        }
        MHD_add_connection(server->daemon, socket, (struct sockaddr *)&from, size);
    }
    return true;
}

static void on_timer(uv_timer_t *timer);
static void on_readable(uv_poll_t *poll, int status, int events);

static void watch(uv_poll_t *poll, bool wanted) {
    if (!wanted) {
        uv_poll_stop(poll);
    } else if (!uv_is_active((uv_handle_t *)poll)) {
        uv_poll_start(poll, UV_READABLE, on_readable);
    }
}

/* 0 if nothing is due until a socket is readable. */
static uint64_t milliseconds_until_due(HttpServer *server) {
    MHD_UNSIGNED_LONG_LONG delay_ms = SWEEP_MS;
    if (MHD_get_timeout(server->daemon, &delay_ms) != MHD_YES && server->listener.slot_count == 0) {
        return 0;
    }
    return delay_ms == 0 ? 1 : delay_ms < SWEEP_MS ? delay_ms : SWEEP_MS;
}

static void serve(HttpServer *server) {
    Microseconds began = clock_now();
    bool can_accept = accept_some(server);
    MHD_run(server->daemon);
    if (began >= server->sweep_at) {
        server->sweep_at = began + MILLISECONDS(SWEEP_MS) / 2;
        http_listener_expire(&server->listener, began);
    }
    server->work += clock_now() - began;

    bool rests = !server->def.never_rests && server->work > WORK_BEFORE_REST;
    uint64_t delay_ms = milliseconds_until_due(server);
    if (rests) {
        /* A stall of the whole process is no reason for a long rest. */
        delay_ms = server->work < MILLISECONDS(20) ? REST_FACTOR * server->work / MILLISECONDS(1)
                                                   : REST_FACTOR * 20;
        server->work = 0;
    } else if (!can_accept && delay_ms != 1) {
        delay_ms = SHORTAGE_REST_MS;
    }
    watch(&server->listener_poll, !rests && can_accept);
    watch(&server->daemon_poll, !rests);
    uv_update_time(server->timer.loop);
    if (delay_ms > 0) {
        uv_timer_start(&server->timer, on_timer, delay_ms, 0);
    } else {
        uv_timer_stop(&server->timer);
    }
}

static void on_timer(uv_timer_t *timer) {
    serve(timer->data);
}

static void on_readable(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    serve(poll->data);
}

static void on_replied(uv_async_t *replied) {
    resume_waiting(replied->data, false);
    serve(replied->data);
}

static struct MHD_Daemon *start_daemon(HttpServer *server) {
    /* Those that were evicted count for libmicrohttpd until it has seen them end. */
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_CONNECTION_LIMIT, 2 * (intptr_t)server->def.connections_max, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_MEMORY, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, SILENCE_SECONDS, NULL},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_request_ended, NULL},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)on_connection, server},
        {MHD_OPTION_END, 0, NULL},
    };
    return MHD_start_daemon(
        MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_UPGRADE | MHD_ALLOW_SUSPEND_RESUME, 0,
        NULL, NULL, on_request, server, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
}

static HttpServer *fail_to_start(HttpServer *server, int cause, Error *error) {
    char host[ADDRESS_TEXT_SIZE], endpoint[ENDPOINT_TEXT_SIZE];
    peer_address_format(server->def.address, host);
    error_set(error, "cannot serve %s on TCP %s: %s", server->def.purpose,
              endpoint_format(host[0] != '\0' ? host : "0.0.0.0", server->def.port, endpoint),
              cause == EADDRINUSE ? "the port is already in use" : strerror(cause));
    free(server);
    return NULL;
}

HttpServer *http_server_create(uv_loop_t *loop, const HttpServerDef *def, Error *error) {
    HttpServer *server = memory_new(1, sizeof *server);
    server->def = *def;

    /* However few descriptors there are, strangers leave enough for the database and replays. */
    server->open_files_max = sysconf(_SC_OPEN_MAX);
    long share = (server->open_files_max - FILES_KEPT_FREE) / 4;
    uint32_t slots_max = share < def->connections_max ? (uint32_t)share : def->connections_max;
    if (!http_listener_open(&server->listener, def->address, def->port, slots_max)) {
        return fail_to_start(server, errno, error);
    }
    server->daemon = start_daemon(server);
    if (server->daemon == NULL) {
        int cause = errno;
        close(server->listener.socket);
        return fail_to_start(server, cause, error);
    }
    int events = MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    CHECK(uv_poll_init(loop, &server->daemon_poll, events) == 0 &&
          uv_poll_init(loop, &server->listener_poll, server->listener.socket) == 0 &&
          uv_timer_init(loop, &server->timer) == 0 &&
          uv_async_init(loop, &server->replied, on_replied) == 0);
    server->replied.data = server;
    server->daemon_poll.data = server->listener_poll.data = server->timer.data = server;
    watch(&server->listener_poll, true);
    watch(&server->daemon_poll, true);
    return server;
}

void http_server_destroy(HttpServer *server) {
    if (server != NULL) {
        resume_waiting(server, true);
        MHD_stop_daemon(server->daemon);
        close(server->listener.socket);
        free(server);
    }
}

uint16_t http_server_port(const HttpServer *server) {
    return server->listener.port;
}
