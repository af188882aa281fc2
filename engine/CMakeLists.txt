foreach(system base draw assets particles ring render world)
  add_subdirectory(${system})
endforeach()
