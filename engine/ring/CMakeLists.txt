tephra_add_part(tephra_ring SOURCES compile.c)
