# Language level, warnings and sanitizers, and the function that turns a folder of src/ into a library.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

# Fused multiply-adds round differently, and pictures must be the same on every processor.
add_compile_options(-ffp-contract=off -fno-math-errno)
add_compile_definitions(_GNU_SOURCE)

if(SWOOP_SANITIZE)
  add_compile_options(-fsanitize=${SWOOP_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SWOOP_SANITIZE})
endif()

set(SWOOP_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 -Wundef -Wvla
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>" $<$<BOOL:${SWOOP_WERROR}>:-Werror>)

# Builds src/NAME into the static library swoop_NAME, which links the remaining arguments.
function(swoop_add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.c src/${name}/*.cpp)
  # Kernels are compiled once for each instruction set instead, and main() belongs to the program.
  list(FILTER sources EXCLUDE REGEX "(_kernel|/main)\\.c$")
  add_library(swoop_${name} STATIC ${sources})
  target_include_directories(swoop_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(swoop_${name} PRIVATE ${SWOOP_WARNINGS})
  target_link_libraries(swoop_${name} PUBLIC ${ARGN})
endfunction()
