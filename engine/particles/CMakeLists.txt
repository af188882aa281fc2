file(GLOB sources CONFIGURE_DEPENDS *.c)
tephra_add_part(tephra_particles SOURCES ${sources})

file(GLOB kernels CONFIGURE_DEPENDS kernels/*.c)
set(paths portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  list(APPEND paths avx2)
endif()

foreach(path IN LISTS paths)
  tephra_add_part(tephra_kernels_${path} SOURCES ${kernels})
  if(NOT MSVC)
    # The loops need -O3 to vectorise, and the math flags let square roots and selections do so.
    # A call to memset or memcpy costs more than the short column loop that it would replace.
    target_compile_options(tephra_kernels_${path} PRIVATE
      $<$<NOT:$<CONFIG:Debug>>:-O3> -fno-math-errno -fno-trapping-math -ffp-contract=fast
      $<$<C_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns>)
  endif()
endforeach()

if(TARGET tephra_kernels_avx2)
  target_compile_definitions(tephra_kernels_avx2 PRIVATE TP_KERNELS_AVX2)
  if(MSVC)
    target_compile_options(tephra_kernels_avx2 PRIVATE /arch:AVX2)
  else()
    target_compile_options(tephra_kernels_avx2 PRIVATE -mavx2 -mfma -mf16c)
  endif()
  if(MINGW)
    # GCC does not align the stack for AVX on Windows, so no move may assume that it does.
    target_compile_options(tephra_kernels_avx2 PRIVATE -Wa,-muse-unaligned-vector-move)
  endif()
endif()
