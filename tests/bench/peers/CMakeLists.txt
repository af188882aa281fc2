# Jolt, Bullet and std::stable_sort as modules that tephra_bench loads if they are there. This is a
# project of its own, which `./dev bench` builds in build-peers/, so nothing else needs C++.
cmake_minimum_required(VERSION 3.21)
set(CMAKE_BUILD_TYPE Distribution) # Jolt's name for its fastest build, and the packaged one
project(tephra_peers LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_SHARED_MODULE_PREFIX "")
add_compile_options(-O2 -DNDEBUG -Wall -Wextra)

add_library(stable_sort MODULE stable_sort.cpp)

find_package(Jolt QUIET)
if(Jolt_FOUND)
  add_library(jolt MODULE jolt.cpp)
  target_link_libraries(jolt PRIVATE Jolt::Jolt)
  target_compile_options(jolt PRIVATE -fno-rtti)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(bullet REQUIRED IMPORTED_TARGET bullet)
add_library(bullet MODULE bullet.cpp)
target_link_libraries(bullet PRIVATE PkgConfig::bullet)
