#include "client/link/uplink.h"

/* As long as a lost link is tried again. */
#define IMPATIENT_WAIT SECONDS(30)

void uplink_init(Uplink *link, const UplinkKind *kind, const Invite *invite, const WebSite *site,
                 ClientDef def) {
    *link = (Uplink){.kind = kind, .now = SECONDS(1)};
    seat_finder_init(&link->finder, invite, site, &def);
    link->finder.patience = def.is_impatient ? IMPATIENT_WAIT : 0;
    link->client = client_create(&def);
}

void uplink_advance(Uplink *link, Microseconds elapsed) {
    link->kind->advance(link, elapsed);
    if (client_state(link->client) == CLIENT_ENDED && link->failure.text[0] == '\0') {
        link->failure = seat_finder_explain(&link->finder, link->client);
    }
}

const char *uplink_failure(const Uplink *link) {
    if (link->failure.text[0] != '\0') {
        return link->failure.text;
    }
    return client_state(link->client) == CLIENT_ENDED ? client_end(link->client).text : NULL;
}

void uplink_destroy(Uplink *link) {
    if (link) {
        seat_finder_release(&link->finder);
        client_destroy(link->client);
        link->kind->destroy(link);
    }
}

void closing_links_add(ClosingLinks *closing, Uplink *link) {
    if (!link || !link->kind->is_closed || link->kind->is_closed(link)) {
        uplink_destroy(link);
        return;
    }
    /* The goodbye leaves now, ahead of anything that a new link may say. */
    client_leave(link->client);
    uplink_advance(link, 0);
    link->next_closing = closing->first;
    closing->first = link;
}

void closing_links_advance(ClosingLinks *closing, Microseconds elapsed) {
    for (Uplink **place = &closing->first; *place;) {
        Uplink *link = *place;
        uplink_advance(link, elapsed);
        if (link->kind->is_closed(link)) {
            *place = link->next_closing;
            uplink_destroy(link);
        } else {
            place = &link->next_closing;
        }
    }
}

void closing_links_drop(ClosingLinks *closing) {
    while (closing->first) {
        Uplink *link = closing->first;
        closing->first = link->next_closing;
        uplink_destroy(link);
    }
}
