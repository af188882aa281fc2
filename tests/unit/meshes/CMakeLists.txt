add_library(test_shelf STATIC shelf.c)
target_link_libraries(test_shelf PUBLIC test_stage)

foreach(name obj gltf mesh_samples)
  tephra_add_c_test(${name} SOURCES ${name}_test.c LIBRARIES test_shelf)
endforeach()
tephra_add_c_test(mesh_loading SOURCES mesh_loading_test.c LIBRARIES test_shelf LABELS threads)
if(TARGET tephra_commands)
  tephra_add_c_test(glb SOURCES glb_test.c LIBRARIES test_shelf tephra_commands)
  if(NOT WIN32) # It needs a POSIX shell.
    tephra_add_test(cli.fracture COMMAND tephra run ${PROJECT_SOURCE_DIR}/tests/cli/fracture_test.lua
      LABELS cli ENVIRONMENT TEPHRA=$<TARGET_FILE:tephra>)
  endif()
endif()
