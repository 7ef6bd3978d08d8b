ratsnake_part(netsim USES rs_client_core rs_server_core rs_config PkgConfig::CJSON m)
