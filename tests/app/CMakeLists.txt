if(TARGET rs_app)
  add_compile_definitions(_GNU_SOURCE)
  ratsnake_unit_tests(rs_app rs_server_link)
  # Stand-ins, so that no test asks a real name server or broadcasts.
  target_link_options(app.joining PRIVATE
    LINKER:--wrap=invite_resolve LINKER:--wrap=query_search_lan)
  target_link_options(app.menus PRIVATE
    LINKER:--wrap=platform_offers LINKER:--wrap=hosting_start LINKER:--wrap=hosting_invite)
endif()
