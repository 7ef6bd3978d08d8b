ratsnake_unit_tests(rs_hub)
