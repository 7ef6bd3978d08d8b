find_program(PROTOC protoc REQUIRED)
find_program(PROTOC_GEN_C protoc-gen-c REQUIRED)

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
set(messages ${generated}/proto/control/control.pb-c.c ${generated}/proto/replay/replay.pb-c.c)
add_custom_command(
  OUTPUT ${messages} ${generated}/proto/control/control.pb-c.h ${generated}/proto/replay/replay.pb-c.h
  COMMAND ${PROTOC} --plugin=${PROTOC_GEN_C} --proto_path=${PROJECT_SOURCE_DIR} --c_out=${generated}
          proto/control/control.proto proto/replay/replay.proto
  DEPENDS control/control.proto replay/replay.proto)

# A target of its own, since generated code is not held to the project's warnings.
add_library(rs_messages STATIC ${messages})
target_include_directories(rs_messages PRIVATE ${generated})
target_link_libraries(rs_messages PUBLIC PkgConfig::PROTOBUF_C)

ratsnake_part(proto FOLDERS control link replay snapshot USES
  rs_messages rs_sim rs_base PkgConfig::SODIUM PkgConfig::UTF8PROC PkgConfig::XXHASH PkgConfig::ZSTD)
