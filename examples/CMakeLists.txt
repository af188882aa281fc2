# Small games that embed Tephra. Each is built if what it needs is there. See docs/install.md.
cmake_minimum_required(VERSION 3.21)
project(tephra_examples LANGUAGES C)

if(NOT TARGET tephra::tephra)
  find_package(tephra 0.1 REQUIRED)
endif()
set(EXAMPLES_LINK tephra::tephra CACHE STRING "Or tephra::static, or tephra::shared")

function(example name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${EXAMPLES_LINK} ${ARGN})
endfunction()

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
  example(example_cpp cpp.cpp)
  target_compile_features(example_cpp PRIVATE cxx_std_11)
endif()

if(NOT TEPHRA_LUA) # The rest mount packs.
  return()
endif()

example(example_server server.c)

if(WIN32)
  example(example_d3d11 d3d11.c d3d11 dxguid)
  return()
endif()

find_package(PkgConfig)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(window IMPORTED_TARGET glfw3 opengl)
  pkg_check_modules(lua IMPORTED_TARGET lua5.4)
endif()
if(window_FOUND)
  example(example_opengl opengl.c PkgConfig::window)
endif()
if(lua_FOUND)
  example(example_own_lua own_lua.c PkgConfig::lua)
endif()
