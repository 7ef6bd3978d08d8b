add_test(NAME layers COMMAND Python3::Interpreter -B -m unittest -v test_layers
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(layers PROPERTIES ENVIRONMENT "TEST_BUILD_DIR=${PROJECT_BINARY_DIR}")
