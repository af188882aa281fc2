if(NOT TEPHRA_CLI OR NOT TEPHRA_LUA)
  return()
endif()

# Each *_test.lua runs on both CPU paths, unless it has "endurance" or "sandbox" in its name. With
# "threads" it also runs under ThreadSanitizer.
# TEPHRA names the command, for cases that start it themselves.
file(GLOB tests CONFIGURE_DEPENDS *_test.lua)
foreach(path IN LISTS tests)
  get_filename_component(file ${path} NAME_WE)
  string(REGEX REPLACE "_test$" "" name ${file})
  if(name MATCHES "endurance" AND CMAKE_CROSSCOMPILING) # It takes minutes under Wine.
    continue()
  endif()
  string(REGEX MATCH "threads" label ${name})
  set(paths BOTH_CPU_PATHS)
  # These are about files, scripts and rules, not kernels. Wine is slow, and C tests cover both paths.
  set(plain "endurance|sandbox|dependencies|files|jit|packs|patches|policy|runner|scene|settings|watch")
  if(name MATCHES "${plain}" OR CMAKE_CROSSCOMPILING)
    set(paths "")
  endif()
  tephra_add_test(lua.${name} ${paths} COMMAND tephra run ${path}
    LABELS lua ${label} ENVIRONMENT TEPHRA=$<TARGET_FILE:tephra>)
endforeach()
