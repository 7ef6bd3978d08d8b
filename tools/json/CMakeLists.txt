ratsnake_part(json USES rs_sim PkgConfig::CJSON m)
