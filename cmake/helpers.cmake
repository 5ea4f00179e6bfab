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

# Not by its CMake package, which demands every one of its modules.
find_path(OCCT_HEADERS STEPCAFControl_Reader.hxx PATH_SUFFIXES opencascade)
if(OCCT_HEADERS)
  # Version 7.8 renamed the libraries of each format.
  find_library(OCCT_TKDESTEP TKDESTEP)
  set(exchange TKXDESTEP TKXDEIGES TKSTEP TKIGES)
  if(OCCT_TKDESTEP)
    set(exchange TKDESTEP TKDEIGES)
  endif()
  swoop_add_helper(cad PROGRAM swoop_formats ${exchange} TKXSBase TKXCAF TKLCAF TKCDF TKMesh TKTopAlgo TKBRep TKGeomBase
                   TKG3d TKG2d TKMath TKernel)
  target_include_directories(swoop-cad SYSTEM PRIVATE ${OCCT_HEADERS})
  # OpenCASCADE spends an eighth of its time in glibc's calloc() and free(). A sanitizer brings its own.
  find_library(MIMALLOC mimalloc)
  if(MIMALLOC AND NOT SWOOP_SANITIZE)
    target_link_libraries(swoop-cad PRIVATE ${MIMALLOC})
  endif()
else()
  message(WARNING "OpenCASCADE is not installed: this build will not read STEP, IGES or BREP")
endif()
