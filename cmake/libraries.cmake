# Each part of the library compiles once, and joins these three through tephra_add_part():
#
#   tephra_shared, tephra_static   For games. They define no global name but tephra_*.
#   tephra_internal                For the command and the tests, which may call private functions.

add_library(tephra_shared SHARED)
add_library(tephra_static STATIC)
add_library(tephra_internal STATIC)
add_library(tephra::shared ALIAS tephra_shared)
add_library(tephra::static ALIAS tephra_static)
if(BUILD_SHARED_LIBS)
  add_library(tephra::tephra ALIAS tephra_shared)
else()
  add_library(tephra::tephra ALIAS tephra_static)
endif()

foreach(kind shared static internal)
  set_target_properties(tephra_${kind} PROPERTIES EXPORT_NAME ${kind} LINKER_LANGUAGE C)
  target_include_directories(tephra_${kind} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/engine/include>)
  target_link_libraries(tephra_${kind} PRIVATE $<BUILD_INTERFACE:tephra_options>)
  # A game builds only the one that it links.
  if(kind STREQUAL "internal" OR NOT (PROJECT_IS_TOP_LEVEL OR TEPHRA_INSTALL))
    set_target_properties(tephra_${kind} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endforeach()

set_target_properties(tephra_shared tephra_static PROPERTIES OUTPUT_NAME tephra)
# No release breaks a program that was built against an earlier one, so the SOVERSION stays.
set_target_properties(tephra_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
if(WIN32)
  set_target_properties(tephra_static PROPERTIES OUTPUT_NAME tephra_static)
  set_target_properties(tephra_shared PROPERTIES PREFIX "") # tephra.dll
elseif(NOT APPLE)
  set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
  target_link_options(tephra_shared PRIVATE LINKER:--version-script=${exports})
  set_target_properties(tephra_shared PROPERTIES LINK_DEPENDS ${exports})
  # A game's RUNPATH does not serve what its libraries need, so this one looks beside itself.
  set_property(TARGET tephra_shared APPEND PROPERTY BUILD_RPATH $ORIGIN)
  set_property(TARGET tephra_shared APPEND PROPERTY INSTALL_RPATH $ORIGIN)
endif()

# tephra_add_part(name [FOR public|internal] SOURCES file... [LIBRARIES library...])
# Compiles sources that see the engine's private headers, for all three libraries by default.
function(tephra_add_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "FOR" "SOURCES;LIBRARIES")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${part_SOURCES})
  # objcopy cannot hide the names in an object that waits for link-time optimisation.
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden INTERPROCEDURAL_OPTIMIZATION OFF)
  target_compile_definitions(${name} PRIVATE TEPHRA_BUILDING_SHARED)
  target_include_directories(${name} PRIVATE
    ${PROJECT_SOURCE_DIR}/engine ${PROJECT_SOURCE_DIR}/engine/include)
  target_link_libraries(${name} PRIVATE tephra_options ${part_LIBRARIES})
  if(NOT part_FOR STREQUAL "public")
    target_sources(tephra_internal PRIVATE $<TARGET_OBJECTS:${name}>)
    target_link_libraries(tephra_internal PRIVATE ${part_LIBRARIES})
  endif()
  if(NOT part_FOR STREQUAL "internal")
    target_sources(tephra_shared PRIVATE $<TARGET_OBJECTS:${name}>)
    target_link_libraries(tephra_shared PRIVATE ${part_LIBRARIES})
    set_property(TARGET tephra_static APPEND PROPERTY TEPHRA_PARTS ${name})
    set_property(TARGET tephra_static APPEND PROPERTY TEPHRA_LIBRARIES ${part_LIBRARIES})
  endif()
endfunction()

# Sorts what the parts link into the archives among it, and the flags that link the rest.
function(tephra_sort_libraries archives_variable flags_variable)
  get_target_property(libraries tephra_static TEPHRA_LIBRARIES)
  set(archives "")
  set(flags "")
  if(NOT MSVC)
    list(APPEND libraries m)
  endif()
  foreach(library IN LISTS libraries)
    set(files ${library})
    if(library STREQUAL "Threads::Threads")
      set(files "")
      list(APPEND flags ${CMAKE_THREAD_LIBS_INIT})
    elseif(TARGET ${library})
      get_target_property(files ${library} INTERFACE_LINK_LIBRARIES)
    endif()
    foreach(file IN LISTS files)
      cmake_path(GET file PARENT_PATH folder)
      if(file MATCHES "\\.a$" AND NOT file MATCHES "\\.dll\\.a$")
        list(APPEND archives ${file})
      elseif(file MATCHES "/lib([^/]+)\\.so$")
        if(NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
          list(APPEND flags -L${folder})
        endif()
        list(APPEND flags -l${CMAKE_MATCH_1})
      elseif(folder)
        list(APPEND flags ${file})
      else()
        list(APPEND flags -l${file})
      endif()
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES flags)
  set(${archives_variable} ${archives} PARENT_SCOPE)
  set(${flags_variable} ${flags} PARENT_SCOPE)
endfunction()

# Comes after the last part. An archive has no private names, so this links the parts, and the
# libraries that are archives themselves, into one object, and makes all its other names local.
# Groups of sections go too, or the linker would drop ours for a game's, which local names cannot reach.
function(tephra_finish_static_library)
  get_target_property(parts tephra_static TEPHRA_PARTS)
  list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  tephra_sort_libraries(archives flags)
  if(MSVC OR APPLE OR NOT CMAKE_OBJCOPY)
    target_sources(tephra_static PRIVATE ${objects})
    list(PREPEND flags ${archives})
  elseif(WIN32)
    target_sources(tephra_static PRIVATE ${objects})
    add_custom_command(TARGET tephra_static POST_BUILD
      COMMAND ${CMAKE_COMMAND} -DLIBRARY=$<TARGET_FILE:tephra_static> "-DARCHIVES=${archives}"
              -DAR=${CMAKE_AR} -DNM=${CMAKE_NM} -DOBJCOPY=${CMAKE_OBJCOPY}
              -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/prefix_names.cmake
      VERBATIM)
  else()
    set(object ${PROJECT_BINARY_DIR}/tephra-$<CONFIG>.o)
    add_custom_command(
      OUTPUT ${object}
      COMMAND ${CMAKE_LINKER} -r -o ${object} ${objects} ${archives}
      COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=tephra_* --remove-section=.group ${object}
      DEPENDS ${parts} ${objects} ${archives}
      COMMENT "Hiding the static library's private names"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(tephra_static PRIVATE ${object})
  endif()
  target_link_libraries(tephra_static PRIVATE ${flags})
  set_target_properties(tephra_static PROPERTIES TEPHRA_FLAGS "${flags}")
endfunction()
