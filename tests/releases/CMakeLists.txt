if(TARGET tephra AND NOT TEPHRA_SANITIZE)
  tephra_add_test(releases.surface COMMAND tephra run ${CMAKE_CURRENT_SOURCE_DIR}/surface_test.lua
    ENVIRONMENT TEPHRA=$<TARGET_FILE:tephra>)
endif()
