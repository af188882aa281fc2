tephra_embed(${CMAKE_CURRENT_BINARY_DIR}/shaders.c tp_shaders
  ROOT ${PROJECT_SOURCE_DIR}/shaders FILES sprite.vert sprite.frag)

tephra_add_part(tephra_render
  SOURCES mipmaps.c renderer.c gl/api.c gl/backend.c gl/state.c
          ${CMAKE_CURRENT_BINARY_DIR}/shaders.c)
