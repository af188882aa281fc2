tephra_add_part(tephra_assets SOURCES textures.c)
