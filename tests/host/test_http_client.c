#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "proto/io/http/http_client.h"
#include "server/host/http/http_server.h"
#include "tests/unit.h"

/* The server runs on the caller's thread, so a client that blocked would get no answer. */
typedef struct HttpPair {
    uv_loop_t loop;
    HttpServer *server;
    HttpClient *client;
    int silent; /* a socket that listens and never answers */
    NetAddress silent_address;
} HttpPair;

typedef struct HttpOutcome {
    bool done;
    unsigned status;
    char text[256];
} HttpOutcome;

static HttpReply echo(void *context, const HttpRequest *request) {
    (void)context;
    char *body;
    if (strcmp(request->path, "/huge") == 0) {
        body = memset(memory_new((16 << 20) + 2, 1), 'x', (16 << 20) + 1);
    } else {
        const char *token = request->authorization != NULL ? request->authorization : "-";
        CHECK(asprintf(&body, "%s %s %s %s", request->method, request->path, token, request->body) >
              0);
    }
    return (HttpReply){418, "text/plain", .body = body};
}

static int set_up(void **state) {
    HttpPair *pair = *state = memory_new(1, sizeof *pair);
    Error error;
    NetAddress loopback = {htonl(INADDR_LOOPBACK), 0};
    uv_loop_init(&pair->loop);
    pair->server = http_server_create(
        &pair->loop,
        &(HttpServerDef){"a test", peer_address_from_ipv4(loopback.ip), 0, 16, .handler = echo},
        &error);
    pair->client = http_client_create();

    struct sockaddr_in bound = {.sin_family = AF_INET, .sin_addr = {loopback.ip}};
    socklen_t size = sizeof bound;
    pair->silent = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(pair->silent >= 0 && bind(pair->silent, (struct sockaddr *)&bound, size) == 0);
    CHECK(getsockname(pair->silent, (struct sockaddr *)&bound, &size) == 0);
    CHECK(listen(pair->silent, 8) == 0);
    pair->silent_address = (NetAddress){loopback.ip, ntohs(bound.sin_port)};
    return pair->server == NULL;
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    if (!uv_is_closing(handle)) {
        uv_close(handle, NULL);
    }
}

static int tear_down(void **state) {
    HttpPair *pair = *state;
    uv_walk(&pair->loop, close_handle, NULL);
    uv_run(&pair->loop, UV_RUN_DEFAULT);
    int result = uv_loop_close(&pair->loop);
    http_client_destroy(pair->client);
    http_server_destroy(pair->server);
    close(pair->silent);
    free(pair);
    return result;
}

static void note_answer(void *context, const HttpAnswer *answer) {
    HttpOutcome *outcome = context;
    *outcome = (HttpOutcome){true, .status = answer->status};
    text_copy(outcome->text, sizeof outcome->text,
              answer->body != NULL ? answer->body : answer->error.text);
}

static HttpOutcome exchange(HttpPair *pair, HttpCall call) {
    HttpOutcome outcome = {0};
    call.timeout_ms = call.timeout_ms != 0 ? call.timeout_ms : 60000;
    http_client_send(pair->client, &call, note_answer, &outcome);
    assert_false(outcome.done);
    while (!outcome.done) {
        uv_run(&pair->loop, UV_RUN_NOWAIT);
        http_client_collect(pair->client);
        uv_sleep(1);
    }
    return outcome;
}

static void a_call_arrives_whole_while_another_hangs(void **state) {
    HttpPair *pair = *state;
    static HttpOutcome hanging;
    HttpCall unanswered = {pair->silent_address, "GET", "/", .timeout_ms = 3600000};
    http_client_send(pair->client, &unanswered, note_answer, &hanging);

    NetAddress server = (NetAddress){htonl(INADDR_LOOPBACK), http_server_port(pair->server)};
    HttpOutcome outcome = exchange(pair, (HttpCall){server, "PATCH", "/a", "k", .json = "{}"});
    assert_int_equal(outcome.status, 418);
    assert_string_equal(outcome.text, "PATCH /a Bearer k {}");

    char url[32];
    snprintf(url, sizeof url, "http://127.0.0.1:%u", server.port);
    outcome = exchange(pair, (HttpCall){.url = url, .method = "GET", .path = "/b"});
    assert_string_equal(outcome.text, "GET /b - ");
    assert_false(hanging.done);
}

static void assert_fails(HttpPair *pair, HttpCall call, const char *reason) {
    HttpOutcome outcome = exchange(pair, call);
    assert_int_equal(outcome.status, 0);
    assert_string_equal(strrchr(outcome.text, ':') + 2, reason);
}

static void a_failure_names_its_cause(void **state) {
    HttpPair *pair = *state;
    assert_fails(pair,
                 (HttpCall){(NetAddress){htonl(INADDR_LOOPBACK), http_server_port(pair->server)},
                            "GET", .path = "/huge"},
                 "Message too long");
    assert_fails(pair, (HttpCall){.url = "file://", .method = "GET", .path = TESTS_DIR "/unit.h"},
                 "Unsupported protocol");
    assert_fails(pair, (HttpCall){pair->silent_address, "GET", "/", .timeout_ms = 20},
                 "Connection timed out");
    shutdown(pair->silent, SHUT_RDWR);
    assert_fails(pair, (HttpCall){pair->silent_address, "GET", .path = "/"}, "Connection refused");
}

int main(void) {
    setenv("no_proxy", "127.0.0.1", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_call_arrives_whole_while_another_hangs, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_failure_names_its_cause, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
