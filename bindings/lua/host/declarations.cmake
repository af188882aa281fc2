# cmake -DINCLUDE=engine/include -DOUTPUT=file.c -P declarations.cmake
# Writes tephra_ffi_declarations() from tephra.h and the headers that it includes. The compiler
# checks the table of functions against the headers, and the linker finds any that is missing.

# Appends a header to the global property `text`, once, after the headers that it includes.
function(read_header name)
  get_property(seen GLOBAL PROPERTY seen_${name})
  if(seen)
    return()
  endif()
  set_property(GLOBAL PROPERTY seen_${name} TRUE)
  file(READ ${INCLUDE}/tephra/${name}.h source)
  string(REGEX REPLACE "//[^\n]*" "" source "${source}")
  string(REGEX MATCHALL "#include <tephra/[a-z0-9_]+" includes "${source}")
  foreach(line IN LISTS includes)
    string(REPLACE "#include <tephra/" "" included ${line})
    read_header(${included})
  endforeach()
  set_property(GLOBAL APPEND_STRING PROPERTY text "${source}")
endfunction()

read_header(tephra)
get_property(text GLOBAL PROPERTY text)

# The FFI has no preprocessor.
string(REGEX REPLACE "\\\\\r?\n" "" text "${text}")
string(REGEX REPLACE "#[^\n]*" "" text "${text}")
string(REGEX REPLACE "TEPHRA_DEFINE_DEFAULT\\([a-z0-9_]+\\)" "" text "${text}")
string(REGEX REPLACE "[ \t\r\n]+" " " text "${text}")

# LuaJIT boxes a value of an enum type, which would make garbage of every result.
string(REGEX REPLACE "typedef enum [a-z0-9_]+ ({[^}]*}) ([a-z0-9_]+);" "enum \\1; typedef int \\2;"
  text "${text}")

set(prototype "TEPHRA_API ([^(;]*[ *])(tephra_[a-z0-9_]+)(\\([^;]*\\))")
string(REGEX MATCHALL "${prototype}" prototypes "${text}")
string(REGEX REPLACE "${prototype};" "" text "${text}")
set(members "    void (*log)(void *user, tephra_log_level level, const char *message);\n")
set(values "    tp_host_log,\n")
foreach(line IN LISTS prototypes)
  string(REGEX MATCH "${prototype}" line "${line}")
  string(APPEND members "    ${CMAKE_MATCH_1}(*${CMAKE_MATCH_2})${CMAKE_MATCH_3};\n")
  string(APPEND values "    ${CMAKE_MATCH_2},\n")
endforeach()
set(table "struct tephra_functions\n{\n${members}};\n")

# As bytes, because C promises string literals of only 4095 characters.
string(HEX "${text}\n${table}" hex)
string(REGEX REPLACE "(................................)" "\\1\n" hex "${hex}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${hex}")

file(WRITE ${OUTPUT} "#include \"log.h\"

#include <tephra/tephra.h>

${table}
static const struct tephra_functions table = {\n${values}};

static const char text[] = {\n${bytes}0};

const char *tephra_ffi_declarations(const void **functions)
{
    if (functions)
        *functions = &table;
    return text;
}
")
