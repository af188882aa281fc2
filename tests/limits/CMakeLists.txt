if(NOT TEPHRA_CLI)
  return()
endif()

if(TEPHRA_SANITIZE)
  set(light TEPHRA_HEAVY=none) # Leaves out the cases that take seconds or hundreds of megabytes.
endif()
foreach(name command destruction drawing effects meshes packs sandbox scenes table world)
  tephra_add_test(limits.${name} COMMAND tephra run ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.lua
    LABELS limits ENVIRONMENT TEPHRA=$<TARGET_FILE:tephra> ${light})
endforeach()
