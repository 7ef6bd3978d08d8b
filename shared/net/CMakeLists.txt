ratsnake_part(net USES rs_base rs_config PkgConfig::ENET PkgConfig::SODIUM)
target_compile_definitions(rs_net PRIVATE _GNU_SOURCE)
