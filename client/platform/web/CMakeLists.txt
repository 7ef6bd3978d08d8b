# The whole build under Emscripten, which scripts/build-web starts: the game's own parts, this
# platform, and the target `page`.
add_compile_options(-Os)
include(libraries.cmake)

foreach(part shared/base shared/sim shared/bot shared/os shared/config proto proto/io
        shared/scenario server/room server/session server/core client/core client/link
        client/app/draw client/app/audio client/app)
  add_subdirectory(${PROJECT_SOURCE_DIR}/${part} ${PROJECT_BINARY_DIR}/${part})
endforeach()

# The other files of these parts need sockets, threads or processes.
function(keep_only target pattern)
  get_target_property(files ${target} SOURCES)
  list(FILTER files INCLUDE REGEX "/(${pattern})\\.c$")
  set_target_properties(${target} PROPERTIES SOURCES "${files}")
endfunction()
keep_only(rs_os "clock|file")
keep_only(rs_proto_io "address")
keep_only(rs_client_link "uplink|memory_uplink|seat_finder|site_probe|hub_messages")

ratsnake_part(platform USES rs_client_link rs_config PkgConfig::SDL2 PkgConfig::SODIUM)
target_compile_definitions(rs_platform PRIVATE _GNU_SOURCE)
target_link_libraries(rs_client_link PUBLIC rs_platform) # for fetch.h
target_link_libraries(rs_draw PUBLIC rs_platform)
target_link_libraries(rs_app PUBLIC rs_platform)

ratsnake_program(ratsnake rs_app)
# From an archive, heap.c would not replace what the C library has.
get_target_property(platform_files rs_platform SOURCES)
list(FILTER platform_files EXCLUDE REGEX "/heap\\.c$")
set_target_properties(rs_platform PROPERTIES SOURCES "${platform_files}")
target_sources(ratsnake PRIVATE heap.c)
# Or the compiler may turn the body of calloc into a call of calloc.
set_source_files_properties(heap.c PROPERTIES COMPILE_OPTIONS -fno-builtin)
target_compile_definitions(ratsnake PRIVATE _GNU_SOURCE)
set(imports ${CMAKE_CURRENT_SOURCE_DIR}/imports.js)
set_target_properties(ratsnake PROPERTIES LINK_DEPENDS ${imports})
string(JOIN , exports _web_start _web_frame _web_can_go_back _web_go_back _web_save _web_leave
  _web_describe _malloc _free)
target_link_options(ratsnake PRIVATE ${RATSNAKE_WEB_LINK_LEVEL} --js-library=${imports}
  -sUSE_SDL=0 -sALLOW_MEMORY_GROWTH -sENVIRONMENT=web -sTOTAL_STACK=1MB -sFILESYSTEM=0
  -sMODULARIZE -sEXPORT_ES6 -sDYNAMIC_EXECUTION=0 -sASSERTIONS=0 --no-entry
  -sEXPORTED_FUNCTIONS=${exports}
  -sEXPORTED_RUNTIME_METHODS=UTF8ToString
  -sDEFAULT_LIBRARY_FUNCS_TO_INCLUDE=browser_helpers)

set(page ${RATSNAKE_WEB_FOLDER}/page)
set(icon ${PROJECT_SOURCE_DIR}/client/app/assets/icon.svg)
set(font /usr/share/fonts/truetype/quicksand/Quicksand)
file(GLOB licences ${sources}/*/debian/copyright /usr/share/doc/fonts-quicksand/copyright)
file(GLOB page_files CONFIGURE_DEPENDS page/*)
list(FILTER page_files EXCLUDE REGEX "\\.d\\.ts$")
# The folder is made afresh and then moved into place, so a server never takes half of a page.
add_custom_command(
  OUTPUT ${page}/index.html
  COMMAND ${CMAKE_COMMAND} -E rm -rf staging
  COMMAND ${CMAKE_COMMAND} -E make_directory staging
  COMMAND ${CMAKE_COMMAND} -E copy ${page_files} ${icon} $<TARGET_FILE:ratsnake>
          $<TARGET_FILE_DIR:ratsnake>/ratsnake.wasm ${font}-Medium.ttf ${font}-Bold.ttf staging
  COMMAND ${CMAKE_COMMAND} -E cat ${licences} > staging/licences.txt
  COMMAND ${RSVG_CONVERT} --width=512 --output=staging/icon.png ${icon}
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${page}
  COMMAND ${CMAKE_COMMAND} -E rename staging ${page}
  DEPENDS ratsnake ${page_files} ${icon}
  COMMENT "Putting the page together"
  VERBATIM)
add_custom_target(page DEPENDS ${page}/index.html)
