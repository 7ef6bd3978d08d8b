ratsnake_part(sim USES rs_base)
