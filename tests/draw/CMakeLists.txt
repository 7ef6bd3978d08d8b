ratsnake_unit_tests(rs_draw)

add_executable(draw-bench bench/main.c)
ratsnake_test_settings(draw-bench draw_support)
target_compile_definitions(draw-bench PRIVATE _POSIX_C_SOURCE=200809L)
