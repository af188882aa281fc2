tephra_add_part(tephra_physics SOURCES
  batches.c groups.c kit.c movers.c packs.c physics.c queries.c step.c)

set(kernels capsules hulls manifold motion pairs pinches seams solver table triangles)
list(TRANSFORM kernels REPLACE ".+" "kernels/\\0.c")

# On the same processor paths as the kernels of particles, and with their flags.
foreach(path portable avx2)
  if(TARGET tephra_kernels_${path})
    tephra_add_part(tephra_physics_${path} SOURCES ${kernels})
    foreach(property COMPILE_OPTIONS COMPILE_DEFINITIONS)
      get_property(value TARGET tephra_kernels_${path} PROPERTY ${property})
      set_property(TARGET tephra_physics_${path} PROPERTY ${property} ${value})
    endforeach()
    if(TEPHRA_SANITIZE)
      target_compile_definitions(tephra_physics_${path} PRIVATE TP_SANITIZED)
      target_compile_options(tephra_physics_${path} PRIVATE -O1)
    endif()
  endif()
endforeach()
