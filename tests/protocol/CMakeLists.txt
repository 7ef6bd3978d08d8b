ratsnake_unit_tests(client_support)

# tests/e2e/test_protocol.py runs this.
add_executable(protocol_capture capture/main.c)
ratsnake_test_settings(protocol_capture protocol_support server_support)
set_target_properties(protocol_capture PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_compile_definitions(protocol_support PRIVATE _POSIX_C_SOURCE=200809L)
