tephra_add_part(tephra_draw SOURCES batches.c half.c poses.c ring.c sort.c strips.c view.c)
if(NOT MSVC)
  # The search for the least and greatest keys needs -O3 to vectorise.
  set_source_files_properties(sort.c PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)
endif()
