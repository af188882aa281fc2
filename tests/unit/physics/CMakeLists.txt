add_library(test_physics_yard STATIC yard.c)
target_link_libraries(test_physics_yard PUBLIC test_stage)

foreach(name motion walls sleep piles)
  tephra_add_c_test(physics_${name} SOURCES ${name}_test.c LIBRARIES test_physics_yard BOTH_CPU_PATHS)
endforeach()
tephra_add_c_test(physics_threads SOURCES threads_test.c LIBRARIES test_physics_yard LABELS threads)
