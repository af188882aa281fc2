tephra_add_part(tephra_base
  SOURCES arena.c context.c cpu.c events.c files.c handles.c jobs.c names.c pool.c space.c
          $<IF:$<BOOL:${WIN32}>,platform_windows.c,platform_posix.c>
  LIBRARIES Threads::Threads)
