#include "client/link/site_probe.h"

/* A firewall may let only the game's UDP through, and then the player waits this out. */
enum { PROBE_TIMEOUT_MS = 4000 };

Fetch *site_probe_start(const char *url) {
    return fetch_start(&(FetchDef){url, "connect", NULL, PROBE_TIMEOUT_MS, HUB_ANSWER_MAX});
}

ProbeState site_probe_poll(Fetch *probe, const char *url, SiteDescription *description,
                           Error *error) {
    const FetchReply *reply = fetch_poll(probe);
    if (reply == NULL) {
        return PROBE_PENDING;
    }
    if (reply->body == NULL) {
        error_set(error, "There is %.400s.", reply->error.text);
    } else if (reply->status != 200 || !site_description_read(reply->body, url, description)) {
        error_set(error, "There is no hub or page of Ratsnake at %.200s: it answered %u.", url,
                  reply->status);
    } else {
        return PROBE_ANSWERED;
    }
    return PROBE_FAILED;
}
