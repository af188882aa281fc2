tephra_add_part(tephra_world SOURCES drawing.c effects.c migration.c registry.c rendering.c step.c world.c)
