ratsnake_part(server_session USES rs_proto rs_base)
