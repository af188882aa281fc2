# stb is only headers, so the build machine's copy serves a cross-compiler too.
find_path(STB_INCLUDE_DIR stb_image.h PATHS /usr/include PATH_SUFFIXES stb
  NO_CMAKE_FIND_ROOT_PATH REQUIRED)

pkg_check_modules(cjson REQUIRED IMPORTED_TARGET GLOBAL libcjson)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/xml\\.c$")
tephra_add_part(tephra_assets SOURCES ${sources} LIBRARIES PkgConfig::cjson)
target_include_directories(tephra_assets SYSTEM PRIVATE ${STB_INCLUDE_DIR})
if(NOT MSVC)
  # stb_image declares static functions for formats that we leave out.
  set_source_files_properties(image.c PROPERTIES COMPILE_OPTIONS -Wno-unused-function)
endif()

# Only the Lua binding reads settings files.
if(TEPHRA_LUA)
  pkg_check_modules(expat REQUIRED IMPORTED_TARGET GLOBAL expat)
  tephra_add_part(tephra_xml SOURCES xml.c LIBRARIES PkgConfig::expat)
endif()
