ratsnake_part(server_host USES
  rs_server_core rs_replays rs_net rs_config
  PkgConfig::CJSON PkgConfig::MICROHTTPD PkgConfig::SQLITE PkgConfig::UV)
target_compile_definitions(rs_server_host PUBLIC _GNU_SOURCE)
ratsnake_program(ratsnake-server rs_server_host)
