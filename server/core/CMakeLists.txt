ratsnake_part(server_core USES rs_proto rs_bot rs_sim rs_base)
