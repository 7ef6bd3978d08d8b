ratsnake_part(hub USES rs_server_host)
ratsnake_program(ratsnake-hub rs_hub rs_page)
