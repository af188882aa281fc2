file(GLOB sources CONFIGURE_DEPENDS *.c)
tephra_add_part(tephra_geometry SOURCES ${sources})
# A fused multiply-add rounds once, not twice, and would cut other pieces on machines that have it.
target_compile_options(tephra_geometry PRIVATE $<$<C_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>)
