#include "server/host/member/outbox.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "server/host/log.h"

/* Some days of a full server. What comes after that waits on disk alone, for the next start. */
enum { MEMORY_BYTES_MAX = 64 << 20 };

typedef struct QueuedReport {
    struct QueuedReport *next;
    char id[REPORT_ID_SIZE];
    char text[]; /* in a job for the store, empty to delete it */
} QueuedReport;

struct Outbox {
    Store *store;
    QueuedReport *first, **end;
    uint32_t count;
    size_t bytes;
    bool has_overflowed;
};

static QueuedReport *report_create(const char *id, const char *text) {
    QueuedReport *report = memory_new(1, sizeof *report + strlen(text) + 1);
    text_copy(report->id, sizeof report->id, id);
    memcpy(report->text, text, strlen(text) + 1);
    return report;
}

static void enqueue(void *context, const char *id, const char *text) {
    Outbox *outbox = context;
    if (outbox->bytes + strlen(text) > MEMORY_BYTES_MAX) {
        if (!outbox->has_overflowed) {
            log_write(LOG_ERROR, "so much waits for the hub that the rest is sent after a restart",
                      NULL, 0);
        }
        outbox->has_overflowed = true;
        return;
    }
    *outbox->end = report_create(id, text);
    outbox->end = &(*outbox->end)->next;
    outbox->count++;
    outbox->bytes += strlen(text);
}

static void load_reports(Database *database, const Error *unusable, void *outbox) {
    Error error = *unusable;
    if (database == NULL || !database_load_reports(database, enqueue, outbox, &error)) {
        LOG(LOG_ERROR, "cannot read what waits for the hub", {"error", .text = error.text});
    }
}

/* The copy in memory is sent even if this fails, and the store has said what is wrong by then. */
static void store_report(Database *database, const Error *unusable, void *context) {
    (void)unusable;
    QueuedReport *job = context;
    if (database != NULL) {
        database_save_report(database, job->id, job->text[0] != '\0' ? job->text : NULL,
                             &(Error){0});
    }
    free(job);
}

Outbox *outbox_create(Store *store) {
    Outbox *outbox = memory_new(1, sizeof *outbox);
    *outbox = (Outbox){.store = store, .end = &outbox->first};
    store_run_and_wait(store, load_reports, outbox);
    return outbox;
}

void outbox_destroy(Outbox *outbox) {
    while (outbox->first != NULL) {
        outbox_remove_first(outbox, false);
    }
    free(outbox);
}

void outbox_add(Outbox *outbox, const char *key, cJSON *body) {
    uint8_t random[REPORT_ID_SIZE / 2];
    char id[REPORT_ID_SIZE];
    randombytes_buf(random, sizeof random);
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "id", sodium_bin2hex(id, sizeof id, random, sizeof random));
    cJSON_AddItemToObjectCS(json, key, body);
    char *text = json_finish(json);
    store_run(outbox->store, store_report, report_create(id, text));
    enqueue(outbox, id, text);
    free(text);
}

const char *outbox_first(const Outbox *outbox) {
    return outbox->first != NULL ? outbox->first->text : NULL;
}

void outbox_remove_first(Outbox *outbox, bool was_taken) {
    QueuedReport *report = outbox->first;
    if (was_taken) {
        store_run(outbox->store, store_report, report_create(report->id, ""));
    }
    outbox->first = report->next;
    outbox->end = outbox->first != NULL ? outbox->end : &outbox->first;
    outbox->count--;
    outbox->bytes -= strlen(report->text);
    free(report);
}

uint32_t outbox_count(const Outbox *outbox) {
    return outbox->count;
}
