ratsnake_part(os USES rs_base PkgConfig::SODIUM Threads::Threads)
target_compile_definitions(rs_os PRIVATE _POSIX_C_SOURCE=200809L)
