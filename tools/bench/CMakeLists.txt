# Made only for ./run bench and the tests, and kept out of bin/, since it is not shipped.
ratsnake_part(bench USES rs_server_host m)
ratsnake_program(ratsnake-bench rs_bench)
set_target_properties(ratsnake-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
if(NOT RATSNAKE_TESTS)
  set_target_properties(rs_bench ratsnake-bench PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
