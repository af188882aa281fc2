# cmake -DSHADERS=shaders -P shaders_test.cmake
# Fails unless the sources and the bytecode are the very files that `./dev shaders` last saw.
file(GLOB files RELATIVE ${SHADERS} ${SHADERS}/*.vert ${SHADERS}/*.frag ${SHADERS}/*.glsl
  ${SHADERS}/dxbc/*.dxbc)
file(STRINGS ${SHADERS}/dxbc/sums.txt unmatched)
foreach(file IN LISTS files)
  file(SHA256 ${SHADERS}/${file} sum)
  list(FIND unmatched "${sum}  ${file}" line)
  if(line EQUAL -1)
    message(FATAL_ERROR "shaders/${file} has changed: run ./dev shaders")
  endif()
  list(REMOVE_AT unmatched ${line})
endforeach()
if(unmatched)
  message(FATAL_ERROR "A shader is gone: run ./dev shaders. ${unmatched}")
endif()
