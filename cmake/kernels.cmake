# Compiles every *_kernel.c of the renderer once for each instruction set of the target's family. The program
# chooses among them when it runs, so nothing else is built with these flags.

set(SWOOP_SIMD_FLAGS_avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
set(SWOOP_SIMD_FLAGS_avx512 ${SWOOP_SIMD_FLAGS_avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl)

set(SWOOP_SIMDS scalar)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND SWOOP_SIMDS sse2 avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  list(APPEND SWOOP_SIMDS neon)
endif()

# The remaining arguments are the libraries whose headers the kernels include.
function(swoop_add_kernels target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/render/*_kernel.c)
  foreach(simd ${SWOOP_SIMDS})
    add_library(kernels_${simd} OBJECT ${sources})
    set(libraries kernels_${simd})
    # clang-tidy checks every exported command. The kernels' text is the same for each instruction set, so the
    # wide ones, whose intrinsics are slow to parse, export one file that brings in their header. Nothing builds it.
    if(simd MATCHES "^avx")
      set_target_properties(kernels_${simd} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
      add_library(lint_${simd} OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/src/render/pipeline/table_kernel.c)
      list(APPEND libraries lint_${simd})
    endif()
    foreach(library ${libraries})
      target_compile_definitions(${library} PRIVATE KERNEL_SIMD=${simd} KERNEL_HEADER="render/simd/${simd}.h")
      target_compile_options(${library} PRIVATE ${SWOOP_WARNINGS} ${SWOOP_SIMD_FLAGS_${simd}})
      target_link_libraries(${library} PRIVATE ${ARGN})
    endforeach()
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:kernels_${simd}>)
  endforeach()
endfunction()
