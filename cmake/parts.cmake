# How each part of the project is compiled.

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

function(ratsnake_compile_settings target)
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/shared ${PROJECT_BINARY_DIR}/generated)
  target_compile_definitions(${target} PRIVATE RATSNAKE_VERSION="${PROJECT_VERSION}")
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
    $<$<BOOL:${RATSNAKE_WERROR}>:-Werror>)
endfunction()

# ratsnake_part(NAME [FOLDERS subfolder...] [USES target...]): every .c file of this folder and of
# those subfolders, but main.c, as rs_NAME.
function(ratsnake_part name)
  cmake_parse_arguments(PART "" "" "FOLDERS;USES" ${ARGN})
  list(TRANSFORM PART_FOLDERS APPEND /*.c)
  file(GLOB sources CONFIGURE_DEPENDS *.c ${PART_FOLDERS})
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(rs_${name} STATIC ${sources})
  ratsnake_compile_settings(rs_${name})
  target_link_libraries(rs_${name} PUBLIC ${PART_USES})
endfunction()

# ratsnake_program(NAME part...): this folder's main.c.
function(ratsnake_program name)
  add_executable(${name} main.c)
  ratsnake_compile_settings(${name})
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()
