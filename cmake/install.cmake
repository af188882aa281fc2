# What `cmake --install` and CPack put where. Every path in it is relative, so it can be moved.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tephra)
set(data_folder ${CMAKE_INSTALL_DATADIR}/tephra)

install(TARGETS tephra_shared tephra_static EXPORT tephra INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY engine/include/tephra TYPE INCLUDE)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/tephra)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/tephra)
if(TEPHRA_LUA)
  install(DIRECTORY content scripts DESTINATION ${data_folder})
endif()
if(TARGET tephra)
  install(TARGETS tephra)
endif()

install(EXPORT tephra NAMESPACE tephra:: FILE tephra-targets.cmake DESTINATION ${package_folder})
file(RELATIVE_PATH package_to_data ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/tephra ${CMAKE_INSTALL_FULL_DATADIR}/tephra)
configure_package_config_file(cmake/tephra-config.cmake.in tephra-config.cmake
  INSTALL_DESTINATION ${package_folder} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(tephra-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/tephra-config.cmake ${PROJECT_BINARY_DIR}/tephra-config-version.cmake
  DESTINATION ${package_folder})

foreach(kind INCLUDEDIR DATADIR)
  file(RELATIVE_PATH pc_${kind} ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_${kind}})
endforeach()
get_target_property(pc_flags tephra_static TEPHRA_FLAGS)
list(JOIN pc_flags " " pc_flags)
configure_file(cmake/tephra.pc.in tephra.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tephra.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT PROJECT_IS_TOP_LEVEL OR WIN32)
  return()
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_FILE_NAME tephra-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
string(TOLOWER ${CPACK_PACKAGE_FILE_NAME} CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_VENDOR Tephra)
set(CPACK_PACKAGE_CONTACT Tephra) # dpkg wants a maintainer
set(CPACK_PACKAGE_DESCRIPTION "The tephra command, the libraries and their headers, packs and the manual.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # which also has dpkg run ldconfig
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libcjson-dev) # to link the static library
if(TEPHRA_LUA)
  string(APPEND CPACK_DEBIAN_PACKAGE_SUGGESTS ", libexpat1-dev, libutf8proc-dev, libzip-dev")
endif()
# dpkg-shlibdeps cannot see what is opened at run time: a driver to draw with, and LuaJIT.
if(TARGET tephra)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl-mesa0, libgl1, libgl1-mesa-dri")
elseif(TEPHRA_LUA)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libluajit-5.1-2 | libluajit2-5.1-2")
endif()
include(CPack)
