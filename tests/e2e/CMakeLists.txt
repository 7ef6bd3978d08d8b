# Each test_*.py drives the built programs, which it finds through TEST_BIN_DIR.
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  get_filename_component(module ${script} NAME_WE)
  string(REGEX REPLACE "^test_" "e2e." name ${module})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest -v ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 LABELS e2e ENVIRONMENT
    "TEST_BIN_DIR=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
endforeach()
