# How the library is installed: under any prefix, and as Debian lays it out.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(ratsnake-config-version.cmake COMPATIBILITY SameMajorVersion)

# The caller sets the pc_ variables of ratsnake.pc.in. Further arguments go to each install().
function(ratsnake_install_library component libdir includedir)
  set(options COMPONENT ${component} ${ARGN})
  set(built ${CMAKE_CURRENT_BINARY_DIR})
  configure_file(ratsnake.pc.in ${component}/ratsnake.pc @ONLY)
  install(TARGETS libratsnake libratsnake_static EXPORT ratsnake-${component}
    LIBRARY DESTINATION ${libdir} ${options}
    ARCHIVE DESTINATION ${libdir} ${options}
    INCLUDES DESTINATION ${includedir})
  install(EXPORT ratsnake-${component} NAMESPACE ratsnake:: FILE ratsnake-config.cmake
    DESTINATION ${libdir}/cmake/ratsnake ${options})
  install(FILES ${built}/ratsnake-config-version.cmake
    DESTINATION ${libdir}/cmake/ratsnake ${options})
  install(FILES ${built}/${component}/ratsnake.pc DESTINATION ${libdir}/pkgconfig ${options})
  install(FILES include/ratsnake.h DESTINATION ${includedir} ${options})
endfunction()

# The package files find the library from where they lie, so an installed tree can be moved.
file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(pc_libdir "\${pcfiledir}/..")
set(pc_includedir "\${libdir}/${headers_from_libraries}")
set(pc_link_flags "-Wl,-rpath,\${libdir} -lratsnake")
ratsnake_install_library(library ${CMAKE_INSTALL_LIBDIR} ${CMAKE_INSTALL_INCLUDEDIR})

# Only for scripts/package-library. The loader searches this folder, so programs need no run path.
if(PROJECT_IS_TOP_LEVEL)
  set(pc_libdir /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
  set(pc_includedir /usr/include)
  set(pc_link_flags -lratsnake)
  ratsnake_install_library(debian lib/${CMAKE_LIBRARY_ARCHITECTURE} include EXCLUDE_FROM_ALL)
endif()
