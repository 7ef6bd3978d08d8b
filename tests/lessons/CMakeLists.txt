if(TARGET rs_app)
  ratsnake_unit_tests(rs_app)
endif()

add_executable(solve-lesson solver/main.c pupil.c)
ratsnake_compile_settings(solve-lesson)
target_link_libraries(solve-lesson PRIVATE rs_sim_tool)

file(GLOB lessons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/client/app/lessons/*.ini)
foreach(lesson ${lessons})
  get_filename_component(name ${lesson} NAME_WE)
  add_test(NAME lesson.${name} COMMAND ratsnake-sim run ${lesson})
  set_tests_properties(lesson.${name} PROPERTIES TIMEOUT 300 PASS_REGULAR_EXPRESSION "medal: gold")
endforeach()
