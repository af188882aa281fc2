# Each NAME_bench.c is the case NAME: it defines `void bench_NAME(bench *run)`. A case that includes
# <tephra/script.h> is left out of a build without Lua, and one that includes "gpu.h" of a build
# without the command.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_bench.c)
set(sources "")
set(cases "")
foreach(file IN LISTS files)
  file(STRINGS ${file} needs_lua REGEX "<tephra/script.h>")
  file(STRINGS ${file} needs_gpu REGEX "\"gpu.h\"")
  if((TEPHRA_LUA OR NOT needs_lua) AND (TARGET tephra_headless OR NOT needs_gpu))
    string(REGEX REPLACE "_bench.c$" "" name ${file})
    list(APPEND sources ${file})
    string(APPEND cases " X(${name})")
  endif()
endforeach()
file(CONFIGURE OUTPUT cases.h CONTENT "#define BENCH_CASES(X)${cases}\n")

add_executable(tephra_bench EXCLUDE_FROM_ALL
  main.c bench.c crates_tephra.c crates_trial.c love.c report.c scene.c ${sources})
set_target_properties(tephra_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(tephra_bench PRIVATE ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/engine)
target_compile_definitions(tephra_bench PRIVATE
  _POSIX_C_SOURCE=200809L BENCH_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(tephra_bench PRIVATE tephra_internal tephra_options ${CMAKE_DL_LIBS})
if(TARGET tephra_headless)
  pkg_check_modules(opengl REQUIRED IMPORTED_TARGET opengl)
  target_sources(tephra_bench PRIVATE gpu.c)
  target_link_libraries(tephra_bench PRIVATE tephra_headless PkgConfig::opengl)
endif()
# The peer that only reads and writes memory must be as fast as the compiler can make it.
set_source_files_properties(fountain_bench.c PROPERTIES COMPILE_OPTIONS -O3)
# The peers of Lua modules are scalar C.
set_source_files_properties(modules_bench.c forces_bench.c PROPERTIES
  COMPILE_OPTIONS "-O3;-fno-tree-vectorize;-fno-tree-slp-vectorize")
