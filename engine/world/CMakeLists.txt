file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
tephra_add_part(tephra_world SOURCES ${sources})
