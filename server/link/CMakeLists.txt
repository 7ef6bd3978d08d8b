ratsnake_part(server_link FOLDERS enet webrtc USES rs_proto_io rs_webrtc)
target_compile_definitions(rs_server_link PRIVATE _GNU_SOURCE)
