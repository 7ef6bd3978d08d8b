# Outside libraries, all from the distribution. Each becomes the target PkgConfig::NAME.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

include(${CMAKE_CURRENT_LIST_DIR}/require.cmake)

ratsnake_require(CJSON libcjson)
ratsnake_require(CURL libcurl>=7.87)
ratsnake_require(DEFLATE libdeflate)
ratsnake_require(ENET libenet)
ratsnake_require(PROTOBUF_C libprotobuf-c)
ratsnake_require(SODIUM libsodium)
ratsnake_require(UTF8PROC libutf8proc)
ratsnake_require(XXHASH libxxhash)
ratsnake_require(ZSTD libzstd)

if(RATSNAKE_SERVER)
  ratsnake_require(CRYPTO libcrypto)
  ratsnake_require(MICROHTTPD libmicrohttpd>=0.9.74)
  ratsnake_require(OPENSSL openssl>=3)
  ratsnake_require(SQLITE sqlite3)
  ratsnake_require(USRSCTP usrsctp)
  ratsnake_require(UV libuv)
  find_library(WSLAY wslay REQUIRED) # it has no file for pkg-config
endif()

if(RATSNAKE_CLIENT)
  ratsnake_require(PANGO pangocairo>=1.44)
  ratsnake_require(QRENCODE libqrencode)
  ratsnake_require(SDL2 sdl2>=2.26)
  ratsnake_require(SDL2_IMAGE SDL2_image>=2.6)
  ratsnake_require(SDL2_MIXER SDL2_mixer)
endif()

if(RATSNAKE_TESTS)
  ratsnake_require(CMOCKA cmocka)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
endif()
