/* A page cannot send a status query. A list holds one server at most, and knows something of it
   only if it served the page. */
#include "client/platform/server_list.h"

#include <stdlib.h>

#include "base/memory.h"
#include "client/platform/platform.h"
#include "client/platform/web/browser.h"

struct ServerList {
    ListedServer home;
    uint32_t count;
};

ServerList *server_list_create(void) {
    return memory_new(1, sizeof(ServerList));
}

void server_list_destroy(ServerList *list) {
    free(list);
}

void server_list_add(ServerList *list, const ListedServer *server) {
    *list = (ServerList){platform_home_hub() ? *server : *platform_home(), 1};
}

void server_list_update(ServerList *list, Microseconds now) {
    (void)list, (void)now;
}

void server_list_search_lan(ServerList *list) {
    (void)list;
    NOT_OFFERED();
}

uint32_t server_list_count(const ServerList *list) {
    return list->count;
}

ListedServer *server_list_at(ServerList *list, uint32_t index) {
    (void)index;
    return &list->home;
}
