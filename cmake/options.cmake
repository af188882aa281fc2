# Compiler settings for all of Tephra's own code.

find_package(PkgConfig REQUIRED)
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
