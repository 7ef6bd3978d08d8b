ratsnake_part(audio USES rs_sim m PkgConfig::SDL2 PkgConfig::SDL2_MIXER)
