/* The routes about what has been played. The store's thread answers those that need the database
   itself, so no tick waits. */
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "config/value.h"

#include "server/host/admin/sanctions.h"
#include "server/host/admin/who.h"
#include "server/host/store/backup.h"

enum { RESULT_ROWS_MAX = 10000 };

typedef struct RecordsJob RecordsJob;
typedef HttpReply (*RecordsWork)(Database *database, RecordsJob *job);

/* Each route uses its own few fields. */
struct RecordsJob {
    HttpExchange *exchange;
    RecordsWork work;

    char room[ROOM_NAME_SIZE];
    uint64_t after;

    Somebody person;
    uint32_t erased;
    bool is_playing, is_banned, is_muted, is_hub, is_member;
    char replays[PATH_SIZE];

    uint8_t secret[KEY_SIZE];
};

static void run_job(Database *database, const Error *error, void *context) {
    RecordsJob *job = context;
    http_give_reply(job->exchange, database != NULL ? job->work(database, job)
                                                    : json_refusal(HTTP_FAILED, error->text));
    sodium_memzero(job, sizeof *job);
    free(job);
}

static HttpReply submit(const AdminCall *call, RecordsJob job) {
    RecordsJob *copy = memory_new(1, sizeof job);
    *copy = job;
    copy->exchange = http_reply_later(call->request);
    store_run(call->store, run_job, copy);
    return (HttpReply){0};
}

static void add_result(void *list, const StoredResult *result) {
    cJSON *json = json_append_object(list);
    json_add_number(json, "round", (double)result->round);
    json_add_number(json, "ended_at", (double)result->ended_at);
    json_add_text(json, "room", result->room);
    json_add_text(json, "mode", result->mode);
    json_add_text(json, "difficulty", result->difficulty);
    json_add_number(json, "edition", result->edition);
    json_add_bool(json, "ranked", result->ranked);
    json_add_number(json, "wave", result->wave);
    json_add_number(json, "rank", result->rank);
    json_add_text(json, "name", result->name);
    json_add_text(json, "identity", result->identity);
    json_add_bool(json, "bot", result->identity[0] == '\0');
    json_add_number(json, "score", result->score);
    json_add_number(json, "best_length", result->best_length);
    json_add_number(json, "meals", result->meals);
    json_add_number(json, "deaths", result->deaths);
    json_add_text(json, "server", result->server);
}

static HttpReply read_results(Database *database, RecordsJob *job) {
    cJSON *list = cJSON_CreateArray();
    Error error;
    ResultQuery query = {job->room, (int64_t)job->after, RESULT_ROWS_MAX};
    if (!database_each_result(database, query, add_result, list, &error)) {
        cJSON_Delete(list);
        return json_refusal(HTTP_FAILED, error.text);
    }
    return json_reply(list);
}

HttpReply admin_results(const AdminCall *call) {
    const char *room = http_parameter(call->request, "room");
    const char *after = http_parameter(call->request, "after");
    RecordsJob job = {.work = read_results};
    Error error;
    if (after != NULL && !value_parse_whole(after, 0, INT64_MAX, &job.after, &error)) {
        error_prefix(&error, "after: ");
        return json_refusal(HTTP_BAD_REQUEST, error.text);
    }
    if (room != NULL && !text_copy(job.room, sizeof job.room, room)) {
        return json_refusal(HTTP_BAD_REQUEST, "no room has so long a name");
    }
    return submit(call, job);
}

static cJSON *list_remains(const RecordsJob *job, uint32_t namesakes) {
    const struct {
        bool applies;
        const char *text;
    } remains[] = {
        {job->is_playing, "they are playing now, and will be stored again"},
        {job->is_banned, "their ban keeps their identity or address, without the name"},
        {job->is_muted, "their mute keeps their identity or address, without the name"},
        {namesakes > 0, "the results of another identity with the same name"},
        {file_exists(job->replays), "replays of their rounds, in replays/ in the data directory"},
        {job->is_hub,
         "the databases of the member servers where they played; run forget there too"},
        {job->is_member,
         "the hub's database, and results on their way to it; run forget there too"},
        {true, "the log"},
        {true, "earlier backups and exported results"},
    };
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < COUNT_OF(remains); i++) {
        if (remains[i].applies) {
            cJSON_AddItemToArray(list, json_text(remains[i].text));
        }
    }
    return list;
}

/* A name that nothing in memory has may still be in old results. */
static HttpReply erase_records(Database *database, RecordsJob *job) {
    Somebody *person = &job->person;
    uint32_t namesakes = 1, rows = 0;
    char other[FINGERPRINT_TEXT_SIZE];
    Error error;
    bool ok = person->identity[0] != '\0' ||
              database_find_name(database, person->name, &namesakes, person->identity, &error);
    if (ok && namesakes > 1) {
        return json_refusal(HTTP_CONFLICT,
                            "several players had that name; results shows their identities");
    }
    ok = ok && (namesakes == 0 || database_forget(database, person->identity, &rows, &error)) &&
         database_find_name(database, person->name, &namesakes, other, &error);
    if (!ok) {
        error_prefix(&error, "the database still holds them: ");
        return json_refusal(HTTP_FAILED, error.text);
    }
    if (rows + job->erased == 0 && !job->is_playing) {
        return who_is_nobody();
    }
    LOG(LOG_INFO, "forgotten", {"identity", .text = person->identity},
        {"by", .text = OPERATOR.name});
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "forgotten", person->identity);
    cJSON_AddItemToObjectCS(json, "remains", list_remains(job, namesakes));
    return json_reply(json);
}

/* Forgetting somebody must not let them back in, so a ban or a mute only loses its name. */
static bool strike_name(Store *store, ListKind kind, const Somebody *person) {
    const Listings *list = store_listings(store, kind);
    const Listing *own = listings_get(list, person->identity);
    char name_then[NAME_SIZE];
    text_copy(name_then, sizeof name_then, own != NULL ? own->name : person->name);
    bool found = false;
    for (uint32_t i = 0; i < list->count; i++) {
        Listing item = *list->items[i];
        if (strcmp(item.target, person->identity) == 0 ||
            (listing_is_on_address(&item) && item.name[0] != '\0' &&
             strcmp(item.name, name_then) == 0)) {
            item.name[0] = '\0';
            found |= store_put(store, kind, &item);
        }
    }
    return found;
}

static HttpReply forget(const AdminCall *call, const Who *who) {
    bool has_identity = who->target[0] != '\0' && !who->is_range;
    if (!has_identity && who->count > 1) {
        return who_is_several(who);
    }
    if (!has_identity && who->count == 0 && (who->name == NULL || who->room != NULL)) {
        return who_is_nobody();
    }
    RecordsJob job = {.work = erase_records,
                      .is_hub = call->hub != NULL,
                      .is_member = config_is_member(call->config)};
    path_join(job.replays, call->config->data_dir, "replays", &(Error){0});
    Somebody *person = &job.person;
    if (who->count > 0) {
        *person = who->found[0];
    } else if (has_identity) {
        text_copy(person->identity, sizeof person->identity, who->target);
    } else if (!text_copy(person->name, sizeof person->name, who->name)) {
        return who_is_nobody();
    }
    if (person->identity[0] != '\0') {
        job.is_playing = person->id != 0;
        job.is_banned = strike_name(call->store, LIST_BANS, person);
        job.is_muted = strike_name(call->store, LIST_MUTES, person);
        job.erased = (uint32_t)job.is_banned + job.is_muted;
        job.erased += store_remove(call->store, LIST_ROLES, person->identity);
        job.erased += store_remove(call->store, LIST_SEEN, person->identity);
        store_drop_leader(call->store, person->identity);
    }
    if (person->identity[0] != '\0' && call->server != NULL) {
        server_forget(call->server, person->identity);
    }
    return submit(call, job);
}

HttpReply admin_forget(const AdminCall *call) {
    return who_act(call, forget);
}

static HttpReply copy_everything(Database *database, RecordsJob *job) {
    HttpReply reply = {HTTP_OK, "application/octet-stream", .body = NULL};
    Error error;
    reply.body = (char *)backup_make(database, job->secret, &reply.size, &error);
    if (reply.body == NULL) {
        return json_refusal(HTTP_FAILED, error.text);
    }
    LOG(LOG_INFO, "backed up", {"bytes", .number = (int64_t)reply.size});
    return reply;
}

HttpReply admin_backup(const AdminCall *call) {
    RecordsJob job = {.work = copy_everything};
    memcpy(job.secret, call->identity->secret, sizeof job.secret);
    return submit(call, job);
}

static void add_leaders(cJSON *list, uint32_t edition, Mode mode, const Leaderboard *board) {
    for (uint32_t i = 0; i < board->count; i++) {
        const LeaderboardEntry *entry = &board->entries[i];
        char identity[FINGERPRINT_TEXT_SIZE];
        cJSON *json = json_append_object(list);
        json_add_text(json, "mode", mode_name(mode));
        json_add_number(json, "rank", i + 1);
        json_add_text(json, "name", entry->name);
        json_add_text(json, "identity", key_fingerprint(&entry->identity, identity));
        json_add_number(json, "best_score", entry->best_score);
        json_add_number(json, "best_wave", entry->best_wave);
        json_add_number(json, "rounds", entry->rounds);
        json_add_number(json, "wins", entry->wins);
        json_add_number(json, "edition", edition);
    }
}

HttpReply admin_leaderboard(const AdminCall *call) {
    const char *wanted = http_parameter(call->request, "mode");
    const char *other_edition = http_parameter(call->request, "edition");
    Rules parsed = call->config->game.rules;
    parsed.edition = (int32_t)call->edition;
    Error error;
    if ((wanted != NULL && !rules_parse(&parsed, "mode", wanted, &error)) ||
        (other_edition != NULL && !rules_parse(&parsed, "edition", other_edition, &error))) {
        return json_refusal(HTTP_BAD_REQUEST, error.text);
    }
    uint32_t edition = (uint32_t)parsed.edition;
    cJSON *list = cJSON_CreateArray();
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        if (wanted == NULL || mode == (Mode)parsed.mode) {
            Leaderboard board = store_leaderboard(call->store, edition, mode);
            add_leaders(list, edition, mode, &board);
        }
    }
    return json_reply(list);
}
