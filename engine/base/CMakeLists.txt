tephra_add_part(tephra_base
  SOURCES arena.c boxes.c context.c cpu.c descriptors.c events.c files.c handles.c jobs.c
          memory.c messages.c names.c pool.c space.c stopwatch.c
          $<IF:$<BOOL:${WIN32}>,platform_windows.c,platform_posix.c>
  LIBRARIES Threads::Threads)
