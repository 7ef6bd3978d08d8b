ratsnake_part(client_core USES rs_proto rs_bot rs_sim rs_base m)
