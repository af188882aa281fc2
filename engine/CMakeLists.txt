foreach(system base geometry draw assets particles ring physics destruction streaming render world)
  add_subdirectory(${system})
endforeach()
