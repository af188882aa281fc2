foreach(name rtree scenes)
  tephra_add_c_test(${name} SOURCES ${name}_test.c LIBRARIES test_stage)
endforeach()
