/* Serves the browser's page from the files that are built into the program. */
#pragma once

#include "server/host/http/http_server.h"

/* What the page says of the server, in its title and its link preview. */
typedef struct PageWords {
    const char *name;
    const char *url; /* ends with a slash */
    bool has_password, is_hub;
} PageWords;

bool page_is_built_in(void);

/* For a GET of any path: one that is none of the page's gets 404. */
HttpReply page_reply(const HttpRequest *request, PageWords words);

/* A sentence for a person. */
HttpReply page_refusal(unsigned status, const char *sentence);
