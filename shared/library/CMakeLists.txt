# libratsnake: the simulation behind include/ratsnake.h, as ratsnake::ratsnake and ratsnake::static.

get_target_property(base_sources rs_base SOURCES)
get_target_property(sim_sources rs_sim SOURCES)
get_target_property(bot_sources rs_bot SOURCES)
add_library(libratsnake_objects OBJECT bots.c handle.c look.c play.c
  ${base_sources} ${sim_sources} ${bot_sources})
ratsnake_compile_settings(libratsnake_objects)
target_include_directories(libratsnake_objects PRIVATE include)
set_target_properties(libratsnake_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden INTERPROCEDURAL_OPTIMIZATION OFF)

add_library(libratsnake SHARED $<TARGET_OBJECTS:libratsnake_objects>)
set_target_properties(libratsnake PROPERTIES
  EXPORT_NAME ratsnake VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# An archive ignores visibility, so names such as world_create would clash with a program's own.
# Linking the objects into one first lets them be made local.
set(merged ${CMAKE_CURRENT_BINARY_DIR}/ratsnake.o)
add_custom_command(OUTPUT ${merged}
  COMMAND ${CMAKE_LINKER} -r -o ${merged} $<TARGET_OBJECTS:libratsnake_objects>
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${merged}
  DEPENDS libratsnake_objects $<TARGET_OBJECTS:libratsnake_objects>
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(libratsnake_static STATIC ${merged})
set_target_properties(libratsnake_static PROPERTIES EXPORT_NAME static LINKER_LANGUAGE C)

foreach(target libratsnake libratsnake_static)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ratsnake)
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
endforeach()
add_library(ratsnake::ratsnake ALIAS libratsnake)
add_library(ratsnake::static ALIAS libratsnake_static)

if(NOT RATSNAKE_PROGRAMS)
  set_target_properties(rs_base rs_sim rs_bot PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(RATSNAKE_INSTALL)
  include(install.cmake)
endif()
