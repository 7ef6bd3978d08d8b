# ratsnake-sim once more, with copies of a few of the simulation's files in which bugs are planted.
# The linker takes these in place of the library's own, so nothing that is shipped has a switch.
set(copies)
foreach(name contacts.c fields.c look.c)
  set(original ${PROJECT_SOURCE_DIR}/shared/sim/${name})
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_custom_command(OUTPUT ${copy} DEPENDS plant.py ${original} VERBATIM
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/plant.py ${original} ${copy})
  list(APPEND copies ${copy})
endforeach()

add_executable(sim_with_bugs ${PROJECT_SOURCE_DIR}/tools/sim/main.c ${copies})
get_target_property(parts ratsnake-sim LINK_LIBRARIES)
ratsnake_test_settings(sim_with_bugs ${parts})

add_test(NAME lockstep.planted_bugs COMMAND Python3::Interpreter -B -m unittest -v test_planted_bugs
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(lockstep.planted_bugs PROPERTIES TIMEOUT 300 ENVIRONMENT
  "TEST_BIN_DIR=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};TEST_SIM_WITH_BUGS=$<TARGET_FILE:sim_with_bugs>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/e2e")
