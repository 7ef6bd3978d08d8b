# ratsnake_page(TARGET FOLDER): a library with every file of FOLDER, which need not exist, as the
# table that server/host/web/page_files.h declares. Run as a script, this file writes that table.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(ratsnake_page target folder)
    file(GLOB files CONFIGURE_DEPENDS LIST_DIRECTORIES false ${folder}/*)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}.c)
    add_custom_command(OUTPUT ${source}
      COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DOUTPUT=${source} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_FILE} ${files}
      COMMENT "Embedding the page"
      VERBATIM)
    add_library(${target} OBJECT ${source})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    set_target_properties(${target} PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
  endfunction()
  return()
endif()

# The assembler reads the files itself, since a compiler takes seconds over megabytes of numbers.
function(embed symbol path)
  set(code "${code}extern const unsigned char ${symbol}[];
__asm__(\".pushsection .rodata; ${symbol}: .incbin \\\"${path}\\\"; .byte 0; .popsection\");\n" PARENT_SCOPE)
endfunction()

set(code "")
set(rows "")
set(hashes "")
foreach(file ${FILES})
  get_filename_component(name ${file} NAME)
  string(MAKE_C_IDENTIFIER "page_${name}" symbol)
  set(gzipped ${OUTPUT}.${name}.gz)
  execute_process(COMMAND gzip -9 -n INPUT_FILE ${file} OUTPUT_FILE ${gzipped} COMMAND_ERROR_IS_FATAL ANY)
  embed(${symbol} ${file})
  embed(${symbol}_gzipped ${gzipped})
  file(SIZE ${file} size)
  file(SIZE ${gzipped} gzipped_size)
  file(SHA256 ${file} hash)
  string(APPEND rows "    {\"${name}\", ${symbol}, ${symbol}_gzipped, ${size}, ${gzipped_size}, \"${size}\"},\n")
  string(APPEND hashes "${name} ${hash}\n")
endforeach()
string(SHA256 build "${hashes}")
string(SUBSTRING ${build} 0 16 build)

file(WRITE ${OUTPUT} "#include \"server/host/web/page_files.h\"\n\n${code}\n"
                     "const PageFile PAGE_FILES[] = {\n${rows}    {0}};\n"
                     "const char PAGE_BUILD[] = \"${build}\";\n")
