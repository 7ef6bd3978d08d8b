ratsnake_part(scenario USES rs_proto rs_config rs_bot rs_sim PkgConfig::UTF8PROC)
