if(NOT TEPHRA_LUA)
  message(STATUS "The tephra command needs TEPHRA_LUA, and is left out")
  return()
endif()

pkg_check_modules(egl REQUIRED IMPORTED_TARGET egl)
pkg_check_modules(glfw REQUIRED IMPORTED_TARGET glfw3)

# tephra_embed() makes a table of one of the library's private types, which the command may not see.
set(declarations "")
foreach(file canvas.vert canvas_fill.frag canvas_grid.frag canvas_resolve.frag)
  set(path ${PROJECT_SOURCE_DIR}/shaders/${file})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${hex})
  string(MAKE_C_IDENTIFIER ${file} name)
  string(APPEND declarations "static const char ${name}[] = {${bytes}0};\n")
endforeach()
file(CONFIGURE OUTPUT canvas_shaders.h CONTENT "${declarations}")

# The image tests draw through this too.
add_library(tephra_headless STATIC headless.c messages.c)
target_include_directories(tephra_headless PUBLIC . ${PROJECT_SOURCE_DIR}/engine/include)
target_link_libraries(tephra_headless PRIVATE tephra_options PkgConfig::egl)

add_executable(tephra
  camera.c canvas.c check.c framing.c main.c options.c overlay.c picture.c play.c player.c render.c
  run.c stage.c system.c window.c)
set_target_properties(tephra PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>)
target_compile_definitions(tephra PRIVATE
  _XOPEN_SOURCE=700 TP_STARTER_PATH="${PROJECT_SOURCE_DIR}/content/starter")
target_include_directories(tephra SYSTEM PRIVATE ${STB_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tephra PRIVATE tephra_headless tephra_static tephra_options PkgConfig::glfw)
