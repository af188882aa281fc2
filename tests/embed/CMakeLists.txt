# A sanitized library cannot be loaded into a program that was built without its runtime.
if(TEPHRA_LUA AND NOT TEPHRA_SANITIZE)
  find_program(LUAJIT luajit REQUIRED)
  tephra_add_test(embed.plain_luajit
    COMMAND ${LUAJIT} ${CMAKE_CURRENT_SOURCE_DIR}/plain_luajit_test.lua
    ENVIRONMENT TEPHRA_LIBRARY=$<TARGET_FILE:tephra_shared> LUA_PATH=${PROJECT_SOURCE_DIR}/scripts/?.lua)
endif()
