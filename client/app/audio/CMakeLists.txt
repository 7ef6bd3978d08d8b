ratsnake_part(audio USES rs_base m PkgConfig::SDL2 PkgConfig::SDL2_MIXER)
