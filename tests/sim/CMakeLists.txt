ratsnake_unit_tests(rs_sim m)
