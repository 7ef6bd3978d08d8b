# Each fuzz_NAME.c is a libFuzzer program, which scripts/fuzz builds and runs. Other builds only
# list the compile commands, for clang-tidy.
file(GLOB targets CONFIGURE_DEPENDS fuzz_*.c)
file(GLOB support CONFIGURE_DEPENDS *.c)
list(FILTER support EXCLUDE REGEX "/fuzz_[^/]*$")

add_library(fuzz_support STATIC EXCLUDE_FROM_ALL ${support})
ratsnake_compile_settings(fuzz_support)
target_compile_definitions(fuzz_support PUBLIC _GNU_SOURCE)
target_link_libraries(fuzz_support PUBLIC rs_client_core rs_server_core rs_sim_tool
                      rs_server_link rs_client_link
                      PkgConfig::UTF8PROC)

foreach(source ${targets})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  ratsnake_compile_settings(${name})
  target_link_libraries(${name} PRIVATE fuzz_support)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()

target_link_libraries(fuzz_agones PRIVATE rs_server_host)
target_link_libraries(fuzz_config PRIVATE rs_server_host)
target_link_libraries(fuzz_hub PRIVATE rs_hub rs_page)
target_link_libraries(fuzz_member PRIVATE rs_server_host)
target_link_libraries(fuzz_websocket PRIVATE rs_websocket_link)

# The game's store is built here by itself, which spares building the window.
pkg_check_modules(SDL2 REQUIRED QUIET IMPORTED_TARGET sdl2)
set(app ${PROJECT_SOURCE_DIR}/client/app)
file(GLOB store CONFIGURE_DEPENDS ${app}/store/*.c)
target_sources(fuzz_player_files PRIVATE ${store} ${app}/notices.c ${app}/input/bindings.c
               ${PROJECT_SOURCE_DIR}/client/platform/desktop/storage.c)
target_link_libraries(fuzz_player_files PRIVATE PkgConfig::SDL2 PkgConfig::XXHASH)
