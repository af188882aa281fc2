# A toolchain file for building engine/ for Windows from Debian: `./dev lint mingw`.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)

# cglm and stb are only headers, so the system's copies serve. Links keep the rest of /usr/include,
# which belongs to Linux, out of sight.
set(borrowed ${CMAKE_BINARY_DIR}/borrowed)
file(MAKE_DIRECTORY ${borrowed})
foreach(library cglm stb)
  file(CREATE_LINK /usr/include/${library} ${borrowed}/${library} SYMBOLIC)
endforeach()
set(CMAKE_INCLUDE_PATH ${borrowed})
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES ${borrowed})
set(ENV{PKG_CONFIG_LIBDIR} ${borrowed})
