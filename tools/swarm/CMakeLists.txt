ratsnake_part(swarm USES rs_client_core rs_client_link rs_config PkgConfig::CJSON)
target_compile_definitions(rs_swarm PUBLIC _POSIX_C_SOURCE=200809L)
ratsnake_program(ratsnake-swarm rs_swarm)
