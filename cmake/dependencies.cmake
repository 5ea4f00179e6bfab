# Every library comes from the system's packages; the dev script lists their names.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

# For a library that is loaded on first use (see base/shared_library.h):
#
#   swoop_load_on_demand(ZIP zip PkgConfig::ZIP)
#
# makes the target OnDemand::ZIP. It links nothing, but has the headers of the last argument, and defines
# SWOOP_ZIP_SONAME as the name to load libzip by. The Debian package depends on the package that holds it.
function(swoop_load_on_demand name library headers)
  get_target_property(folders ${headers} INTERFACE_INCLUDE_DIRECTORIES)
  list(TRANSFORM folders REPLACE "/include(/.*)?$" "/lib" OUTPUT_VARIABLE hints)
  find_library(SWOOP_${name}_LIBRARY ${library} HINTS ${hints} REQUIRED)
  file(REAL_PATH ${SWOOP_${name}_LIBRARY} path)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${path} OUTPUT_VARIABLE description)
  if(NOT description MATCHES "SONAME +([^\n]+)")
    message(FATAL_ERROR "${path} is not a shared library")
  endif()
  add_library(OnDemand::${name} INTERFACE IMPORTED)
  target_compile_definitions(OnDemand::${name} INTERFACE SWOOP_${name}_SONAME="${CMAKE_MATCH_1}")
  if(folders)
    target_include_directories(OnDemand::${name} INTERFACE ${folders})
  endif()
  set_property(GLOBAL APPEND PROPERTY SWOOP_LOADED_ON_DEMAND ${path})
endfunction()


if(SWOOP_RENDERER_ONLY)
  return()
endif()

find_package(meshoptimizer REQUIRED)
# Not by pkg-config: the paths in the .pc file of Draco 1.5.6 are relative.
find_package(draco REQUIRED)
pkg_check_modules(SDL2 REQUIRED IMPORTED_TARGET sdl2)
swoop_load_on_demand(SDL2 SDL2 PkgConfig::SDL2)
pkg_check_modules(FREETYPE REQUIRED IMPORTED_TARGET freetype2)
swoop_load_on_demand(FREETYPE freetype PkgConfig::FREETYPE)
# Each of these adds 0.1 to 0.3 ms to every start.
pkg_check_modules(IMAGES REQUIRED IMPORTED_TARGET zlib libdeflate libpng libjpeg libwebp stb)
pkg_check_modules(READERS REQUIRED IMPORTED_TARGET jansson expat liblzf)
# And each of these, with the libraries that it brings, would add 1 to 2 ms.
pkg_check_modules(TIFF REQUIRED IMPORTED_TARGET libtiff-4>=4.5)
swoop_load_on_demand(TIFF tiff PkgConfig::TIFF)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)
swoop_load_on_demand(ZIP zip PkgConfig::ZIP)
pkg_check_modules(PROJ REQUIRED IMPORTED_TARGET proj)
swoop_load_on_demand(PROJ proj PkgConfig::PROJ)
pkg_check_modules(LZ4 REQUIRED IMPORTED_TARGET liblz4)
swoop_load_on_demand(LZ4 lz4 PkgConfig::LZ4)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
swoop_load_on_demand(ZSTD zstd PkgConfig::ZSTD)
find_path(CIVETWEB_HEADERS civetweb.h REQUIRED)
add_library(Headers::CIVETWEB INTERFACE IMPORTED)
target_include_directories(Headers::CIVETWEB INTERFACE ${CIVETWEB_HEADERS})
swoop_load_on_demand(CIVETWEB civetweb Headers::CIVETWEB)
pkg_check_modules(LZMA REQUIRED IMPORTED_TARGET liblzma)
swoop_load_on_demand(LZMA lzma PkgConfig::LZMA)
swoop_load_on_demand(MESHOPT meshoptimizer meshoptimizer::meshoptimizer)
pkg_check_modules(SDL2_IMAGE REQUIRED IMPORTED_TARGET SDL2_image)
# By itself, or the others' folders would be searched first, and a newer copy's headers meet the system's library.
pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp)
find_file(SWOOP_FONT DejaVuSansMono.ttf REQUIRED NO_CMAKE_FIND_ROOT_PATH DOC "The font of the window's text"
          PATHS /usr/share/fonts /usr/local/share/fonts ~/Library/Fonts
          PATH_SUFFIXES truetype/dejavu dejavu-sans-mono-fonts dejavu truetype TTF)
