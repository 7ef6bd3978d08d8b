#include "client/link/site_probe.h"

#include <string.h>

/* A firewall may let only the game's UDP through, and then the player waits this out. */
enum { PROBE_TIMEOUT_MS = 4000 };

Error site_explain_reply(const FetchReply *reply, const char *url, const char *wanted) {
    Error why;
    if (reply->body == NULL) {
        error_set(&why, "There is %.400s.", reply->error.text);
    } else if (reply->status == 200) {
        error_set(&why, "There is no %s at %.200s: its answer is something else.", wanted, url);
    } else {
        /* A proxy sends http on to https, and the game follows no redirect. */
        bool may_want_https = reply->status / 100 == 3 && strncmp(url, "http:", 5) == 0;
        error_set(&why, "There is no %s at %.200s: it answered %u.%s", wanted, url, reply->status,
                  may_want_https ? " Try the link with https://." : "");
    }
    return why;
}

Fetch *site_probe_start(const char *url) {
    return fetch_start(&(FetchDef){url, "connect", NULL, PROBE_TIMEOUT_MS, HUB_ANSWER_MAX});
}

ProbeState site_probe_poll(Fetch *probe, const char *url, SiteDescription *description,
                           Error *error) {
    const FetchReply *reply = fetch_poll(probe);
    if (reply == NULL) {
        return PROBE_PENDING;
    }
    if (reply->status == 200 && site_description_read(reply->body, url, description)) {
        return PROBE_ANSWERED;
    }
    *error = site_explain_reply(reply, url, "hub or page of Ratsnake");
    return PROBE_FAILED;
}
