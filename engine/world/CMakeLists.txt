tephra_add_part(tephra_world SOURCES drawing.c effects.c limits.c migration.c registry.c rendering.c step.c world.c)
