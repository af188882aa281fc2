# tephra_embed(output.c symbol ROOT folder FILES relative/path...)
# Generates `const tp_embedded_file symbol[]` (see engine/base/embedded.h) from the files.
# This file is also the script that does the generating.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(tephra_embed output symbol)
    cmake_parse_arguments(PARSE_ARGV 2 embed "" "ROOT" "FILES")
    list(TRANSFORM embed_FILES PREPEND ${embed_ROOT}/ OUTPUT_VARIABLE paths)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DSYMBOL=${symbol} -DROOT=${embed_ROOT}
              "-DFILES=${embed_FILES}" -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${paths} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      COMMENT "Embedding ${symbol}"
      VERBATIM)
  endfunction()
  return()
endif()

set(arrays "")
set(rows "")
set(index 0)
foreach(name IN LISTS FILES)
  file(READ ${ROOT}/${name} hex HEX)
  string(REGEX REPLACE "(................................)" "\\1\n" hex "${hex}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${hex}")
  string(APPEND arrays "static const unsigned char file_${index}[] = {\n${bytes}0};\n")
  string(APPEND rows "    {\"${name}\", (const char *)file_${index}, sizeof file_${index} - 1},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${OUTPUT} "#include \"base/embedded.h\"\n${arrays}"
  "const tp_embedded_file ${SYMBOL}[] = {\n${rows}    {0, 0, 0},\n};\n")
