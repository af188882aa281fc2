# Compiler settings for all of Tephra's own code.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_path(CGLM_INCLUDE_DIR cglm/cglm.h REQUIRED) # only its headers are used

add_library(tephra_options INTERFACE)
target_include_directories(tephra_options SYSTEM INTERFACE ${CGLM_INCLUDE_DIR})
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

# A game's or a packager's settings that this code cannot have: files share static names, fast math
# removes the checks for NaN, and link-time optimisation would show the static library's private names.
set(CMAKE_UNITY_BUILD OFF)
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
if(NOT PROJECT_IS_TOP_LEVEL OR "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${type}}" MATCHES "fast|math|lto")
  if(MSVC)
    add_compile_options(/fp:precise)
  else()
    add_compile_options(-fno-fast-math -fno-lto)
  endif()
endif()

if(MSVC)
  target_compile_options(tephra_options INTERFACE
    /W4 /utf-8 /experimental:c11atomics $<$<BOOL:${TEPHRA_WERROR}>:/WX>)
  target_compile_definitions(tephra_options INTERFACE _CRT_SECURE_NO_WARNINGS)
else()
  target_compile_options(tephra_options INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla
    $<$<BOOL:${TEPHRA_WERROR}>:-Werror>)
  target_link_libraries(tephra_options INTERFACE m)
endif()

if(MINGW)
  # Its isfinite() and isinf() warn of a conversion to float in a branch that is never taken.
  target_compile_options(tephra_options INTERFACE -Wno-float-conversion)
endif()

if(TEPHRA_SANITIZE)
  target_compile_options(tephra_options INTERFACE
    -fsanitize=${TEPHRA_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_link_options(tephra_options INTERFACE -fsanitize=${TEPHRA_SANITIZE})
endif()
if(TEPHRA_SANITIZE MATCHES address AND UNIX)
  target_sources(tephra_options INTERFACE
    $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${PROJECT_SOURCE_DIR}/tests/keep_loaded.c>)
endif()
