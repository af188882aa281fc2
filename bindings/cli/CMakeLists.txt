if(NOT TEPHRA_LUA)
  message(STATUS "The tephra command needs TEPHRA_LUA, and is left out")
  return()
endif()

pkg_check_modules(glfw REQUIRED IMPORTED_TARGET GLOBAL glfw3)
pkg_check_modules(enet REQUIRED IMPORTED_TARGET GLOBAL libenet)

# tephra_embed() makes a table of one of the library's private types, which the command may not see.
# This declares hexadecimal bytes as an array, with a zero byte after them, at the end of `list`.
function(declare_text list name hex)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
  set(${list} "${${list}}static const char ${name}[] = {${bytes}0};\n" PARENT_SCOPE)
endfunction()

function(read_source variable file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${file})
  file(READ ${PROJECT_SOURCE_DIR}/${file} hex HEX)
  set(${variable} ${hex} PARENT_SCOPE)
endfunction()

function(declare_shaders header folder)
  set(declarations "")
  read_source(slots shaders/slots.glsl)
  string(HEX "#include \"slots.glsl\"" directive) # which OpenGL lacks
  foreach(file IN LISTS ARGN)
    read_source(hex ${folder}/${file})
    string(REPLACE ${directive} ${slots} hex ${hex})
    string(MAKE_C_IDENTIFIER ${file} name)
    declare_text(declarations ${name} ${hex})
  endforeach()
  file(CONFIGURE OUTPUT ${header} CONTENT "${declarations}")
endfunction()

# What `tephra new` writes. The annotations need the aliases that they share with the game side.
function(declare_template header)
  set(declarations "")
  read_source(script content/template/init.lua)
  declare_text(declarations template_script ${script})
  read_source(settings content/template/luarc.json)
  declare_text(declarations template_settings ${settings})
  read_source(annotations scripts/tephra/init.lua)
  read_source(unused scripts/tephra/common/forms.lua)
  file(STRINGS ${PROJECT_SOURCE_DIR}/scripts/tephra/common/forms.lua aliases REGEX "^---@alias ")
  list(JOIN aliases "\n" aliases)
  string(HEX "\n${aliases}\n" aliases)
  declare_text(declarations template_annotations ${annotations}${aliases})
  file(CONFIGURE OUTPUT ${header} CONTENT "${declarations}")
endfunction()

# tephra.player, and the declarations that it gives the FFI.
function(declare_player header)
  set(declarations "")
  set(rows "")
  set(scripts ${PROJECT_SOURCE_DIR}/scripts)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${scripts} ${scripts}/tephra/player.lua
    ${scripts}/tephra/player/*.lua)
  foreach(file IN LISTS files)
    read_source(hex scripts/${file})
    string(MAKE_C_IDENTIFIER ${file} name)
    declare_text(declarations ${name} ${hex})
    string(REGEX REPLACE "\\.lua$" "" module ${file})
    string(REPLACE "/" "." module ${module})
    string(APPEND rows "{\"${module}\", ${name}},\n")
  endforeach()
  read_source(input bindings/cli/graphics/input.h)
  read_source(calls bindings/cli/studio/calls.h)
  string(HEX "return [==[" before)
  string(HEX "]==]" after)
  declare_text(declarations headers ${before}${input}${calls}${after})
  file(CONFIGURE OUTPUT ${header} CONTENT "${declarations}
static const tephra_run_module player_modules[] = {\n${rows}{\"tephra.player.headers\", headers}};\n")
endfunction()

declare_template(template_files.h)
declare_player(player_modules.h)
set(shaders canvas.vert canvas_fill.frag canvas_ground.frag canvas_excess.frag canvas_blur.frag
  canvas_resolve.frag canvas_fog.frag)
declare_shaders(canvas_shaders.h shaders ${shaders})

# The image tests and the benchmarks draw through this too.
add_library(tephra_headless STATIC common/messages.c)
target_include_directories(tephra_headless PUBLIC . ${PROJECT_SOURCE_DIR}/engine/include)
target_link_libraries(tephra_headless PRIVATE tephra_options)

# All of the command but main(), for the test of its swap chain.
file(GLOB_RECURSE portable RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.c)
list(FILTER portable EXCLUDE REGEX "(^|/)(main|messages|headless_.*|.*_posix|.*_windows)\\.c$")
add_library(tephra_commands STATIC ${portable})
# The command holds no whole path: it finds content/ from its own folder, built or installed.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/content ${PROJECT_BINARY_DIR}/content RESULT ignored SYMBOLIC)
file(RELATIVE_PATH content ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/tephra/content)
set_source_files_properties(common/content.c PROPERTIES
  COMPILE_DEFINITIONS TP_INSTALLED_CONTENT="${content}")
target_include_directories(tephra_commands SYSTEM PRIVATE ${STB_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tephra_commands PUBLIC tephra_headless tephra_internal tephra_options PkgConfig::glfw)
target_link_libraries(tephra_commands PRIVATE PkgConfig::enet PkgConfig::libzip PkgConfig::utf8proc)

add_executable(tephra main.c)
set_target_properties(tephra PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>)
target_link_libraries(tephra PRIVATE tephra_commands)

if(WIN32)
  list(TRANSFORM shaders APPEND .dxbc)
  declare_shaders(dxbc_shaders.h shaders/dxbc ${shaders})
  target_sources(tephra_headless PRIVATE graphics/headless_glfw.c)
  target_link_libraries(tephra_headless PRIVATE PkgConfig::glfw)
  target_sources(tephra_commands PRIVATE graphics/painter_windows.c common/system_windows.c)
  target_link_libraries(tephra_commands PUBLIC d3d11 dxguid)
  enable_language(RC)
  target_sources(tephra PRIVATE $<IF:$<BOOL:${MSVC}>,tephra.manifest,tephra.rc>)
else()
  pkg_check_modules(egl REQUIRED IMPORTED_TARGET egl)
  target_sources(tephra_headless PRIVATE graphics/headless_egl.c)
  target_link_libraries(tephra_headless PRIVATE PkgConfig::egl)
  target_sources(tephra_commands PRIVATE common/system_posix.c)
  target_compile_definitions(tephra_commands PRIVATE _XOPEN_SOURCE=700)
endif()
