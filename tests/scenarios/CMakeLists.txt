# Every scenario file below this folder is a test of one rule, and so must expect something.
file(GLOB_RECURSE scenarios CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.ini)
foreach(scenario ${scenarios})
  string(REGEX REPLACE "\\.ini$" "" name ${scenario})
  string(REPLACE "/" "." name ${name})
  add_test(NAME scenario.${name} COMMAND ratsnake-sim run ${CMAKE_CURRENT_SOURCE_DIR}/${scenario})
  set_tests_properties(scenario.${name} PROPERTIES TIMEOUT 300 LABELS scenario
                       FAIL_REGULAR_EXPRESSION " 0 expectations")
endforeach()

ratsnake_unit_tests(rs_sim_tool)
target_compile_definitions(scenarios.events PRIVATE _POSIX_C_SOURCE=200809L)
