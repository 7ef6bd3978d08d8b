ratsnake_unit_tests(rs_sim m)
target_link_options(sim.memory PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
