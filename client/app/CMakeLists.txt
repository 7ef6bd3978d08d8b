ratsnake_part(app USES rs_audio rs_draw rs_client_core rs_server_core rs_client_link rs_config
              PkgConfig::SDL2 PkgConfig::SDL2_IMAGE PkgConfig::SODIUM PkgConfig::XXHASH m)
file(GLOB sources CONFIGURE_DEPENDS input/*.c play/*.c screens/*.c store/*.c ui/*.c)
target_sources(rs_app PRIVATE ${sources})
target_compile_definitions(rs_app PRIVATE _GNU_SOURCE)
