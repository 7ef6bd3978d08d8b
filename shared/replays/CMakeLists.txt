ratsnake_part(replays USES rs_proto Threads::Threads)
target_compile_definitions(rs_replays PRIVATE _POSIX_C_SOURCE=200809L _FILE_OFFSET_BITS=64)
