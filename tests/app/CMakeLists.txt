if(TARGET rs_app)
  add_compile_definitions(_GNU_SOURCE)
  ratsnake_unit_tests(rs_app rs_server_link)
  # Stand-ins, so that no test asks a real name server or broadcasts.
  target_link_options(app.joining PRIVATE
    LINKER:--wrap=invite_resolve LINKER:--wrap=query_search_lan)
  target_link_options(app.menus PRIVATE
    LINKER:--wrap=platform_offers LINKER:--wrap=hosting_start LINKER:--wrap=hosting_invite)
  foreach(test app.community app.hub_list app.layout)
    target_link_options(${test} PRIVATE LINKER:--wrap=http_client_send,--wrap=query_ask)
  endforeach()
  target_link_options(app.hub_list PRIVATE
    LINKER:--wrap=platform_home,--wrap=platform_home_hub,--wrap=platform_open_page)
  target_link_options(app.community PRIVATE
    LINKER:--wrap=SDL_RenderGeometry,--wrap=SDL_RenderPresent)
  target_link_options(app.lessons PRIVATE LINKER:--wrap=audio_play_menu)
  target_link_options(app.hosting PRIVATE LINKER:--wrap=SDL_GetBasePath)
  target_compile_definitions(app.hosting PRIVATE
    SERVER_PROGRAM="$<TARGET_FILE:server_with_test_page>")
  add_dependencies(app.hosting server_with_test_page)
  target_link_options(app.layout PRIVATE
    LINKER:--wrap=draw_text,--wrap=draw_textf,--wrap=draw_paragraph,--wrap=draw_panel
    LINKER:--wrap=canvas_push_clip,--wrap=canvas_pop_clip,--wrap=fonts_measure,--wrap=draw_logo
    LINKER:--wrap=SDL_RenderGeometry,--wrap=SDL_RenderPresent,--wrap=SDL_RenderClear
    LINKER:--wrap=platform_insets,--wrap=platform_home,--wrap=platform_edit_text
    LINKER:--wrap=storage_is_hidden,--wrap=storage_export_player,--wrap=storage_import_player
    LINKER:--wrap=hosting_start,--wrap=hosting_invite,--wrap=hosting_page,--wrap=play_advance)
  target_compile_definitions(app.layout PRIVATE
    SCREEN_SOURCES="${PROJECT_SOURCE_DIR}/client/app/screens/*.c")
endif()
