# Compiler settings for all of Tephra's own code.

find_package(PkgConfig)
find_package(Threads REQUIRED)

add_library(tephra_options INTERFACE)
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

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

# tephra_add_part(name SOURCES file... [LIBRARIES library...])
# Compiles sources that see the engine's private headers, and puts them in both libraries.
function(tephra_add_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "" "SOURCES;LIBRARIES")
  add_library(${name} OBJECT ${part_SOURCES})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  target_compile_definitions(${name} PRIVATE TEPHRA_BUILDING_SHARED)
  target_include_directories(${name} PRIVATE
    ${PROJECT_SOURCE_DIR}/engine ${PROJECT_SOURCE_DIR}/engine/include)
  target_link_libraries(${name} PRIVATE tephra_options ${part_LIBRARIES})
  foreach(library tephra_static tephra_shared)
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:${name}>)
    target_link_libraries(${library} PRIVATE ${part_LIBRARIES})
  endforeach()
endfunction()
