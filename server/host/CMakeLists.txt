ratsnake_part(server_host FOLDERS admin fleet http member settings store web USES
  rs_server_core rs_server_link rs_websocket_link rs_proto_io rs_http_client rs_config
  PkgConfig::CJSON PkgConfig::MICROHTTPD PkgConfig::SQLITE PkgConfig::UV)
target_compile_definitions(rs_server_host PUBLIC _GNU_SOURCE)

include(${PROJECT_SOURCE_DIR}/cmake/page.cmake)
ratsnake_page(rs_page ${PROJECT_SOURCE_DIR}/build/web/page)
ratsnake_program(ratsnake-server rs_server_host rs_page)
