pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# All that the tests with the label "threads" need.
add_custom_target(thread_tests)
if(TARGET tephra)
  add_dependencies(thread_tests tephra)
endif()

# tephra_add_test(name COMMAND word... [BOTH_CPU_PATHS] [LABELS label...] [ENVIRONMENT a=b...])
# With BOTH_CPU_PATHS the test runs again, as name.portable, without AVX2. The label "threads"
# selects it for ThreadSanitizer.
function(tephra_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "BOTH_CPU_PATHS" "" "COMMAND;LABELS;ENVIRONMENT")
  add_test(NAME ${name} COMMAND ${test_COMMAND})
  set_tests_properties(${name} PROPERTIES
    LABELS "${test_LABELS}" ENVIRONMENT "${test_ENVIRONMENT}" TIMEOUT 300)
  if(test_BOTH_CPU_PATHS)
    tephra_add_test(${name}.portable COMMAND ${test_COMMAND} LABELS ${test_LABELS}
      ENVIRONMENT ${test_ENVIRONMENT} TEPHRA_CPU=portable)
  endif()
endfunction()

# tephra_add_c_test(name SOURCES file... [LIBRARIES library...] [options of tephra_add_test])
# Builds a cmocka program that may include the engine's private headers.
function(tephra_add_c_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "BOTH_CPU_PATHS" "" "SOURCES;LIBRARIES;LABELS;ENVIRONMENT")
  add_executable(test_${name} ${test_SOURCES})
  target_include_directories(test_${name} PRIVATE
    ${PROJECT_SOURCE_DIR}/engine ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE
    ${test_LIBRARIES} tephra_internal tephra_options PkgConfig::cmocka)
  if("threads" IN_LIST test_LABELS)
    add_dependencies(thread_tests test_${name})
  endif()
  if(test_BOTH_CPU_PATHS)
    set(paths BOTH_CPU_PATHS)
  endif()
  tephra_add_test(${name} ${paths} COMMAND test_${name}
    LABELS ${test_LABELS} ENVIRONMENT ${test_ENVIRONMENT})
endfunction()

set(folders unit lua images cli releases install)
if(WIN32)
  list(APPEND folders windows)
else()
  list(APPEND folders docs bench)
endif()
if(TEPHRA_LUA AND NOT WIN32)
  list(APPEND folders fuzz survival limits)
endif()
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
