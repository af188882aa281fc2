set(shaders sprite.vert ring.vert mesh.vert plain.frag sprite.frag mesh.frag)
tephra_embed(${CMAKE_CURRENT_BINARY_DIR}/shaders.c tp_shaders
  ROOT ${PROJECT_SOURCE_DIR}/shaders FILES ${shaders})

tephra_add_part(tephra_render
  SOURCES cursors.c fences.c layouts.c meshes.c mipmaps.c poses.c renderer.c rings.c
          gl/api.c gl/backend.c gl/state.c ${CMAKE_CURRENT_BINARY_DIR}/shaders.c)

if(WIN32)
  list(TRANSFORM shaders APPEND .dxbc)
  tephra_embed(${CMAKE_CURRENT_BINARY_DIR}/dxbc.c tp_dxbc
    ROOT ${PROJECT_SOURCE_DIR}/shaders/dxbc FILES ${shaders})
  target_sources(tephra_render PRIVATE
    d3d11/backend.c d3d11/objects.c d3d11/state.c ${CMAKE_CURRENT_BINARY_DIR}/dxbc.c)
endif()
