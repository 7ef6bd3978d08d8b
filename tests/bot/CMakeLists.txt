ratsnake_unit_tests(rs_balance m)
set_tests_properties(bot.balance PROPERTIES COST 100) # the longest starts first
