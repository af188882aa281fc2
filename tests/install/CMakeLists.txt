# A sanitized library cannot be loaded into a program that was built without its runtime.
if(NOT TARGET tephra OR TEPHRA_SANITIZE)
  return()
endif()

# Here the examples meet the project's warnings, and clang-tidy. The tests build their own.
add_subdirectory(${PROJECT_SOURCE_DIR}/examples examples)
foreach(name opengl own_lua server d3d11)
  if(TARGET example_${name})
    target_link_libraries(example_${name} PRIVATE tephra_options)
  endif()
endforeach()

if(WIN32)
  # The examples have the static library, and this one the DLL.
  add_executable(example_d3d11_dll ${PROJECT_SOURCE_DIR}/examples/d3d11.c)
  target_link_libraries(example_d3d11_dll PRIVATE tephra::shared d3d11 dxguid)
  set_target_properties(example_d3d11_dll PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>)
  tephra_add_test(windows.examples LABELS windows
    COMMAND tephra run ${CMAKE_CURRENT_SOURCE_DIR}/windows_test.lua
    ENVIRONMENT D3D11=$<TARGET_FILE:example_d3d11> D3D11_DLL=$<TARGET_FILE:example_d3d11_dll>
                SERVER=$<TARGET_FILE:example_server>)
  return()
endif()

add_custom_target(install_tests)
add_dependencies(install_tests tephra tephra_shared tephra_static)

if(TEPHRA_INSTALL)
  foreach(name package subproject)
    tephra_add_test(install.${name} LABELS install
      COMMAND tephra run ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.lua
      ENVIRONMENT TEPHRA=$<TARGET_FILE:tephra> BUILD=${PROJECT_BINARY_DIR})
  endforeach()
  set_tests_properties(install.subproject PROPERTIES TIMEOUT 900 COST 100)
endif()

find_program(LUAJIT luajit REQUIRED)
tephra_add_test(install.plain_luajit LABELS install
  COMMAND ${LUAJIT} ${CMAKE_CURRENT_SOURCE_DIR}/plain_luajit_test.lua
  ENVIRONMENT TEPHRA_LIBRARY=$<TARGET_FILE:tephra_shared> LUA_PATH=${PROJECT_SOURCE_DIR}/scripts/?.lua)
