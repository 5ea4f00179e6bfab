# The programs that `compare` runs. Only `./dev bench` builds them.
pkg_check_modules(PEER_GL IMPORTED_TARGET egl opengl)
if(NOT PEER_GL_FOUND)
  return()
endif()

add_executable(bench_peer EXCLUDE_FROM_ALL peer.c llvmpipe.c embree.c model.c)
add_executable(bench_enlarge EXCLUDE_FROM_ALL enlarge.c model.c)
foreach(program bench_peer bench_enlarge)
  target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_options(${program} PRIVATE ${SWOOP_WARNINGS})
  target_link_libraries(${program} PRIVATE swoop_formats meshoptimizer::meshoptimizer)
endforeach()
target_link_libraries(bench_peer PRIVATE embree PkgConfig::PEER_GL)
