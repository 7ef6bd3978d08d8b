ratsnake_part(client_link USES rs_proto_io rs_client_core rs_server_core rs_http_client
              PkgConfig::CJSON Threads::Threads)
target_compile_definitions(rs_client_link PRIVATE _GNU_SOURCE)

# The WebRTC client is for tests and benchmarks, so that the game needs neither of its libraries.
get_target_property(sources rs_client_link SOURCES)
list(FILTER sources EXCLUDE REGEX "/webrtc_dial\\.c$")
set_target_properties(rs_client_link PROPERTIES SOURCES "${sources}")
if(RATSNAKE_SERVER)
  add_library(rs_webrtc_dial STATIC webrtc_dial.c)
  ratsnake_compile_settings(rs_webrtc_dial)
  target_compile_definitions(rs_webrtc_dial PRIVATE _GNU_SOURCE)
  target_link_libraries(rs_webrtc_dial PUBLIC rs_webrtc)
endif()
