#include "tools/bench/front_door.h"

#include <arpa/inet.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "base/check.h"
#include "base/memory.h"
#include "os/clock.h"
#include "server/host/member/messages.h"
#include "tools/bench/rig.h"

enum {
    PLAYS_PER_SECOND = 2000,
    PLACES = 1000,
    PEOPLE_AT_START = 100, /* so 1,000 members have 100,000 */
    ROOM_SEATS = 16,
    ROUND_SECONDS = 180,
    IDENTITIES = 200000,
    FIRST_PORT = 10000,
    NEWS_MAX = 256,
    REPLY_MAX = 1 << 16,
};

#define NEWS_GAP MILLISECONDS(200)
#define WARM_UP SECONDS(HEARTBEAT_SECONDS + 2)

static const char TOKEN[] = "bench";

/* It says what a real one would: every 3 s, and soon after somebody has come with a ticket. */
typedef struct FakeMember {
    Heartbeat heartbeat;
    int socket;
    bool in_flight;
    Microseconds due_at, sent_at, round_due_at;
    uint64_t spent[NEWS_MAX];
    uint32_t spent_count;
    char codes[SPARE_CODES_MAX][PARTY_CODE_SIZE];
    uint32_t code_count;
} FakeMember;

typedef struct DoorCall {
    int socket;
    FakeMember *member; /* for a heartbeat */
    bool is_play;
    Microseconds idle_since; /* when the socket's last call was sent, or 0 for its first */
    Microseconds due_at;     /* latency counts from here, so a late sender hides nothing */
    uint32_t size, capacity;
    char *request, *reply;
} DoorCall;

typedef struct DoorLoad {
    Rig rig;
    int events;
    FakeMember *members;
    uint32_t member_count, in_flight, callers, failures;
    Microseconds *latencies;
    uint32_t latency_count;
    uint64_t heartbeats, rounds;
} DoorLoad;

/* Each caller has an address of its own, in 127.0.0.0/8. */
static int dial_hub(DoorLoad *load) {
    struct sockaddr_in own = {.sin_family = AF_INET,
                              .sin_addr = {htonl(0x7F010000 + load->callers++ % 0x7F0000)}};
    struct sockaddr_in hub = {.sin_family = AF_INET,
                              .sin_port = htons(load->rig.web.port),
                              .sin_addr = {load->rig.web.ip}};
    int handle = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    load->failures += bind(handle, (struct sockaddr *)&own, sizeof own) != 0 ||
                      connect(handle, (struct sockaddr *)&hub, sizeof hub) != 0;
    return handle;
}

static void send_call(DoorLoad *load, DoorCall *call) {
    size_t size = strlen(call->request);
    load->failures += send(call->socket, call->request, size, MSG_NOSIGNAL) != (ssize_t)size;
    epoll_ctl(load->events, EPOLL_CTL_ADD, call->socket, &(struct epoll_event){EPOLLIN, {call}});
}

static void post(DoorLoad *load, DoorCall call, const char *route, cJSON *json) {
    char *body = json_finish(json);
    CHECK(asprintf(&call.request,
                   "POST /v1/%s HTTP/1.1\r\nHost: hub\r\n%s%s\r\nContent-Length: %zu\r\n\r\n%s",
                   route, call.is_play ? "Accept: */*" : "Authorization: Bearer ",
                   call.is_play ? "" : TOKEN, strlen(body), body) > 0);
    free(body);
    load->in_flight++;
    send_call(load, memcpy(memory_new(1, sizeof call), &call, sizeof call));
}

static Identity some_identity(void) {
    Identity identity = {{1}};
    memcpy(identity.bytes + 1, &(uint32_t){randombytes_uniform(IDENTITIES)}, sizeof(uint32_t));
    return identity;
}

static void send_heartbeat(DoorLoad *load, FakeMember *member, Microseconds now) {
    cJSON *json = cJSON_Parse(
        "{\"webrtc\":{\"addresses\":[\"192.0.2.1\"],\"port\":7287,\"ufrag\":\"0123456789abcdef\","
        "\"password\":\"0123456789abcdef0123456789abcdef\",\"fingerprint\":\""
        "00:01:02:03:04:05:06:07:08:09:0A:0B:0C:0D:0E:0F:"
        "10:11:12:13:14:15:16:17:18:19:1A:1B:1C:1D:1E:1F\"}}");
    cJSON *parties = cJSON_AddObjectToObject(json, "parties");
    cJSON *spent = cJSON_AddArrayToObject(json, "spent");
    cJSON *visits = cJSON_AddArrayToObject(json, "visits");
    for (uint32_t i = 0; i < member->code_count; i++) {
        cJSON_AddNumberToObject(parties, member->codes[i], 0);
    }
    for (uint32_t i = 0; i < member->spent_count; i++) {
        Listing visit = {.name = "Somebody", .note = "192.0.2.2", .created_at = time(NULL)};
        Identity identity = some_identity();
        key_fingerprint(&identity, visit.target);
        json_write_fields(json_append_object(visits), LISTING_FIELDS, &visit);
        cJSON_AddItemToArray(spent, cJSON_CreateNumber((double)member->spent[i]));
    }
    Vacancies *vacancies = &member->heartbeat.vacancies;
    bool has_filled = member->spent_count == 0 && vacancies->people >= PLACES;
    vacancies->people = has_filled ? PEOPLE_AT_START : vacancies->people + member->spent_count;
    vacancies->open_seats = (ROOM_SEATS - vacancies->people % ROOM_SEATS) % ROOM_SEATS;
    member->heartbeat.codes_wanted = SPARE_CODES_MAX - member->code_count;
    member->heartbeat.wants_leaders = member->spent_count == 0 && randombytes_uniform(4) == 0;
    member->spent_count = 0;
    DoorCall call = {member->socket != 0 ? member->socket : dial_hub(load), member,
                     .idle_since = member->sent_at};
    member->socket = call.socket;
    member->in_flight = true;
    member->sent_at = now;
    member->due_at = now + SECONDS(HEARTBEAT_SECONDS);
    load->heartbeats++;
    post(load, call, "heartbeat", json_write_fields(json, HEARTBEAT_FIELDS, &member->heartbeat));
}

static void send_round(DoorLoad *load, FakeMember *member) {
    PlayerResult players[ROOM_SEATS];
    for (uint32_t i = 0; i < ROOM_SEATS; i++) {
        players[i] = (PlayerResult){{.name = "Somebody"},
                                    some_identity(),
                                    i + 1,
                                    .standing = {.score = randombytes_uniform(5000), .meals = 9}};
    }
    RoundRecord *round =
        round_record_of(&(RoundResult){"quick-1", &(Rules){.edition = EDITION_NEWEST},
                                       .players = players, .player_count = ROOM_SEATS},
                        time(NULL));
    char id[REPORT_ID_SIZE];
    snprintf(id, sizeof id, "%032x", (unsigned)load->rounds++);
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "id", id);
    cJSON_AddItemToObjectCS(json, "round", round_record_write(round));
    free(round);
    post(load, (DoorCall){.socket = dial_hub(load)}, "report", json);
    member->round_due_at +=
        SECONDS(ROUND_SECONDS) * ROOM_SEATS / member->heartbeat.vacancies.people;
}

static void take_seat(DoorLoad *load, const cJSON *json) {
    Invite invite;
    char nonce[17];
    CHECK(invite_parse(json_get_text(json, "invite"), &invite, &(Error){0}));
    snprintf(nonce, sizeof nonce, "%s", json_get_text(json, "ticket"));
    FakeMember *member = &load->members[invite.port - FIRST_PORT];
    if (member->spent_count < NEWS_MAX) {
        member->spent[member->spent_count++] = strtoull(nonce, NULL, 16);
    }
    member->due_at = member->spent_count > NEWS_MAX / 2 ? 0 : member->sent_at + NEWS_GAP;
}

static void take_heartbeat_reply(FakeMember *member, const cJSON *json) {
    HeartbeatReply reply = {.leaders_version = member->heartbeat.leaders_version};
    json_read_fields(json, HEARTBEAT_REPLY_FIELDS, &reply, &(Error){0});
    member->heartbeat.leaders_version = reply.leaders_version;
    member->in_flight = false;
    const cJSON *code;
    cJSON_ArrayForEach(code, cJSON_GetObjectItem(json, "codes")) {
        snprintf(member->codes[member->code_count++], PARTY_CODE_SIZE, "%s", code->valuestring);
    }
}

/* NULL until all of it has come. */
static const char *whole_body(const DoorCall *call) {
    static const char LENGTH[] = "Content-Length: ";
    const char *end = strstr(call->reply, "\r\n\r\n"), *length = strstr(call->reply, LENGTH);
    return end != NULL && length != NULL &&
                   strlen(end + 4) >= strtoul(length + strlen(LENGTH), NULL, 10)
               ? end + 4
               : NULL;
}

/* After a stall the hub may have closed an idle connection, and a real member then dials again.
   It must not close one whose heartbeats are on time. */
static bool is_late(const DoorCall *call) {
    return call->idle_since != 0 && clock_now() > call->idle_since + SECONDS(HEARTBEAT_SECONDS + 1);
}

static void call_again(DoorLoad *load, DoorCall *call) {
    close(call->socket);
    call->socket = call->member->socket = dial_hub(load);
    call->idle_since = 0;
    send_call(load, call);
}

static void read_reply(DoorLoad *load, DoorCall *call) {
    char bytes[REPLY_MAX];
    ssize_t size = recv(call->socket, bytes, sizeof bytes, 0);
    if (size <= 0 && call->size == 0 && is_late(call)) {
        call_again(load, call);
        return;
    }
    uint32_t more = size > 0 ? (uint32_t)size : 0;
    call->reply = memory_reserve(call->reply, &call->capacity, call->size + more + 1, 1);
    memcpy(call->reply + call->size, bytes, more);
    call->reply[call->size += more] = '\0';
    const char *body = whole_body(call);
    if (body == NULL && size > 0) {
        return;
    }
    cJSON *json = strncmp(call->reply, "HTTP/1.1 200", 12) == 0 ? cJSON_Parse(body) : NULL;
    load->failures += json == NULL;
    if (json != NULL && call->is_play) {
        load->latencies[load->latency_count++] = clock_now() - call->due_at;
        take_seat(load, json);
    }
    if (call->member != NULL) {
        take_heartbeat_reply(call->member, json);
        epoll_ctl(load->events, EPOLL_CTL_DEL, call->socket, NULL);
    } else {
        close(call->socket);
    }
    cJSON_Delete(json);
    load->in_flight--;
    free(call->request);
    free(call->reply);
    free(call);
}

static void take_replies(DoorLoad *load) {
    struct epoll_event ready[64];
    int count = epoll_wait(load->events, ready, COUNT_OF(ready), 1);
    for (int i = 0; i < count; i++) {
        read_reply(load, ready[i].data.ptr);
    }
}

static void run_load(DoorLoad *load, Microseconds span, uint32_t plays) {
    Microseconds began = clock_now();
    for (uint32_t sent = 0; load->failures == 0 && (sent < plays || clock_now() < began + span);) {
        Microseconds now = clock_now();
        for (Microseconds due; sent < plays && (due = began + span * sent / plays) <= now; sent++) {
            post(load, (DoorCall){dial_hub(load), .is_play = true, .due_at = due}, "play",
                 cJSON_CreateObject());
        }
        for (FakeMember *member = load->members; member < load->members + load->member_count;
             member++) {
            if (!member->in_flight && now >= member->due_at) {
                send_heartbeat(load, member, now);
            }
            if (now >= member->round_due_at) {
                send_round(load, member);
            }
        }
        take_replies(load);
    }
    for (Microseconds limit = clock_now() + SECONDS(10);
         load->in_flight > 0 && clock_now() < limit;) {
        take_replies(load);
    }
    load->failures += load->in_flight;
}

static void make_members(DoorLoad *load) {
    Microseconds now = clock_now(),
                 between_rounds = SECONDS(ROUND_SECONDS) * ROOM_SEATS / PEOPLE_AT_START;
    load->members = memory_new(load->member_count, sizeof(FakeMember));
    for (uint32_t i = 0; i < load->member_count; i++) {
        FakeMember *member = &load->members[i];
        member->heartbeat = (Heartbeat){{PEOPLE_AT_START, PLACES, 0, ROOM_SEATS, 0, 64},
                                        .region = "eu",
                                        .max_players = PLACES,
                                        .edition = EDITION_NEWEST,
                                        .name = "A simulated member",
                                        .web_port = DEFAULT_PORT};
        randombytes_buf(&member->heartbeat.run, sizeof(RunId));
        snprintf(member->heartbeat.invite, INVITE_TEXT_SIZE, "192.0.2.1:%u/%032x", FIRST_PORT + i,
                 i);
        member->due_at = now + SECONDS(HEARTBEAT_SECONDS) * i / load->member_count;
        member->round_due_at = now + between_rounds * i / load->member_count;
    }
}

static int compare_spans(const void *a, const void *b) {
    return (*(const Microseconds *)a > *(const Microseconds *)b) -
           (*(const Microseconds *)a < *(const Microseconds *)b);
}

/* The hub, with all of its threads, gets the first core. The load gets the others. */
static bool start_on_one_core(Rig *rig, const char *programs, Error *error) {
    cores_use(CORES_FIRST);
    bool started = rig_start_hub(rig, programs, TOKEN, error);
    cores_use(CORES_OTHERS);
    return started;
}

/* Gives the hub's whole CPU time for each request, with its share of heartbeats and results. */
static double measure(DoorLoad *load, uint32_t seconds) {
    uint32_t plays = PLAYS_PER_SECOND * seconds;
    load->events = epoll_create1(EPOLL_CLOEXEC);
    load->latencies = memory_new(plays, sizeof(Microseconds));
    make_members(load);
    run_load(load, WARM_UP, 0);
    DoorLoad before = *load;
    Microseconds cpu = program_cpu_time(load->rig.server), began = clock_now();
    run_load(load, SECONDS(seconds), plays);
    double cost = (double)(program_cpu_time(load->rig.server) - cpu) / plays;
    double span = (double)(clock_now() - began) / 1e6;
    qsort(load->latencies, load->latency_count, sizeof(Microseconds), compare_spans);
    Microseconds median = load->latencies[load->latency_count / 2];
    Microseconds p99 = load->latencies[(uint64_t)load->latency_count * 99 / 100];
    printf("%7u %8.0f %12.0f %9.1f %7.2f %7.2f %7.0f %5.0f\n", load->member_count,
           load->latency_count / span, (double)(load->heartbeats - before.heartbeats) / span,
           (double)(load->rounds - before.rounds) / span, (double)median / 1e3, (double)p99 / 1e3,
           cost, program_megabytes(load->rig.server, "VmHWM:"));
    for (uint32_t i = 0; i < load->member_count; i++) {
        if (load->members[i].socket > 0) {
            close(load->members[i].socket);
        }
    }
    close(load->events);
    free(load->latencies);
    free(load->members);
    return cost;
}

bool front_door_measure(const char *programs, uint32_t seconds, Error *error) {
    static const uint32_t MEMBERS[] = {100, 1000};
    double costs[COUNT_OF(MEMBERS)];
    puts("\nThe hub, on one core:\nmembers  plays/s heartbeats/s results/s  p50 ms  p99 ms  CPU us "
         "   MB");
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(MEMBERS); i++) {
        DoorLoad load = {.member_count = MEMBERS[i]};
        ok = start_on_one_core(&load.rig, programs, error);
        if (ok) {
            costs[i] = measure(&load, seconds);
            ok = (rig_stop(&load.rig) == EXIT_OK && load.failures == 0) ||
                 error_set(error, "the hub failed, in %u calls or at its end", load.failures);
            rig_remove(&load.rig);
        }
        cores_use(CORES_ALL);
    }
    if (ok) {
        printf("A request costs %.2f times as much with %u members as with %u.\n",
               costs[1] / costs[0], MEMBERS[1], MEMBERS[0]);
    }
    return ok;
}
