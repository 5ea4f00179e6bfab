# The AVX-512 kernels, emulated. They take the names of the SSE2 kernels, which every x86-64 processor runs, and
# are linked ahead of the real ones. Built only on request: see step_emulated in .ci/run.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/render/*_kernel.c)
add_executable(emulated_avx512_test EXCLUDE_FROM_ALL ../render/sameness_test.c ${sources})
set_target_properties(emulated_avx512_test PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(emulated_avx512_test BEFORE PRIVATE .)
target_compile_definitions(emulated_avx512_test PRIVATE KERNEL_SIMD=sse2 KERNEL_HEADER="render/simd/avx512.h" SIMDE_NO_INLINE
                                                        SWOOP_EMULATED)
target_compile_options(emulated_avx512_test PRIVATE -O1 -Wno-psabi -fsanitize=alignment -fno-sanitize-recover=all)
target_link_libraries(emulated_avx512_test PRIVATE test_support -fsanitize=alignment)
