cmake_minimum_required(VERSION 3.20)
project(swoop VERSION 0.1.0 DESCRIPTION "A 3D viewer that needs no GPU" LANGUAGES C)

option(SWOOP_WERROR "Treat compiler warnings as errors" OFF)
option(SWOOP_TESTS "Build the tests, when cmocka is installed" ON)
option(SWOOP_RENDERER_ONLY "Build only the renderer and its tests, which is enough to try another processor" OFF)
set(SWOOP_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/kernels.cmake)

# One static library for each folder of src/. Each may use only those before it.
swoop_add_layer(base Threads::Threads m ${CMAKE_DL_LIBS})
swoop_add_layer(scene swoop_base)
swoop_add_layer(geometry swoop_scene)
swoop_add_layer(render swoop_geometry)
swoop_add_kernels(swoop_render swoop_geometry)

if(NOT SWOOP_RENDERER_ONLY)
  enable_language(CXX) # for Draco
  swoop_add_layer(images swoop_scene PkgConfig::IMAGES OnDemand::TIFF)
  swoop_add_layer(formats swoop_images PkgConfig::READERS OnDemand::ZIP OnDemand::MESHOPT OnDemand::PROJ
                  OnDemand::LZ4 OnDemand::LZMA OnDemand::ZSTD)
  foreach(scene robot room shards)
    swoop_embed(swoop_formats asset_${scene} assets/${scene}.json)
  endforeach()
  swoop_add_layer(paging swoop_formats swoop_geometry)
  swoop_add_layer(settings swoop_formats swoop_render)
  swoop_add_layer(viewport swoop_settings swoop_paging OnDemand::FREETYPE)
  swoop_embed(swoop_viewport overlay_font ${SWOOP_FONT})
  swoop_add_layer(viewer swoop_viewport)
  swoop_add_layer(frontends swoop_viewer OnDemand::SDL2)

  swoop_add_layer(api swoop_viewport)
  swoop_add_layer(cli swoop_viewport)
  swoop_add_layer(manual swoop_cli)
  include(cmake/products.cmake)
  include(cmake/helpers.cmake)
  include(cmake/install.cmake)
endif()

if(SWOOP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
