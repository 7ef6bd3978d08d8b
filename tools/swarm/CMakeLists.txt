ratsnake_part(swarm USES rs_bots rs_client_core rs_client_link rs_webrtc_dial rs_server_host rs_config
  PkgConfig::CJSON PkgConfig::OPENSSL ${WSLAY})
target_compile_definitions(rs_swarm PUBLIC _GNU_SOURCE)
ratsnake_program(ratsnake-swarm rs_swarm)
