#include "client/link/uplink.h"

void uplink_advance(Uplink *link, Microseconds elapsed) {
    link->kind->advance(link, elapsed);
}

const char *uplink_failure(const Uplink *link) {
    if (link->failure.text[0] != '\0') {
        return link->failure.text;
    }
    return client_state(link->client) == CLIENT_ENDED ? client_end(link->client).text : NULL;
}

void uplink_destroy(Uplink *link) {
    if (link) {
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
