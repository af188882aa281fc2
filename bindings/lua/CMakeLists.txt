pkg_check_modules(luajit REQUIRED IMPORTED_TARGET GLOBAL luajit)
pkg_check_modules(cjson REQUIRED IMPORTED_TARGET GLOBAL libcjson)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET GLOBAL libzip)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)

add_subdirectory(luajit)

set(scripts ${PROJECT_SOURCE_DIR}/scripts/tephra)
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${scripts}/fx/*.lua ${scripts}/common/*.lua)
tephra_embed(${CMAKE_CURRENT_BINARY_DIR}/scripts.c tp_script_files
  ROOT ${PROJECT_SOURCE_DIR} FILES ${files} bindings/lua/frame.h)

file(GLOB sources CONFIGURE_DEPENDS *.c)
tephra_add_part(tephra_lua SOURCES ${sources} scripts.c
  LIBRARIES PkgConfig::cjson PkgConfig::libzip PkgConfig::utf8proc)
target_link_libraries(tephra_lua PRIVATE tephra_luajit_headers)
