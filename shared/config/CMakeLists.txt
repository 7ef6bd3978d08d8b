ratsnake_part(config USES rs_os rs_base PkgConfig::UTF8PROC m)
target_compile_definitions(rs_config PRIVATE _POSIX_C_SOURCE=200809L)
