ratsnake_unit_tests(ratsnake::ratsnake m)

add_executable(library_example ${PROJECT_SOURCE_DIR}/examples/chaser/chaser.c)
ratsnake_test_settings(library_example ratsnake::static)

add_test(NAME library.packaging COMMAND Python3::Interpreter -B -m unittest -v test_packaging
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(library.packaging PROPERTIES TIMEOUT 600 ENVIRONMENT
  "TEST_BUILD_DIR=${PROJECT_BINARY_DIR};TEST_EXAMPLE=$<TARGET_FILE:library_example>")
