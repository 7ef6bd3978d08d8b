# ratsnake_require(NAME module[>=version]): the target PkgConfig::NAME, or an error that says which
# library is missing or too old.
function(ratsnake_require name requirement)
  pkg_check_modules(${name} QUIET IMPORTED_TARGET ${requirement})
  if(${name}_FOUND)
    return()
  endif()
  string(REGEX MATCH "^([^>]*)(>=(.*))?$" unused "${requirement}")
  set(module "${CMAKE_MATCH_1}")
  set(needed "${CMAKE_MATCH_3}")
  execute_process(COMMAND ${PKG_CONFIG_EXECUTABLE} --modversion ${module}
                  OUTPUT_VARIABLE found OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(found AND found VERSION_LESS needed)
    message(FATAL_ERROR "The library ${module} is too old: found ${found}, need ${needed} or later. "
                        "README.md names the oldest systems that work.")
  endif()
  message(FATAL_ERROR "The library ${requirement}, or one that it needs, was not found. "
                      "scripts/packages/ lists what to install, by Debian's names.")
endfunction()
