ratsnake_unit_tests(rs_balance m)
