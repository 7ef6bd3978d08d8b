#include "server/host/http/http_client.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/check.h"
#include "base/memory.h"

enum { REPLY_MAX = 16 << 20, READ_STEP = 16384 };

static bool connect_to(int connection, const HttpCall *call) {
    struct timeval limit = {call->timeout_ms / 1000, call->timeout_ms % 1000 * 1000};
    struct sockaddr_in remote = {
        .sin_family = AF_INET, .sin_port = htons(call->server.port), .sin_addr = {call->server.ip}};
    return setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit) == 0 &&
           setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit) == 0 &&
           connect(connection, (struct sockaddr *)&remote, sizeof remote) == 0;
}

static bool send_request(int connection, const HttpCall *call) {
    char address[ADDRESS_TEXT_SIZE];
    char *text;
    size_t size;
    FILE *request = open_memstream(&text, &size);
    CHECK(request != NULL);
    fprintf(request, "%s %s HTTP/1.0\r\nHost: %s\r\n", call->method, call->path,
            net_address_format(call->server, address));
    if (call->token != NULL) {
        fprintf(request, "Authorization: Bearer %s\r\n", call->token);
    }
    if (call->json != NULL) {
        fprintf(request, "Content-Type: application/json\r\nContent-Length: %zu\r\n",
                strlen(call->json));
    }
    fprintf(request, "\r\n%s", call->json != NULL ? call->json : "");
    fclose(request);
    bool sent = send(connection, text, size, MSG_NOSIGNAL) == (ssize_t)size;
    free(text);
    return sent;
}

/* In HTTP/1.0 a reply ends when the server closes the connection. */
static char *receive_reply(int connection) {
    char *text = NULL;
    uint32_t capacity = 0;
    for (uint32_t size = 0; size < REPLY_MAX;) {
        text = memory_reserve(text, &capacity, size + READ_STEP + 1, 1);
        ssize_t got = recv(connection, text + size, READ_STEP, 0);
        if (got == 0) {
            text[size] = '\0';
            return text;
        }
        if (got < 0 && errno != EINTR) {
            break;
        }
        size += got > 0 ? (uint32_t)got : 0;
        errno = EMSGSIZE;
    }
    free(text);
    return NULL;
}

static bool strip_headers(char *reply, unsigned *status) {
    const char *end = strstr(reply, "\r\n\r\n");
    const char *space = strchr(reply, ' ');
    if (strncmp(reply, "HTTP/", strlen("HTTP/")) != 0 || end == NULL || space == NULL) {
        errno = EPROTO;
        return false;
    }
    *status = (unsigned)strtoul(space, NULL, 10);
    memmove(reply, end + 4, strlen(end + 4) + 1);
    return true;
}

char *http_call(const HttpCall *call, unsigned *status, Error *error) {
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool sent = connection >= 0 && connect_to(connection, call) && send_request(connection, call);
    char *reply = sent ? receive_reply(connection) : NULL;
    if (reply == NULL || !strip_headers(reply, status)) {
        int reason = errno == EAGAIN || errno == EINPROGRESS ? ETIMEDOUT : errno;
        char address[ADDRESS_TEXT_SIZE];
        error_set(error, "no answer from http://%s: %s", net_address_format(call->server, address),
                  strerror(reason));
        free(reply);
        reply = NULL;
    }
    if (connection >= 0) {
        close(connection);
    }
    return reply;
}
