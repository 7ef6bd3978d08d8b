cmake_minimum_required(VERSION 3.21)
project(ratsnake VERSION 1.0.0 DESCRIPTION "A multiplayer game of snakes that hunt mice" LANGUAGES C)

# A project that pulls this one in with FetchContent gets the library alone.
option(RATSNAKE_PROGRAMS "Build the server and the tools" ${PROJECT_IS_TOP_LEVEL})
option(RATSNAKE_CLIENT "Build the game's window, which needs SDL2" ${RATSNAKE_PROGRAMS})
option(RATSNAKE_TESTS "Build the tests" OFF)
option(RATSNAKE_FUZZ "Build the libFuzzer targets, which need clang" OFF)
option(RATSNAKE_WERROR "Treat warnings as errors" OFF)

include(GNUInstallDirs)
include(cmake/parts.cmake)

add_subdirectory(shared/base)
add_subdirectory(shared/sim)
add_subdirectory(shared/bot)
add_subdirectory(shared/library)

if(RATSNAKE_PROGRAMS)
  include(cmake/dependencies.cmake)
  add_subdirectory(proto)
  add_subdirectory(shared/config)
  add_subdirectory(shared/net)
  add_subdirectory(shared/replays)
  add_subdirectory(server/core)
  add_subdirectory(server/host)
  add_subdirectory(client/core)
  add_subdirectory(tools/netsim)
  add_subdirectory(tools/balance)
  add_subdirectory(tools/sim)
  add_subdirectory(tools/swarm)
  add_subdirectory(tools/bench)
endif()

if(RATSNAKE_CLIENT)
  add_subdirectory(client/app/draw)
  add_subdirectory(client/app/audio)
  add_subdirectory(client/app)
endif()

if(RATSNAKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# The test build makes no fuzzer, but lists how they compile, for clang-tidy.
if(RATSNAKE_FUZZ OR RATSNAKE_TESTS)
  add_subdirectory(tests/fuzz)
endif()
