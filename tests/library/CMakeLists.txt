ratsnake_unit_tests(ratsnake::ratsnake m)

function(library_program name source)
  add_executable(library_${name} ${source})
  ratsnake_test_settings(library_${name} ${ARGN})
endfunction()

library_program(example ${PROJECT_SOURCE_DIR}/examples/chaser/chaser.c ratsnake::static)
library_program(lookahead ${PROJECT_SOURCE_DIR}/examples/lookahead/lookahead.c ratsnake::ratsnake)
library_program(copy_cost programs/copy_cost.c library_support)
library_program(print_ticks programs/print_ticks.c library_support rs_base)

# One program, compiled with the header of release 1.0 and with today's, on today's shared library.
library_program(old_binary release_1_0/program.c ratsnake::ratsnake)
target_include_directories(library_old_binary BEFORE PRIVATE release_1_0)
library_program(old_source release_1_0/program.c ratsnake::ratsnake)

foreach(name packaging programs trace)
  add_test(NAME library.${name} COMMAND Python3::Interpreter -B -m unittest -v test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(library.${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
    "TEST_BUILD_DIR=${PROJECT_BINARY_DIR}")
endforeach()
