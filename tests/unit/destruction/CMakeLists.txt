add_library(test_yard STATIC yard.c)
target_link_libraries(test_yard PUBLIC test_stage)

foreach(name breaking partial budget kinds replication destruction_memory)
  tephra_add_c_test(${name} SOURCES ${name}_test.c LIBRARIES test_yard)
endforeach()
