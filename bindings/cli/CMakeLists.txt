if(NOT TEPHRA_LUA)
  message(STATUS "The tephra command needs TEPHRA_LUA, and is left out")
  return()
endif()

pkg_check_modules(glfw REQUIRED IMPORTED_TARGET GLOBAL glfw3)

# tephra_embed() makes a table of one of the library's private types, which the command may not see.
# This makes an array for each file, with a zero byte after it.
function(declare_shaders header folder)
  set(declarations "")
  foreach(file IN LISTS ARGN)
    set(path ${PROJECT_SOURCE_DIR}/${folder}/${file})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} hex HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes ${hex})
    string(MAKE_C_IDENTIFIER ${file} name)
    string(APPEND declarations "static const char ${name}[] = {${bytes}0};\n")
  endforeach()
  file(CONFIGURE OUTPUT ${header} CONTENT "${declarations}")
endfunction()

set(shaders canvas.vert canvas_fill.frag canvas_grid.frag canvas_resolve.frag)
declare_shaders(canvas_shaders.h shaders ${shaders})

# The image tests and the benchmarks draw through this too.
add_library(tephra_headless STATIC messages.c)
target_include_directories(tephra_headless PUBLIC . ${PROJECT_SOURCE_DIR}/engine/include)
target_link_libraries(tephra_headless PRIVATE tephra_options)

# All of the command but main(), for the test of its swap chain.
add_library(tephra_commands STATIC
  camera.c canvas.c check.c framing.c import.c options.c overlay.c painter_gl.c picture.c play.c player.c
  render.c run.c stage.c window.c)
# A program that is built for another system must not look in this one's folders.
if(NOT CMAKE_CROSSCOMPILING)
  set(source_folder ${PROJECT_SOURCE_DIR}/)
endif()
target_compile_definitions(tephra_commands PRIVATE TP_STARTER_PATH="${source_folder}content/starter")
target_include_directories(tephra_commands SYSTEM PRIVATE ${STB_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tephra_commands PUBLIC tephra_headless tephra_static tephra_options PkgConfig::glfw)

add_executable(tephra main.c)
set_target_properties(tephra PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>)
target_link_libraries(tephra PRIVATE tephra_commands)

if(WIN32)
  list(TRANSFORM shaders APPEND .dxbc)
  declare_shaders(dxbc_shaders.h shaders/dxbc ${shaders})
  target_sources(tephra_headless PRIVATE headless_glfw.c)
  target_link_libraries(tephra_headless PRIVATE PkgConfig::glfw)
  target_sources(tephra_commands PRIVATE painter_windows.c system_windows.c)
  target_link_libraries(tephra_commands PUBLIC d3d11 dxguid)
  enable_language(RC)
  target_sources(tephra PRIVATE $<IF:$<BOOL:${MSVC}>,tephra.manifest,tephra.rc>)
else()
  pkg_check_modules(egl REQUIRED IMPORTED_TARGET egl)
  target_sources(tephra_headless PRIVATE headless_egl.c)
  target_link_libraries(tephra_headless PRIVATE PkgConfig::egl)
  target_sources(tephra_commands PRIVATE system_posix.c)
  target_compile_definitions(tephra_commands PRIVATE _XOPEN_SOURCE=700)
endif()
