ratsnake_part(server_host FOLDERS admin fleet http settings store USES
  rs_server_core rs_server_link rs_proto_io rs_config
  PkgConfig::CJSON PkgConfig::CURL PkgConfig::MICROHTTPD PkgConfig::SQLITE PkgConfig::UV)
target_compile_definitions(rs_server_host PUBLIC _GNU_SOURCE)
ratsnake_program(ratsnake-server rs_server_host)
