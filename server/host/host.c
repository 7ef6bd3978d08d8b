#include "server/host/host.h"

#include <stdlib.h>
#include <time.h>

#include "server/host/log.h"
#include "server/host/member/membership.h"

/* Room for connections that are browsing, or that the core is turning away with a reason. One
   address's whole share comes on top, so that it cannot keep everybody else from connecting. */
enum { SPARE_SLOTS = 64, SPARE_SLOTS_PER_ADDRESS = 16 };

/* A game that crashed keeps its slot until the link gives up on it, while its player joins anew. */
enum { SLOTS_PER_PLAYER = 4 };

LinkLimits host_link_limits(const HostConfig *config) {
    uint32_t per_address = config->game.max_per_address;
    uint32_t share =
        per_address == 0 ? 0 : SLOTS_PER_PLAYER * per_address + SPARE_SLOTS_PER_ADDRESS;

    /* The hub may have promised every place by the time that walk-ins fill them all. */
    uint32_t people = config->game.max_players * (config_is_member(config) ? 2 : 1);
    return (LinkLimits){.slots = people + SPARE_SLOTS + share,
                        .slots_per_address = share,
                        .queries = config->query};
}

static bool records_any_room(const ServerSettings *game) {
    bool records = game->terms.record;
    for (uint32_t i = 0; i < game->room_count; i++) {
        records |= game->rooms[i].terms.record;
    }
    return records;
}

void host_open_replays(Host *host) {
    if (!records_any_room(&host->config->game) || host->replays != NULL) {
        return;
    }
    char path[PATH_SIZE];
    Error error = {"there is no data directory"};
    if (host->data.usable && path_join(path, host->config->data_dir, "replays", &error)) {
        ReplayFolderDef def = {.path = path,
                               .disk_bytes_max = (uint64_t)host->config->record_megabytes << 20};
        host->replays = replay_folder_create(&def, &error);
    }
    if (host->replays == NULL) {
        LOG(LOG_ERROR, "rounds will not be recorded", {"error", .text = error.text});
    }
}

void host_forget_old_visits(Host *host) {
    int64_t now = time(NULL);
    store_expire(host->data.store, now, config_visits_since(host->config, now));
}

bool host_reload(Host *host, Error *error) {
    if (!service_reload(&host->config, host->sources, error)) {
        return false;
    }
    admin_port_load_token(&host->admin, host->config);
    membership_follow_settings(host->membership);
    host_open_replays(host);
    host_forget_old_visits(host);
    peer_table_set_limits(host->peers, host_link_limits(host->config));
    server_reconfigure(host->server, &host->config->game);
    log_write(LOG_INFO, "settings reloaded", NULL, 0);
    return true;
}
