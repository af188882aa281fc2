file(GLOB sources CONFIGURE_DEPENDS *.c)
tephra_add_part(tephra_streaming SOURCES ${sources})
