ratsnake_part(http_client USES rs_proto_io PkgConfig::CURL)
target_compile_definitions(rs_http_client PRIVATE _GNU_SOURCE)
