# A part of its own, so that the game links neither OpenSSL nor usrsctp.
ratsnake_part(webrtc USES rs_proto_io PkgConfig::OPENSSL PkgConfig::USRSCTP)
target_compile_definitions(rs_webrtc PRIVATE _GNU_SOURCE)
