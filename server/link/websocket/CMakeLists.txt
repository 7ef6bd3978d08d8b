ratsnake_part(websocket_link USES rs_server_link PkgConfig::CRYPTO ${WSLAY})
target_compile_definitions(rs_websocket_link PRIVATE _GNU_SOURCE)
