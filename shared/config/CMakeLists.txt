ratsnake_part(config USES rs_base PkgConfig::INIH PkgConfig::SODIUM PkgConfig::UTF8PROC m)
target_compile_definitions(rs_config PRIVATE _POSIX_C_SOURCE=200809L)
