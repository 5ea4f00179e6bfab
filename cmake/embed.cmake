# swoop_embed(TARGET NAME FILE) compiles a file into a target. C code declares it as
#
#   extern const unsigned char NAME[];
#   extern const size_t NAME_size;
#
# The build runs this same file as a script to write the array, whenever FILE changes.

if(CMAKE_SCRIPT_MODE_FILE)
  file(READ "${input}" hex HEX)
  string(REGEX REPLACE ".." "0x\\0," bytes "${hex}")
  file(WRITE "${output}" "#include <stddef.h>\n"
                         "const unsigned char ${name}[] = {${bytes}0};\n"
                         "const size_t ${name}_size = sizeof ${name} - 1;\n")
  return()
endif()

include_guard(GLOBAL)

function(swoop_embed target name file)
  get_filename_component(input "${file}" ABSOLUTE)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.c")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND ${CMAKE_COMMAND} "-Dinput=${input}" "-Doutput=${output}" "-Dname=${name}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS "${input}" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    COMMENT "Embedding ${file}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()
