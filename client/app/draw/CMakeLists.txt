ratsnake_part(draw USES
  rs_client_core m PkgConfig::SDL2 PkgConfig::SDL2_IMAGE PkgConfig::UTF8PROC PkgConfig::XXHASH)

file(GLOB assets CONFIGURE_DEPENDS ../assets/*.svg)
add_custom_command(
  OUTPUT assets.c
  COMMAND ${CMAKE_COMMAND} "-DFILES=${assets}" -DOUTPUT=assets.c -DTABLE=ASSETS
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${assets}
  COMMENT "Embedding the sprites"
  VERBATIM)
target_sources(rs_draw PRIVATE assets.c)

# The Sprite enum follows the files, so that a new sprite is only its file.
list(TRANSFORM assets REPLACE "^.*/(.*)\\.svg$" "    SPRITE_\\1,\n" OUTPUT_VARIABLE names)
string(JOIN "" names ${names})
string(TOUPPER "${names}" names)
file(CONFIGURE OUTPUT generated/client/app/draw/sprite_names.h
     CONTENT "#pragma once\n\ntypedef enum Sprite {\n${names}    SPRITE_COUNT\n} Sprite;\n")
target_include_directories(rs_draw PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/generated)
