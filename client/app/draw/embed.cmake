# Writes FILES into the C source OUTPUT, as an array of Asset named TABLE, with an empty last row.

set(arrays "")
set(rows "")
foreach(file ${FILES})
  get_filename_component(name ${file} NAME_WE)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND arrays "static const unsigned char file_${name}[] = {${bytes}};\n")
  string(APPEND rows "    {file_${name}, sizeof file_${name}},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"client/app/draw/assets.h\"\n\n${arrays}\n"
                     "const Asset ${TABLE}[] = {\n${rows}    {0},\n};\n")
