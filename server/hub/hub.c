#include "server/hub/hub.h"

#include <sodium.h>
#include <string.h>
#include <time.h>

#include "base/text.h"
#include "server/host/log.h"

#define STORE_TIDIED_EVERY SECONDS(3600)

/* It follows from the key, so a backup brings the members' token back with everything else. */
static bool write_token(const Hub *hub, const char *path, Error *error) {
    static const uint8_t PURPOSE[] = "ratsnake hub token";
    uint8_t secret[24];
    crypto_generichash(secret, sizeof secret, PURPOSE, sizeof PURPOSE - 1,
                       hub->data.identity.secret, KEY_SIZE);
    return file_write_secret(path, secret, sizeof secret, error);
}

static bool load_token(Hub *hub, Error *error) {
    char path[PATH_SIZE], token[TOKEN_SIZE];
    if (hub->config->hub_token[0] != '\0') {
        return text_copy(hub->token, sizeof hub->token, hub->config->hub_token);
    }
    if (!path_join(path, hub->config->data_dir, "hub.token", error) ||
        (!file_exists(path) && !write_token(hub, path, error)) ||
        !file_read_password(path, token, sizeof token, error)) {
        return false;
    }
    LOG(LOG_INFO, "the token for member servers is in a file", {"path", .text = path});
    return text_copy(hub->token, sizeof hub->token, token);
}

bool hub_follow_settings(Hub *hub, Error *error) {
    hub->matchmaker.per_address = hub->config->game.max_per_address;
    hub->matchmaker.directory.is_for_fleet = hub->config->agones_fleet[0] != '\0';
    hub->tidied_at = 0;
    return load_token(hub, error);
}

bool hub_reload(Hub *hub, Error *error) {
    if (!service_reload(&hub->config, hub->sources, error)) {
        return false;
    }
    admin_port_load_token(&hub->admin, hub->config);
    if (!hub_follow_settings(hub, error)) {
        LOG(LOG_ERROR, "the old token stays", {"error", .text = error->text});
        return false;
    }
    log_write(LOG_INFO, "settings reloaded", NULL, 0);
    return true;
}

static void forget_silent_servers(Directory *directory, Microseconds now) {
    for (uint32_t i = 0; i < directory->count; i++) {
        ServerEntry *server = &directory->servers[i];
        if (!server->is_used ||
            time_since(now, server->heard_at) < SECONDS(FORGOTTEN_AFTER_SECONDS)) {
            continue;
        }
        if (server->is_member && !server->told.leaving) {
            LOG(LOG_WARNING, "a member has fallen silent", {"address", .text = server->address},
                {"name", .text = server->told.name});
        }
        directory_remove(directory, server);
    }
}

void hub_tidy(Hub *hub, Microseconds now) {
    forget_silent_servers(&hub->matchmaker.directory, now);
    matchmaker_expire(&hub->matchmaker, now);
    hub->matchmaker.directory.version++; /* silence takes servers off the list too */
    if (hub->tidied_at == 0 || time_since(now, hub->tidied_at) > STORE_TIDIED_EVERY) {
        hub->tidied_at = now;
        store_expire(hub->data.store, time(NULL), config_visits_since(hub->config, time(NULL)));
    }
}
