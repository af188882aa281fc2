tephra_add_part(tephra_draw SOURCES batches.c half.c poses.c ring.c sort.c view.c)
