# The outside libraries, compiled from the sources that scripts/build-web fetches. They take the
# names that cmake/dependencies.cmake gives, so that the parts need not know the difference.

set(sources ${RATSNAKE_WEB_FOLDER}/sources)

# web_library(NAME folder FILES glob... [INCLUDES folder...] [OPTIONS flag...] [USES target...])
function(web_library name folder)
  cmake_parse_arguments(LIBRARY "" "" "FILES;INCLUDES;OPTIONS;USES" ${ARGN})
  list(TRANSFORM LIBRARY_FILES PREPEND ${sources}/${folder}/)
  list(TRANSFORM LIBRARY_INCLUDES PREPEND ${sources}/${folder}/)
  file(GLOB files ${LIBRARY_FILES})
  add_library(web_${name} STATIC ${files})
  target_include_directories(web_${name} SYSTEM PUBLIC ${LIBRARY_INCLUDES})
  target_compile_options(web_${name} PRIVATE -w ${LIBRARY_OPTIONS})
  target_link_libraries(web_${name} PUBLIC ${LIBRARY_USES})
  set_target_properties(web_${name} PROPERTIES C_EXTENSIONS ON)
  add_library(PkgConfig::${name} ALIAS web_${name})
endfunction()

set(sdl_folders . atomic audio audio/disk audio/dummy audio/emscripten cpuinfo events file haptic
    joystick joystick/emscripten loadso/dlopen render render/opengles2 sensor sensor/dummy stdlib
    thread thread/generic timer timer/unix video video/emscripten)
list(TRANSFORM sdl_folders REPLACE ".+" "src/\\0/*.c")
# Software drawing, YUV and the special cases of blitting would only add to the download.
web_library(SDL2 libsdl2 FILES ${sdl_folders} INCLUDES include OPTIONS -DSDL_LEAN_AND_MEAN=1)
web_library(SDL2_IMAGE libsdl2-image FILES IMG_svg.c INCLUDES . OPTIONS -DLOAD_SVG USES web_SDL2)
web_library(SDL2_MIXER libsdl2-mixer FILES src/*.c src/codecs/load_aiff.c src/codecs/load_voc.c
            INCLUDES include src src/codecs USES web_SDL2)

web_library(SODIUM libsodium/src/libsodium
  FILES sodium/*.c randombytes/*.c crypto_aead/chacha20poly1305/*/*.c crypto_generichash/*.c
        crypto_generichash/blake2b/*.c crypto_generichash/blake2b/ref/*-ref.c
        crypto_generichash/blake2b/ref/generichash_blake2b.c crypto_kdf/*.c crypto_kdf/blake2b/*.c
        crypto_kx/*.c crypto_onetimeauth/poly1305/*.c crypto_onetimeauth/poly1305/donna/*.c
        crypto_scalarmult/*.c crypto_scalarmult/curve25519/*.c
        crypto_scalarmult/curve25519/ref10/*.c crypto_core/ed25519/ref10/*.c
        crypto_stream/chacha20/*.c crypto_stream/chacha20/ref/*.c crypto_verify/*/*.c
        # sodium_init names these two, though nothing uses them.
        crypto_pwhash/argon2/argon2-core.c crypto_pwhash/argon2/argon2-fill-block-ref.c
        crypto_stream/salsa20/*.c crypto_stream/salsa20/ref/*.c crypto_core/salsa/ref/*.c
  INCLUDES include include/sodium OPTIONS -DCONFIGURED=1 -DNATIVE_LITTLE_ENDIAN)
# Its configure script would write this header. The sources come with one for builds without it.
configure_file(${sources}/libsodium/builds/msvc/version.h sodium/sodium/version.h COPYONLY)
target_include_directories(web_SODIUM SYSTEM PUBLIC
  ${CMAKE_CURRENT_BINARY_DIR}/sodium ${CMAKE_CURRENT_BINARY_DIR}/sodium/sodium)

web_library(ZSTD libzstd/lib FILES common/*.c compress/*.c decompress/*.c INCLUDES .
            OPTIONS -DZSTD_DISABLE_ASM -DZSTD_NO_INLINE -DZSTD_STRIP_ERROR_STRINGS -DZSTD_TRACE=0
                    -DHUF_FORCE_DECOMPRESS_X1 -DZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT)
web_library(CJSON cjson FILES cJSON.c INCLUDES .)
web_library(PROTOBUF_C protobuf-c FILES protobuf-c/protobuf-c.c INCLUDES .)
web_library(UTF8PROC utf8proc FILES utf8proc.c INCLUDES .)
web_library(XXHASH xxhash FILES xxhash.c INCLUDES .)

# A page has none of these.
add_library(rs_http_client INTERFACE)
add_library(PkgConfig::DEFLATE INTERFACE IMPORTED)
add_library(PkgConfig::ENET INTERFACE IMPORTED)
add_library(Threads::Threads INTERFACE IMPORTED)

find_program(RSVG_CONVERT rsvg-convert REQUIRED)
