# A toolchain file for building for Windows from Debian, with the libraries that `./dev windows`
# leaves in .cache/windows.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -static)

cmake_path(SET prefix NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../.cache/windows/prefix)
set(CMAKE_FIND_ROOT_PATH ${prefix})
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_PREFIX_PATH /)
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES ${prefix}/include)
set(ENV{PKG_CONFIG_LIBDIR} ${prefix}/lib/pkgconfig)
