# The Python package, under the build folder and installed. Its library.txt holds the way from it to libswoop.
# A wheel is laid out by pyproject.toml instead, with the library.txt of the sources.

file(GLOB python_files CONFIGURE_DEPENDS python/swoop/*.py python/swoop/py.typed)
foreach(file ${python_files})
  get_filename_component(name ${file} NAME)
  configure_file(${file} python/swoop/${name} COPYONLY)
endforeach()
file(WRITE ${PROJECT_BINARY_DIR}/python/swoop/library.txt "../../libswoop.so.0\n")

if(NOT SKBUILD)
  include(GNUInstallDirs)
  set(python_dir lib/python3/dist-packages/swoop)
  install(FILES ${python_files} DESTINATION ${python_dir} COMPONENT python)
  install(FILES ${PROJECT_BINARY_DIR}/library.txt DESTINATION ${python_dir} COMPONENT python)
  file(WRITE ${PROJECT_BINARY_DIR}/library.txt "../../../../${CMAKE_INSTALL_LIBDIR}/libswoop.so.0\n")
endif()
