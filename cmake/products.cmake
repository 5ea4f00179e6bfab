# What is made from the layers: the program, the shared library, and the files that describe the program.

foreach(layer paging api cli)
  target_compile_definitions(swoop_${layer} PUBLIC SWOOP_VERSION="${PROJECT_VERSION}")
endforeach()

# It holds its own copy of every layer, so it does not need libswoop.
add_executable(swoop src/cli/main.c)
target_compile_options(swoop PRIVATE ${SWOOP_WARNINGS})
target_link_libraries(swoop PRIVATE swoop_cli swoop_frontends)

set(exports ${PROJECT_SOURCE_DIR}/src/api/exports.map)
add_library(swoop_library SHARED $<TARGET_OBJECTS:swoop_api>)
target_link_libraries(swoop_library PRIVATE swoop_viewport)
target_link_options(swoop_library PRIVATE LINKER:--version-script=${exports})
set_target_properties(swoop_library PROPERTIES OUTPUT_NAME swoop EXPORT_NAME swoop VERSION ${PROJECT_VERSION}
                                               SOVERSION 0 LINK_DEPENDS ${exports})

# Libraries from outside the system's folders, such as conda's, must still be found after installing.
set_target_properties(swoop swoop_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

add_executable(swoop-manual src/manual/main.c)
target_compile_options(swoop-manual PRIVATE ${SWOOP_WARNINGS})
target_link_libraries(swoop-manual PRIVATE swoop_manual)

set(manual ${PROJECT_BINARY_DIR}/manual)
set(documents swoop.1 swoop.bash _swoop swoop.fish swoop.desktop swoop.thumbnailer)
list(TRANSFORM documents PREPEND ${manual}/)
add_custom_command(
  OUTPUT ${documents}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${manual}
  COMMAND swoop-manual ${manual}
  DEPENDS swoop-manual
  COMMENT "Writing the man page, the completions and the desktop files"
  VERBATIM)
add_custom_target(documents ALL DEPENDS ${documents})
