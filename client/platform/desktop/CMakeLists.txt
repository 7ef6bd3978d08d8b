# What the headers of client/platform promise, on a desktop, and the program itself.
ratsnake_part(platform USES rs_client_link rs_config rs_os PkgConfig::PANGO PkgConfig::SDL2
              PkgConfig::SDL2_IMAGE PkgConfig::QRENCODE)
target_compile_definitions(rs_platform PRIVATE _GNU_SOURCE)
target_link_libraries(rs_draw PUBLIC rs_platform)
target_link_libraries(rs_app PUBLIC rs_platform)

ratsnake_program(ratsnake rs_app)
