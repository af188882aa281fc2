set(scripts ${PROJECT_SOURCE_DIR}/scripts)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${scripts}
  ${scripts}/tephra/host.lua ${scripts}/tephra/host/*.lua ${scripts}/tephra/common/*.lua)
tephra_embed(${CMAKE_CURRENT_BINARY_DIR}/modules.c tp_host_modules ROOT ${scripts} FILES ${modules})

set(include ${PROJECT_SOURCE_DIR}/engine/include)
file(GLOB headers CONFIGURE_DEPENDS ${include}/tephra/*.h)
add_custom_command(
  OUTPUT declarations.c
  COMMAND ${CMAKE_COMMAND} -DINCLUDE=${include} -DOUTPUT=declarations.c
          -P ${CMAKE_CURRENT_SOURCE_DIR}/declarations.cmake
  DEPENDS ${headers} declarations.cmake
  COMMENT "Generating the FFI declarations"
  VERBATIM)

tephra_add_part(tephra_host SOURCES log.c runner.c declarations.c modules.c)
target_link_libraries(tephra_host PRIVATE tephra_luajit_headers)
target_include_directories(tephra_host PRIVATE . ..)
