if(NOT TARGET tephra)
  return()
endif()

set(names light new pack partition)
if(NOT WIN32) # These need a POSIX shell.
  list(APPEND names check demo destructibles film game import network performance
    render scene scrub usage window)
endif()
foreach(name IN LISTS names)
  tephra_add_test(cli.${name} COMMAND tephra run ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.lua
    LABELS cli ENVIRONMENT TEPHRA=$<TARGET_FILE:tephra>)
endforeach()
