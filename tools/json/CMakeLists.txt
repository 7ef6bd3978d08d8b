ratsnake_part(json USES rs_sim PkgConfig::CJSON PkgConfig::UTF8PROC m)
