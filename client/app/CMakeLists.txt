# It leaves the headers of client/platform for a platform's folder to supply.
ratsnake_part(app FOLDERS input play screens store ui
              USES rs_audio rs_draw rs_client_core rs_client_link rs_config PkgConfig::SDL2
              PkgConfig::SODIUM PkgConfig::XXHASH m)
target_compile_definitions(rs_app PRIVATE _GNU_SOURCE)
