add_library(test_fuzzing STATIC fuzz.c meshes.c replication.c scripts.c)
target_link_libraries(test_fuzzing PUBLIC test_shelf test_yard PkgConfig::luajit)
target_include_directories(test_fuzzing PUBLIC ${PROJECT_SOURCE_DIR}/bindings/lua)
target_compile_definitions(test_fuzzing PUBLIC FUZZ_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

tephra_add_c_test(fuzz_replay SOURCES replay_test.c LIBRARIES test_fuzzing)

# ./dev fuzz compiles everything with coverage for libFuzzer, which only clang has.
if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  add_executable(tephra_fuzz engine.c)
  target_link_libraries(tephra_fuzz PRIVATE test_fuzzing)
  target_link_options(tephra_fuzz PRIVATE -fsanitize=fuzzer)
endif()
