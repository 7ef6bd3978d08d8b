/* The hubs that the player knows, in communities.ini. Play online goes to the first. */
#pragma once

#include "client/app/store/store.h"
#include "proto/link/invite.h"
#include "proto/wire.h"

enum { COMMUNITIES_MAX = 16 };

typedef struct Community {
    char url[SITE_URL_SIZE];
    char name[SERVER_NAME_SIZE];
} Community;

typedef struct Communities {
    Community items[COMMUNITIES_MAX];
    uint32_t count;
} Communities;

void communities_load(Notices *notices, Communities *communities);
bool communities_hold(const Communities *communities, const char *url);

/* Puts it first. In a full list the last gives way. */
void communities_choose(Notices *notices, const Community *community);

/* Adds it at the end, if it is new and there is room. */
void communities_remember(Notices *notices, const Community *community);

void communities_forget(Notices *notices, const char *url);

/* Its name, or else its URL. */
static inline const char *community_title(const Community *community) {
    return community->name[0] != '\0' ? community->name : community->url;
}
