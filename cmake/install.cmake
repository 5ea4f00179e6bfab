# What `cmake --install` puts where, and the Debian package that `cpack` makes of it. No installed file names
# the prefix, so the tree can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(data ${CMAKE_INSTALL_DATADIR})

# OpenCASCADE weighs far more than all the rest, so its helper is a package of its own.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)
if(TARGET swoop-cad)
  list(REMOVE_ITEM helpers swoop-cad)
  install(TARGETS swoop-cad DESTINATION ${helper_dir} COMPONENT cad)
endif()

install(TARGETS swoop)
install(TARGETS ${helpers} DESTINATION ${helper_dir})
install(FILES ${manual}/swoop.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${manual}/swoop.bash DESTINATION ${data}/bash-completion/completions RENAME swoop)
install(FILES ${manual}/_swoop DESTINATION ${data}/zsh/site-functions)
install(FILES ${manual}/swoop.fish DESTINATION ${data}/fish/vendor_completions.d)
install(FILES ${manual}/swoop.desktop DESTINATION ${data}/applications)
install(FILES ${manual}/swoop.thumbnailer DESTINATION ${data}/thumbnailers)
install(FILES assets/desktop/swoop.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
install(FILES assets/desktop/swoop.xml DESTINATION ${data}/mime/packages)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(FILES README.md assets/desktop/font-copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/swoop)
install(TARGETS swoop_library EXPORT swoop INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES src/api/swoop.h TYPE INCLUDE)
install(EXPORT swoop NAMESPACE swoop:: FILE swoop-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(swoop-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/swoop-config-version.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/swoop.pc.in swoop.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/swoop.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# dpkg-shlibdeps sees only the libraries that are linked. The patterns allow for /lib being /usr/lib.
get_property(loaded GLOBAL PROPERTY SWOOP_LOADED_ON_DEMAND)
list(TRANSFORM loaded REPLACE "^(/usr)?/lib/" "*/lib/")
execute_process(COMMAND dpkg-query --search ${loaded} OUTPUT_VARIABLE owners ERROR_QUIET)
string(REGEX REPLACE ":[^\n]*\n" ";" owners "${owners}")
list(FILTER owners INCLUDE REGEX .)
list(JOIN owners ", " CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME swoop)
set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS swoop-cad)
set(CPACK_DEBIAN_PYTHON_PACKAGE_NAME python3-swoop)
set(CPACK_DEBIAN_PYTHON_PACKAGE_DEPENDS "swoop (= ${PROJECT_VERSION}), python3-numpy")
set(CPACK_DEBIAN_PYTHON_DESCRIPTION "Draws models into NumPy arrays, through libswoop.")
set(CPACK_DEBIAN_CAD_PACKAGE_DEPENDS "swoop (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_CAD_DESCRIPTION "Lets swoop read STEP, IGES and BREP, through OpenCASCADE.")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The swoop project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "3D viewer that needs no GPU")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Shows models, point clouds and terrain in a window, or draws them to PNG
with no display. Includes a thumbnailer for file managers, and libswoop.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/debian_layout.cmake)
include(CPack)
