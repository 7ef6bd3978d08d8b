ratsnake_unit_tests(rs_sim_tool m)
