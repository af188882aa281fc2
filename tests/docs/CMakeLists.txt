# The samples link libtephra.so into programs that have no sanitizer's runtime.
if(NOT TARGET tephra OR NOT TEPHRA_INSTALL OR TEPHRA_SANITIZE)
  return()
endif()

set(environment TEPHRA=$<TARGET_FILE:tephra> BUILD=${PROJECT_BINARY_DIR})
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  tephra_add_test(docs.${name} COMMAND tephra run ${CMAKE_CURRENT_SOURCE_DIR}/page_test.lua ${page}
    LABELS docs ENVIRONMENT ${environment})
endforeach()
tephra_add_test(docs.faults_are_found COMMAND tephra run ${CMAKE_CURRENT_SOURCE_DIR}/faults_test.lua
  LABELS docs ENVIRONMENT ${environment})
