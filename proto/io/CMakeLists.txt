ratsnake_part(proto_io USES rs_proto rs_config rs_os PkgConfig::DEFLATE PkgConfig::ENET Threads::Threads)
target_compile_definitions(rs_proto_io PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
