ratsnake_unit_tests(rs_bot m)
