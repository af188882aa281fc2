if(NOT TARGET tephra_headless)
  return()
endif()

pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

add_library(image_fixture STATIC fixture.c gpu_gl.c likeness.c)
target_link_libraries(image_fixture PUBLIC tephra_headless test_stage PkgConfig::stb)
if(NOT MSVC)
  # The tests leave the last fields of a sprite at zero on purpose.
  target_compile_options(image_fixture PUBLIC -Wno-missing-field-initializers)
endif()

set(names color decode figure geometry guest looks mesh ring upload)
if(WIN32)
  target_sources(image_fixture PRIVATE gpu_d3d11.c)
  target_link_libraries(image_fixture PUBLIC d3d11)
  list(APPEND names d3d11)
else()
  pkg_check_modules(opengl REQUIRED IMPORTED_TARGET opengl)
  target_link_libraries(image_fixture PUBLIC PkgConfig::opengl)
  list(APPEND names gl)
endif()
foreach(name IN LISTS names)
  tephra_add_c_test(images.${name} SOURCES ${name}_test.c LIBRARIES image_fixture LABELS images)
endforeach()

tephra_add_test(shaders.dxbc_matches_the_sources LABELS images
  COMMAND ${CMAKE_COMMAND} -DSHADERS=${PROJECT_SOURCE_DIR}/shaders
          -P ${CMAKE_CURRENT_SOURCE_DIR}/shaders_test.cmake)
