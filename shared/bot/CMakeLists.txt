ratsnake_part(bot USES rs_sim)
