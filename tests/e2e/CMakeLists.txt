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

# The server and the hub with a small page of the tests' own, so that they need no Emscripten.
ratsnake_page(test_page ${CMAKE_CURRENT_SOURCE_DIR}/page)
add_executable(server_with_test_page ${PROJECT_SOURCE_DIR}/server/host/main.c)
ratsnake_compile_settings(server_with_test_page)
target_link_libraries(server_with_test_page PRIVATE rs_server_host test_page)
add_executable(hub_with_test_page ${PROJECT_SOURCE_DIR}/server/hub/main.c)
ratsnake_compile_settings(hub_with_test_page)
target_link_libraries(hub_with_test_page PRIVATE rs_hub test_page)

add_executable(show_leaders show_leaders.c)
ratsnake_compile_settings(show_leaders)
target_link_libraries(show_leaders PRIVATE rs_client_link rs_server_host)

# The longest start first, so that none of them is left to run alone at the end.
set_tests_properties(e2e.window e2e.netsim e2e.hub e2e.agones PROPERTIES COST 100)
