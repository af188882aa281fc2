# cmake -DLIBRARY=libtephra_static.a "-DARCHIVES=a.a;b.a" -DAR=... -DNM=... -DOBJCOPY=... -P prefix_names.cmake
# Adds the archives to the library, and puts tephra_private_ before each name that is not public.
# This is for MinGW, whose `ld -r` breaks the tables by which Lua's errors unwind.

set(work ${LIBRARY}.parts)
file(REMOVE_RECURSE ${work})
set(index 0)
foreach(archive IN LISTS ARCHIVES)
  math(EXPR index "${index} + 1")
  file(MAKE_DIRECTORY ${work}/${index})
  execute_process(COMMAND ${AR} x ${archive} WORKING_DIRECTORY ${work}/${index} COMMAND_ERROR_IS_FATAL ANY)
endforeach()
file(GLOB_RECURSE objects RELATIVE ${work} ${work}/*)
if(objects)
  execute_process(COMMAND ${AR} q ${LIBRARY} ${objects} WORKING_DIRECTORY ${work} COMMAND_ERROR_IS_FATAL ANY)
endif()

execute_process(COMMAND ${NM} --extern-only --defined-only --format=just-symbols ${LIBRARY}
  OUTPUT_VARIABLE names COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\r\n]+" names "${names}")
list(FILTER names EXCLUDE REGEX "^tephra_|:$")
list(REMOVE_DUPLICATES names)
list(TRANSFORM names REPLACE ".+" "\\0 tephra_private_\\0\n")
file(WRITE ${work}/names.txt ${names})

# .drectve would have a game export the functions that the DLL does.
execute_process(COMMAND ${OBJCOPY} --redefine-syms=${work}/names.txt --remove-section=.drectve ${LIBRARY}
  COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE_RECURSE ${work})
