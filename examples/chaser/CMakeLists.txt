# Copy this folder anywhere. It uses the installed library, or with -DRATSNAKE_GIT=URL fetches one.
cmake_minimum_required(VERSION 3.21)
project(chaser C)

set(RATSNAKE_GIT "" CACHE STRING "The URL of a Ratsnake repository")
set(RATSNAKE_TAG 1b83aa480cb0d5a48677361f4675b3d477e713b8 CACHE STRING "Its commit, tag or branch")

if(RATSNAKE_GIT)
  include(FetchContent)
  FetchContent_Declare(ratsnake GIT_REPOSITORY ${RATSNAKE_GIT} GIT_TAG ${RATSNAKE_TAG})
  FetchContent_MakeAvailable(ratsnake)
else()
  find_package(ratsnake 1.1 REQUIRED)
endif()

add_executable(chaser chaser.c)
target_link_libraries(chaser PRIVATE ratsnake::ratsnake)
