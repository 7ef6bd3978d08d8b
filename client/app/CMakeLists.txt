# It leaves the headers of client/platform for a platform's folder to supply.
ratsnake_part(app FOLDERS input play screens store ui
              USES rs_audio rs_draw rs_client_core rs_client_link rs_config rs_scenario PkgConfig::SDL2
              PkgConfig::SODIUM PkgConfig::UTF8PROC PkgConfig::XXHASH m)
target_compile_definitions(rs_app PRIVATE _GNU_SOURCE)

file(GLOB lessons CONFIGURE_DEPENDS lessons/*.ini)
add_custom_command(
  OUTPUT lesson_files.c
  COMMAND ${CMAKE_COMMAND} "-DFILES=${lessons}" -DOUTPUT=lesson_files.c -DTABLE=LESSON_FILES
          -P ${CMAKE_CURRENT_SOURCE_DIR}/draw/embed.cmake
  DEPENDS draw/embed.cmake ${lessons}
  COMMENT "Embedding the lessons"
  VERBATIM)
target_sources(rs_app PRIVATE lesson_files.c)
