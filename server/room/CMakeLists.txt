ratsnake_part(server_room USES rs_scenario rs_proto rs_bot rs_sim rs_base)
