if(NOT TARGET tephra_headless)
  return()
endif()

pkg_check_modules(opengl REQUIRED IMPORTED_TARGET opengl)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

add_library(image_fixture STATIC fixture.c)
target_link_libraries(image_fixture
  PUBLIC tephra_headless tephra_static tephra_options PkgConfig::opengl PkgConfig::cmocka)
# The tests leave the last fields of a sprite at zero on purpose.
target_compile_options(image_fixture PUBLIC -Wno-missing-field-initializers)

foreach(name color decode geometry guest upload)
  tephra_add_c_test(images.${name} SOURCES ${name}_test.c LIBRARIES image_fixture PkgConfig::stb
    LABELS images)
endforeach()

# Each shader must stay fit for translation to other APIs.
find_program(GLSLANG glslangValidator REQUIRED)
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
foreach(path IN LISTS shaders)
  get_filename_component(file ${path} NAME)
  tephra_add_test(shaders.${file} COMMAND ${GLSLANG} -V ${path} -o ${file}.spv LABELS images)
endforeach()
