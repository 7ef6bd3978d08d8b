ratsnake_part(bots USES rs_json rs_scenario rs_client_core rs_config m)
target_compile_definitions(rs_bots PRIVATE _GNU_SOURCE)
