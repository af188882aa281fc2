if(NOT TARGET tephra)
  return()
endif()

tephra_add_c_test(windows.player SOURCES player_d3d11_test.c LIBRARIES tephra_commands LABELS windows
  ENVIRONMENT STARTER=${PROJECT_SOURCE_DIR}/content/starter)

# `./dev test windows` makes the zip first.
if(CMAKE_CROSSCOMPILING)
  set(unpacked "${CMAKE_CURRENT_BINARY_DIR}/unpacked é火")
  file(MAKE_DIRECTORY ${unpacked})
  add_test(NAME windows.unpack WORKING_DIRECTORY ${unpacked}
    COMMAND ${CMAKE_COMMAND} -E tar xf ${PROJECT_BINARY_DIR}/tephra-windows.zip)
  tephra_add_test(windows.package COMMAND tephra run ${CMAKE_CURRENT_SOURCE_DIR}/package_test.lua
    LABELS windows ENVIRONMENT "TEPHRA=${unpacked}/tephra/tephra.exe")
  set_tests_properties(windows.unpack PROPERTIES FIXTURES_SETUP unpacked)
  set_tests_properties(windows.package PROPERTIES FIXTURES_REQUIRED unpacked)
endif()
