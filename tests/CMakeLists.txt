pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
  message(STATUS "cmocka is not installed: the tests are left out")
  return()
endif()

file(GLOB support_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} support/*.c)
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.c)
if(SWOOP_RENDERER_ONLY)
  include(renderer_only.cmake)
endif()

# These check swoop against other programs, which Debian 12 lacks. The CI step "newer" has them.
find_library(LASZIP_LIBRARY laszip)
find_path(LASZIP_HEADERS laszip/laszip_api.h)
find_program(PDAL_PROGRAM pdal)
if(NOT (LASZIP_LIBRARY AND LASZIP_HEADERS AND PDAL_PROGRAM))
  list(FILTER test_sources EXCLUDE REGEX "^oracle/")
endif()

string(COMPARE NOTEQUAL "${SWOOP_SANITIZE}" "" sanitized)

# A program takes from this archive only the helpers that it calls.
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_support PUBLIC SWOOP_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           SWOOP_SANITIZED=${sanitized})
target_link_libraries(test_support PUBLIC swoop_render PkgConfig::CMOCKA)
if(NOT SWOOP_RENDERER_ONLY)
  target_compile_definitions(test_support PUBLIC SWOOP_PROGRAM="$<TARGET_FILE:swoop>"
                                                 SWOOP_BINARY_DIR="${PROJECT_BINARY_DIR}")
  target_link_libraries(test_support PUBLIC swoop_api swoop_cli swoop_frontends)
  # Tests write their files with libraries that swoop itself loads only on demand.
  target_link_libraries(test_support PUBLIC PkgConfig::TIFF PkgConfig::ZIP meshoptimizer::meshoptimizer)
  add_dependencies(test_support ${helpers})
endif()

# Only against hangs. An emulator is about sixty times slower.
set(test_seconds 900)
if(CMAKE_CROSSCOMPILING)
  set(test_seconds 2400)
  target_compile_definitions(test_support PUBLIC SWOOP_EMULATED)
endif()

# The test FOLDER/NAME is labelled FOLDER. It shows as skipped when its command ends with status 77.
function(swoop_add_test name)
  get_filename_component(folder ${name} DIRECTORY)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS ${folder} TIMEOUT ${test_seconds} SKIP_RETURN_CODE 77)
  if(SWOOP_SANITIZE MATCHES thread)
    set_tests_properties(${name} PROPERTIES
                         ENVIRONMENT "TSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/thread_sanitizer.supp'")
  endif()
  # With a display, SDL would have libdbus start a bus, and that leaks.
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT DBUS_SESSION_BUS_ADDRESS=disabled:)
endfunction()

# FOLDER/NAME_test.c becomes the program NAME_test and the test FOLDER/NAME.
foreach(source ${test_sources})
  get_filename_component(program ${source} NAME_WE)
  get_filename_component(folder ${source} DIRECTORY)
  string(REGEX REPLACE "_test\\.c$" "" name ${source})
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE test_support)
  if(folder STREQUAL frontends)
    target_link_libraries(${program} PRIVATE PkgConfig::SDL2) # to play the user's part
  endif()
  if(folder STREQUAL oracle)
    target_link_libraries(${program} PRIVATE ${LASZIP_LIBRARY})
    target_include_directories(${program} SYSTEM PRIVATE ${LASZIP_HEADERS})
    target_compile_definitions(${program} PRIVATE PDAL_PROGRAM="${PDAL_PROGRAM}")
  endif()
  if(folder MATCHES "^(api|oracle|viewport|release|cli|window)$")
    add_dependencies(${program} swoop)
  endif()
  swoop_add_test(${name} ${program})
endforeach()

# With the system's Python, since that is the one that has Debian's NumPy.
if(NOT SWOOP_RENDERER_ONLY)
  find_program(SWOOP_PYTHON python3 HINTS /usr/bin REQUIRED)
  foreach(name terminal server)
    swoop_add_test(remote/${name} ${SWOOP_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/remote/${name}_test.py $<TARGET_FILE:swoop>)
  endforeach()
  # Python cannot load a library that has a sanitizer.
  if(NOT sanitized)
    swoop_add_test(python/package ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_BINARY_DIR}/python ${SWOOP_PYTHON}
                   ${CMAKE_CURRENT_SOURCE_DIR}/python/package_test.py)
  endif()
endif()

# The longest tests start first, or one would be left running alone at the end.
foreach(name render/sameness render/coverage window/soak window/flying window/inspecting)
  if(TEST ${name})
    set_tests_properties(${name} PROPERTIES COST 100)
  endif()
endforeach()

if(NOT SWOOP_RENDERER_ONLY)
  # It takes the library's file and nothing else from the target, so that today's header is out of its reach.
  add_executable(old_client release/old_client.c support/test.c)
  target_include_directories(old_client PRIVATE release/include ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(old_client PRIVATE SWOOP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(old_client PRIVATE $<TARGET_FILE:swoop_library> PkgConfig::CMOCKA m)
  set_target_properties(old_client PROPERTIES BUILD_RPATH ${PROJECT_BINARY_DIR})
  add_dependencies(old_client swoop_library)
  swoop_add_test(release/old_client old_client)
endif()

if(NOT SWOOP_RENDERER_ONLY AND NOT SWOOP_SANITIZE)
  swoop_add_test(dev/layering ${CMAKE_CURRENT_SOURCE_DIR}/dev/layering.sh)
  swoop_add_test(dev/too-old ${CMAKE_CURRENT_SOURCE_DIR}/dev/too-old.sh)
endif()

# See fuzz/run. Other builds compile it too, so that it stays in step and is linted.
add_library(fuzz_entry OBJECT fuzz/fuzz_readers.c)
target_include_directories(fuzz_entry PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
if(SWOOP_SANITIZE MATCHES "fuzzer")
  add_executable(fuzz_readers support/trial.c support/files.c support/test.c)
  target_include_directories(fuzz_readers PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(fuzz_readers PRIVATE SWOOP_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SWOOP_SANITIZED=1)
  target_link_libraries(fuzz_readers PRIVATE fuzz_entry swoop_formats swoop_geometry PkgConfig::ZIP PkgConfig::CMOCKA -fsanitize=fuzzer)
  add_dependencies(fuzz_readers ${helpers})
endif()

if(NOT SWOOP_RENDERER_ONLY AND NOT SWOOP_SANITIZE)
  swoop_add_test(package/install ${CMAKE_CURRENT_SOURCE_DIR}/package/install.sh ${PROJECT_BINARY_DIR})
  # No target builds it, but this tells clang-tidy how it is compiled.
  add_library(example OBJECT EXCLUDE_FROM_ALL package/example/example.c)
  target_include_directories(example PRIVATE ${PROJECT_SOURCE_DIR}/src/api)
endif()

if(NOT SWOOP_RENDERER_ONLY)
  add_subdirectory(bench)
endif()

add_subdirectory(emulated)
