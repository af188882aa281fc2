file(GLOB shaders CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/shaders
  ${PROJECT_SOURCE_DIR}/shaders/*.vert ${PROJECT_SOURCE_DIR}/shaders/*.frag)
list(FILTER shaders EXCLUDE REGEX "^canvas") # the player's
file(GLOB includes CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/shaders
  ${PROJECT_SOURCE_DIR}/shaders/*.glsl)
tephra_embed(${CMAKE_CURRENT_BINARY_DIR}/shaders.c tp_shaders
  ROOT ${PROJECT_SOURCE_DIR}/shaders FILES ${shaders} ${includes})

file(GLOB sources CONFIGURE_DEPENDS *.c gl/*.c)
tephra_add_part(tephra_render SOURCES ${sources} ${CMAKE_CURRENT_BINARY_DIR}/shaders.c)

if(WIN32)
  list(TRANSFORM shaders APPEND .dxbc)
  tephra_embed(${CMAKE_CURRENT_BINARY_DIR}/dxbc.c tp_dxbc
    ROOT ${PROJECT_SOURCE_DIR}/shaders/dxbc FILES ${shaders})
  target_sources(tephra_render PRIVATE
    d3d11/backend.c d3d11/objects.c d3d11/state.c ${CMAKE_CURRENT_BINARY_DIR}/dxbc.c)
endif()
