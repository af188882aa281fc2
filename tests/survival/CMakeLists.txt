add_library(test_fair STATIC fair.c)
target_link_libraries(test_fair PUBLIC test_fuzzing)
target_compile_definitions(test_fair PRIVATE FAIR_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/fair")

tephra_add_c_test(random_calls SOURCES calls_test.c caller.c moves.c LIBRARIES test_fair)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  tephra_add_c_test(memory SOURCES memory_test.c LIBRARIES test_fair)
  if(NOT TEPHRA_SANITIZE) # It takes seconds, so only the build that sees the most runs it.
    set_tests_properties(memory PROPERTIES DISABLED ON)
  endif()
endif()
if(TEPHRA_CLI)
  tephra_add_test(random_host_calls COMMAND tephra run ${CMAKE_CURRENT_SOURCE_DIR}/host_calls_test.lua)
endif()
