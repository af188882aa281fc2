foreach(name hull solids fracture)
  tephra_add_c_test(${name} SOURCES ${name}_test.c figures.c LIBRARIES test_stage)
endforeach()
