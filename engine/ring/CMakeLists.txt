tephra_add_part(tephra_ring SOURCES births.c compile.c emitter.c reading.c)
