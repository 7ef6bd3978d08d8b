#include "server/host/admin/admin_port.h"

#include "server/host/log.h"
#include "server/host/service.h"

enum { ADMIN_CONNECTIONS_MAX = 128 };

void admin_port_load_token(AdminPort *port, const HostConfig *config) {
    Error error;
    if (port->http != NULL && !data_dir_token(config, true, port->token, &error)) {
        port->token[0] = '\0';
        LOG(LOG_WARNING, "the admin routes stay locked until admin.token is set",
            {"error", .text = error.text});
    }
}

bool admin_port_open(AdminPort *port, const AdminPortDef *def, Error *error) {
    if (!def->config->admin_enabled) {
        return true;
    }
    NetAddress address = config_admin_address(def->config);
    HttpServerDef http = {.purpose = "the admin routes",
                          .address = peer_address_from_ipv4(address.ip),
                          .port = address.port,
                          .connections_max = ADMIN_CONNECTIONS_MAX,
                          .handler = def->handler,
                          .context = def->context};
    port->http = service_open_port(def->loop, http, def->config->admin_port_chosen, error);
    if (port->http == NULL) {
        return false;
    }
    admin_port_load_token(port, def->config);
    port->note = (AdminNote){{address.ip, http_server_port(port->http)}, def->main_port};
    if (def->data->usable) {
        admin_note_write(def->config, port->note);
    }
    return true;
}

void admin_port_announce(const AdminPort *port) {
    char address[ADDRESS_TEXT_SIZE];
    if (port->http != NULL) {
        service_announce("admin at http://", net_address_format(port->note.admin, address));
    }
}

void admin_port_withdraw(const AdminPort *port, const HostConfig *config) {
    if (port->http != NULL) {
        admin_note_remove(config, port->note);
    }
}
