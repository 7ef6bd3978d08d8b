ratsnake_part(base)
