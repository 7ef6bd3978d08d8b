ratsnake_unit_tests(rs_base m)
