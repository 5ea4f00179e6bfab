# The programs and modules that keep heavy or fragile libraries out of swoop and libswoop. They lie in the same
# place under the build folder as under a prefix, where base/installation.c looks for them.

set(helper_dir libexec/swoop)

# Builds src/helpers/NAME into swoop-NAME, a PROGRAM or a MODULE, which links the remaining arguments.
function(swoop_add_helper name kind)
  file(GLOB sources CONFIGURE_DEPENDS src/helpers/${name}/*.c src/helpers/${name}/*.cpp)
  set(target swoop-${name})
  if(kind STREQUAL MODULE)
    add_library(${target} MODULE ${sources})
  else()
    add_executable(${target} ${sources})
  endif()
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(${target} PRIVATE ${SWOOP_WARNINGS})
  target_link_libraries(${target} PRIVATE ${ARGN})
  target_link_options(${target} PRIVATE LINKER:--as-needed)
  set_target_properties(${target} PROPERTIES PREFIX "" INSTALL_RPATH_USE_LINK_PATH ON
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${helper_dir}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${helper_dir})
  add_dependencies(swoop ${target})
  add_dependencies(swoop_library ${target})
  set(helpers ${helpers} ${target} PARENT_SCOPE)
endfunction()

swoop_add_helper(assimp PROGRAM swoop_formats PkgConfig::ASSIMP meshoptimizer::meshoptimizer)
swoop_add_helper(draco MODULE draco::draco)
swoop_add_helper(image PROGRAM swoop_scene PkgConfig::SDL2_IMAGE)
