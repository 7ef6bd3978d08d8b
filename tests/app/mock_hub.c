#include "tests/app/mock_hub.h"

#include <stdlib.h>

#include "client/link/query.h"
#include "proto/io/http/http_client.h"
#include "tests/app/audit.h"

MockHub hub;

static HttpDone held_done;
static void *held_context;

static void write_den(FILE *out) {
    char text[INVITE_TEXT_SIZE];
    Invite den = invite;
    KeyPair key = key_pair_from_secret((uint8_t[KEY_SIZE]){1, 2, 3, server_key});
    key_fingerprint(&key.public_key, den.fingerprint);
    fprintf(out, "\"invite\": \"%s\"", invite_format(&den, text));
}

static void write_seat(FILE *out) {
    fprintf(out, "{\"ticket\": \"ticket-%u\", ", hub.plays);
    const char *party = strstr(hub.last_wish, "\"party\":\"");
    if (party) {
        party += strlen("\"party\":\"");
        fprintf(out, "\"party\": \"%.6s\", \"opens_party\": %s, ", *party == 'n' ? "HUBHUB" : party,
                strstr(hub.last_wish, "true") ? "true" : "false");
    }
    if (hub.next_invite) {
        fprintf(out, "\"invite\": \"%s\"", hub.next_invite);
        hub.next_invite = NULL;
    } else {
        write_den(out);
    }
    fputs("}", out);
}

static void write_list(FILE *out) {
    fputs("[{\"name\": \"The Den\", \"member\": true, \"mode\": \"hunt\", \"region\": \"eu\", "
          "\"players\": 12, \"max_players\": 16, ",
          out);
    write_den(out);
    fputs("}, {\"name\": \"\\u00c4rger\\nim Garten, a name that goes on for far too long to fit in "
          "any row of the list\", \"invite\": \"192.0.2.9:7287\", \"mode\": \"waves\", "
          "\"players\": 256, \"max_players\": 256, \"has_password\": true, "
          "\"page\": \"http://192.0.2.9:7287/\"}",
          out);
    for (uint32_t i = 0; i < hub.extra_servers; i++) {
        fprintf(out,
                ", {\"name\": \"Burrow %u\", \"invite\": \"192.0.2.7:%u\", \"member\": %s, "
                "\"mode\": \"survival\", \"players\": %u, \"max_players\": 16, "
                "\"page\": \"javascript:alert(1)\"}",
                i, 1000 + i, i < 1000 && i % 3 != 2 ? "true" : "false", i % 7);
    }
    fputs("]", out);
}

static void answer(HttpDone done, void *context) {
    HttpAnswer reply = {.status = 200};
    char *body;
    size_t size;
    FILE *out = open_memstream(&body, &size);
    if (strstr(hub.last_url, "/connect")) {
        fputs(hub.description ? hub.description : "{\"hub\": true, \"name\": \"Snake Club\"}", out);
    } else if (strstr(hub.last_url, "/v1/servers")) {
        write_list(out);
    } else if (hub.refusal != 0) {
        reply = (HttpAnswer){NULL, hub.refusal, .retry_after_seconds = hub.retry_after_seconds};
        fprintf(out, "{\"error\": \"%s\"}", hub.sentence);
    } else {
        write_seat(out);
    }
    fclose(out);
    reply.body = body;
    done(context, hub.is_down ? &(HttpAnswer){.error = {"no answer from the mock"}} : &reply);
    free(body);
}

WRAP(void, http_client_send,
     (HttpClient * client, const HttpCall *call, HttpDone done, void *context)) {
    (void)client;
    snprintf(hub.last_url, sizeof hub.last_url, "%s%s", call->url, call->path);
    if (call->json) {
        text_copy(hub.last_wish, sizeof hub.last_wish, call->json);
        hub.plays++;
        hub.played_at = rig_now;
    }
    if (hub.holds_answers) {
        held_done = done;
        held_context = context;
    } else {
        answer(done, context);
    }
}

WRAP(void, query_ask, (Query * query, NetAddress address)) {
    hub.pings++;
    if (address.port == invite.port) {
        __real_query_ask(query, address);
    }
}

void mock_hub_let_go(void) {
    hub.holds_answers = false;
    answer(held_done, held_context);
}

void mock_hub_remember(void) {
    communities_choose(&(Notices){0}, &(Community){MOCK_HUB_URL, "Snake Club"});
}
