# scripts/check-portability builds this for each platform. Here it shows that its matches are
# eventful enough to be worth comparing.
add_executable(portability_hashes hashes.c)
ratsnake_test_settings(portability_hashes rs_sim_tool)
add_test(NAME portability.matches_are_eventful COMMAND portability_hashes --quiet)
set_tests_properties(portability.matches_are_eventful PROPERTIES TIMEOUT 300)
