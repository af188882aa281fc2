if(NOT TARGET tephra)
  return()
endif()

foreach(name check import new pack render usage window)
  tephra_add_test(cli.${name} COMMAND tephra run ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.lua
    LABELS cli ENVIRONMENT TEPHRA=$<TARGET_FILE:tephra>)
endforeach()
