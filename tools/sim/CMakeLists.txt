ratsnake_part(sim_tool USES rs_server_room rs_proto_io rs_config rs_bots PkgConfig::CJSON
              PkgConfig::UTF8PROC m)
target_compile_definitions(rs_sim_tool PRIVATE _GNU_SOURCE)
ratsnake_program(ratsnake-sim rs_sim_tool rs_balance rs_netsim)
