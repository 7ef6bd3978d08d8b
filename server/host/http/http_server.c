#include "server/host/http/http_server.h"

#include <errno.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/check.h"
#include "base/memory.h"

enum { CONNECTIONS_MAX = 128, CONNECTION_MEMORY = 16384, SILENCE_SECONDS = 5 };

struct HttpServer {
    struct MHD_Daemon *daemon;
    NetAddress address;
    HttpHandler handler;
    void *context;
    uv_poll_t poll;
    uv_timer_t timer;
};

typedef struct Upload {
    size_t size;
    char text[HTTP_BODY_MAX + 1];
} Upload;

const char *http_parameter(const HttpRequest *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
}

static const char *header(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static enum MHD_Result send_reply(struct MHD_Connection *connection, HttpReply reply) {
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(reply.body), reply.body, MHD_RESPMEM_MUST_FREE);
    CHECK(response != NULL);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, reply.content_type);
    if (reply.status == MHD_HTTP_UNAUTHORIZED) {
        MHD_add_response_header(response, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");
    }
    enum MHD_Result result = MHD_queue_response(connection, reply.status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result begin_request(struct MHD_Connection *connection, void **state) {
    const char *length = header(connection, MHD_HTTP_HEADER_CONTENT_LENGTH);
    if (length != NULL && strtoull(length, NULL, 10) > HTTP_BODY_MAX) {
        HttpReply refusal = {MHD_HTTP_CONTENT_TOO_LARGE, "application/json",
                             strdup("{\"error\":\"the body is over 4096 bytes\"}")};
        return send_reply(connection, refusal);
    }
    *state = memory_new(1, sizeof(Upload));
    return MHD_YES;
}

/* Called once for the headers, once for each piece of the body, and once more for the reply. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *piece, size_t *piece_size, void **state) {
    (void)version;
    HttpServer *server = context;
    Upload *upload = *state;
    if (upload == NULL) {
        return begin_request(connection, state);
    }
    if (*piece_size > HTTP_BODY_MAX - upload->size) {
        return MHD_NO;
    }
    if (*piece_size > 0) {
        memcpy(upload->text + upload->size, piece, *piece_size);
        upload->size += *piece_size;
        *piece_size = 0;
        return MHD_YES;
    }
    HttpRequest request = {method, path, header(connection, MHD_HTTP_HEADER_AUTHORIZATION),
                           upload->text, connection};
    return send_reply(connection, server->handler(server->context, &request));
}

static void on_request_ended(void *context, struct MHD_Connection *connection, void **state,
                             enum MHD_RequestTerminationCode code) {
    (void)context;
    (void)connection;
    (void)code;
    free(*state);
    *state = NULL;
}

static void on_timer(uv_timer_t *timer);

static bool is_full(HttpServer *server) {
    const union MHD_DaemonInfo *info =
        MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_CURRENT_CONNECTIONS);
    return info->num_connections >= CONNECTIONS_MAX;
}

static void serve(HttpServer *server) {
    /* A full daemon stops listening, and starts again only in the run after one that made room. */
    bool was_full;
    do {
        was_full = is_full(server);
        MHD_run(server->daemon);
    } while (was_full && !is_full(server));

    MHD_UNSIGNED_LONG_LONG delay_ms;
    if (MHD_get_timeout(server->daemon, &delay_ms) == MHD_YES) {
        uv_update_time(server->timer.loop);
        uv_timer_start(&server->timer, on_timer, delay_ms > 0 ? delay_ms : 1, 0);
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

/* Made here so that a failure has its reason. Fills in the port if that was 0. */
static int open_socket(NetAddress *address, Error *error) {
    struct sockaddr_in local = {
        .sin_family = AF_INET, .sin_port = htons(address->port), .sin_addr = {address->ip}};
    socklen_t size = sizeof local;
    int yes = 1;
    int listening = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listening >= 0 && setsockopt(listening, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
        bind(listening, (struct sockaddr *)&local, size) == 0 &&
        listen(listening, CONNECTIONS_MAX) == 0 &&
        getsockname(listening, (struct sockaddr *)&local, &size) == 0) {
        address->port = ntohs(local.sin_port);
        return listening;
    }
    const char *reason = errno == EADDRINUSE ? "the port is already in use" : strerror(errno);
    char text[ADDRESS_TEXT_SIZE];
    error_set(error, "cannot serve the admin routes on TCP %s: %s",
              net_address_format(*address, text), reason);
    if (listening >= 0) {
        close(listening);
    }
    return -1;
}

HttpServer *http_server_create(uv_loop_t *loop, NetAddress bind, HttpHandler handler, void *context,
                               Error *error) {
    int listening = open_socket(&bind, error);
    if (listening < 0) {
        return NULL;
    }
    HttpServer *server = memory_new(1, sizeof *server);
    *server = (HttpServer){.address = bind, .handler = handler, .context = context};
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listening, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, CONNECTIONS_MAX, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_MEMORY, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, SILENCE_SECONDS, NULL},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_request_ended, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    server->daemon = MHD_start_daemon(MHD_USE_EPOLL, 0, NULL, NULL, on_request, server,
                                      MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    CHECK(server->daemon != NULL);
    int events = MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    CHECK(uv_poll_init(loop, &server->poll, events) == 0 &&
          uv_timer_init(loop, &server->timer) == 0);
    server->poll.data = server->timer.data = server;
    uv_poll_start(&server->poll, UV_READABLE, on_readable);
    return server;
}

void http_server_destroy(HttpServer *server) {
    if (server != NULL) {
        MHD_stop_daemon(server->daemon);
        free(server);
    }
}

NetAddress http_server_address(const HttpServer *server) {
    return server->address;
}
